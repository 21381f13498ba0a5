import { Vocabulary } from '../../catalog/compile/vocabulary.js';
import { Findings } from '../../catalog/diagnostic.js';
import type { Config, Skill } from '../../catalog/index.js';
import { SourceFile } from '../../catalog/source-file.js';
import { SkillrailError } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import type { ToolSpec } from '../../core/tool.js';
import { count, listOf } from '../../core/wording.js';
import type { Recording } from '../past/recording.js';
import { runSkillCase, type CaseResult } from '../skill-tests/run-skill-case.js';
import { readSkillCases } from '../skill-tests/skill-case.js';
import { Anonymizer } from './anonymizer.js';
import { expectationsFrom, wasStopped } from './expectations.js';
import { peopleIn } from './people.js';
import { shrink } from './shrink.js';
import { transcribe, type Transcript } from './transcribe.js';

export interface Composed {
  test: JsonObject & { name: string };
  /** How the case differs from the run. Written above it as comments. */
  notes: string[];
}

interface Shrunk {
  transcript: Transcript;
  isCut: boolean;
}

/** Builds a test case from a run, checking each draft against the run's pinned skill. */
export class Composer {
  readonly #past: Recording;
  readonly #skill: Skill;
  readonly #vocabulary: Vocabulary;
  readonly #published: string;

  constructor(
    past: Recording,
    skill: Skill,
    config: Config,
    tools: ToolSpec[],
    policies: string[],
  ) {
    this.#past = past;
    this.#skill = skill;
    // Drafts are run before they are shrunk.
    const limits = { ...config.limits, skill_bytes: Infinity };
    this.#vocabulary = new Vocabulary({ ...config, limits }, tools);
    this.#published = [
      skill.source.yaml,
      ...Object.values(skill.source.files),
      ...policies,
      ...config.roles.map(({ name }) => name),
    ].join('\n');
  }

  async compose(): Promise<Composed> {
    const { transcript, isCut } = await this.#faithfulTranscript();
    const personal = await peopleIn(this.#past);
    const anonymizer = new Anonymizer(this.#vocabulary.config, this.#published, personal);
    const body = written(anonymizer.of(transcript));
    const notes = [
      ...maskingNotes(anonymizer.counts),
      ...(isCut ? ['Large results are cut to a part of their data.'] : []),
    ];
    const wentWrong = this.#past.state.status !== 'completed' && !wasStopped(this.#past);
    const composed = await (wentWrong
      ? this.#failing(body)
      : this.#passing(body, anonymizer, isCut));
    return { test: composed.test, notes: [...notes, ...composed.notes] };
  }

  async #failing(body: JsonObject): Promise<Composed> {
    const { id, ended } = this.#past.state;
    const test = { ...body, improvise: true, expect: { status: 'completed' } };
    if ((await this.#try(test)).failures.length === 0)
      throw this.#notReproduced('With masked data, offline, its skill completes.');
    const step = ended?.error?.step;
    const name = `completes where run ${id} ${step ? `failed at ${step}` : 'did not'}`;
    return { test: { name, ...test }, notes: [] };
  }

  /** Sets `improvise` only if needed, as when a `*` needs an approval offline but did not live. */
  async #passing(body: JsonObject, anonymizer: Anonymizer, isCut: boolean): Promise<Composed> {
    const { id, status } = this.#past.state;
    const name =
      status === 'completed' ? `does as run ${id} did` : `is ${status}, as run ${id} was`;
    let failures: string[] = [];
    for (const draft of [body, { ...body, improvise: true }]) {
      const trial = await this.#try({ ...draft, expect: { status } });
      ({ failures } = trial);
      if (failures.length > 0) continue;
      const reply = isCut ? (trial.observed.reply as JsonObject) : await this.#past.reply();
      const { expect, leftOut } = expectationsFrom(trial.observed, reply, anonymizer);
      const note = `Left out of "reply", as too long or changed by masking: ${listOf(leftOut)}.`;
      return { test: { name, ...draft, expect }, notes: leftOut.length > 0 ? [note] : [] };
    }
    throw this.#notReproduced(
      `Offline and with masked data, it differs:\n${failures.join('\n')}\n`,
    );
  }

  /** Scripts a refusal as an answer only if the skill would not be refused anyway. */
  async #faithfulTranscript(): Promise<Shrunk> {
    const { status, refusals } = this.#past.state;
    if (refusals.length === 0 || status === 'completed') return this.#shrunk(true);
    const plain = await this.#shrunk(false);
    return (await this.#endsTheSame(plain.transcript)) ? plain : this.#shrunk(true);
  }

  async #shrunk(withRefusals: boolean): Promise<Shrunk> {
    const whole = await transcribe(this.#past, withRefusals);
    const answers = await shrink(whole.answers, (less) =>
      this.#endsTheSame({ ...whole, answers: less }),
    );
    return { transcript: { ...whole, answers }, isCut: answers !== whole.answers };
  }

  async #endsTheSame(transcript: Transcript): Promise<boolean> {
    const { status, ended } = this.#past.state;
    const { observed } = await this.#try({ ...transcript, improvise: true, expect: { status } });
    if (observed.status !== status) return false;
    // Rejections name people, who differ in a test, so their messages are not compared.
    return wasStopped(this.#past) || gist(observed.error).startsWith(gist(ended?.error?.message));
  }

  #try(test: JsonObject): Promise<CaseResult> {
    const findings = new Findings();
    const text = JSON.stringify({ tests: [{ name: 'draft', ...test }] });
    const file = new SourceFile(`run ${this.#past.state.id}`, text, findings);
    const [read] = readSkillCases(file, this.#skill, this.#vocabulary);
    const problem = findings.list().find(({ severity }) => severity === 'error');
    if (!read || problem) throw this.#notReproduced(problem?.message ?? '');
    return runSkillCase(this.#vocabulary, this.#skill, read);
  }

  #notReproduced(why: string): SkillrailError {
    const { id, status } = this.#past.state;
    return new SkillrailError(
      'failed',
      `A case cannot show how run ${id} ended (${status}), so none was written. ${why}`,
      { fix: `"skillrail runs replay ${id}" replays it with all of its real data.` },
    );
  }
}

/** Drops an error's positions and counts, which change when data is cut. */
function gist(error: unknown): string {
  return typeof error === 'string' ? error.replace(/[\d,]+/g, '') : '';
}

function maskingNotes(counts: Record<string, number>): string[] {
  const kinds = Object.entries(counts).map(([kind, values]) => count(values, kind, kind));
  return kinds.length > 0 ? [`Made-up values stand in for ${listOf(kinds)}.`] : [];
}

/** Drops empty sections and unwraps single answers, as a person would write the case. */
function written({ answers, ...rest }: Transcript): JsonObject {
  const plain = Object.entries(answers).map(([step, list]) => [
    step,
    list.length === 1 ? list[0] : list,
  ]);
  const { approvals = [], ...start } = rest;
  const sections = Object.entries({
    ...start,
    answers: Object.fromEntries(plain) as JsonObject,
    approvals,
  });
  return Object.fromEntries(
    sections.filter(
      ([, value]) => typeof value !== 'object' || Object.keys(value ?? {}).length > 0,
    ),
  );
}
