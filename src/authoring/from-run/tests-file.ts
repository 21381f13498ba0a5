import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { loadAll } from 'js-yaml';
import type { Vocabulary } from '../../catalog/compile/vocabulary.js';
import { Findings } from '../../catalog/diagnostic.js';
import { DiagnosticsError, type Catalog, type Skill } from '../../catalog/index.js';
import { readText, SourceFile } from '../../catalog/source-file.js';
import { messageOf, SkillrailError } from '../../core/errors.js';
import { isObject } from '../../core/json.js';
import type { RunId } from '../../core/run.js';
import { count } from '../../core/wording.js';
import { stringifyYaml } from '../../core/yaml-text.js';
import { findTestFiles } from '../skill-tests/discover.js';
import { readSkillCases, type SkillCase } from '../skill-tests/skill-case.js';
import type { Composed } from './compose.js';

const EMPTY_LIST = /^(tests:)[ \t]*(?:\[[ \t]*\][ \t]*)?(?=(?: #.*)?$)/m;
/** Rows are at this depth, and read best one to a line. */
const ROW_DEPTH = 6;

/** A skill's test file, which need not exist yet. */
export class TestsFile {
  readonly path: string;
  readonly #skill: Skill;
  readonly #vocabulary: Vocabulary;
  readonly #text: string;
  readonly #cases: SkillCase[];

  constructor(skill: Skill, catalog: Catalog, vocabulary: Vocabulary) {
    this.#skill = skill;
    this.#vocabulary = vocabulary;
    this.path = pathFor(skill, catalog, vocabulary);
    const { skill_bytes: maxBytes } = vocabulary.config.limits;
    this.#text = existsSync(this.path) ? readText(this.path, maxBytes) : '';
    this.#cases = hasNoCases(this.#text) ? [] : this.#read(this.#text);
  }

  caseFor(id: RunId): SkillCase | undefined {
    return this.#cases.find(({ fromRun }) => fromRun?.id === id);
  }

  /** Inserts the case without reformatting the file, and writes only if the result is valid. */
  add({ test, notes }: Composed): void {
    const yaml = stringifyYaml([test], { flowLevel: ROW_DEPTH });
    const text = this.#with([...notes.map((note) => `# ${note}\n`), yaml].join(''));
    const { skill_bytes: maxBytes } = this.#vocabulary.config.limits;
    if (Buffer.byteLength(text) > maxBytes) {
      throw this.#refusal(
        `With this case it would be larger than ${count(maxBytes, 'byte')}.`,
        'Raise limits.skill_bytes in the config, or use a run with less data.',
      );
    }
    try {
      this.#read(text);
    } catch (error) {
      if (!(error instanceof DiagnosticsError)) throw error;
      const [problem] = error.diagnostics.filter(({ severity }) => severity === 'error');
      throw this.#refusal(
        `The case does not fit today's skill. ${problem?.message}`,
        'Use a later run.',
      );
    }
    this.#write(text);
  }

  #with(item: string): string {
    const old = this.#text.replace(/(?<=[^\n])$/, '\n').replace(EMPTY_LIST, '$1');
    const text = /^tests:/m.test(old) || this.#cases.length > 0 ? old : `${old}tests:\n`;
    // The list ends at the next key, before any comments and blank lines above that key.
    const list = /^tests:(?: +#.*)?\n((?:(?:#.*\n|\n)*(?:[ \t]|-(?!--)).*\n)*)/m.exec(text);
    if (!list) {
      throw this.#refusal(
        'Its "tests" is not a list with a dash for each case.',
        'Write it that way, with "tests:" on a line of its own.',
      );
    }
    const [, indent = '  '] = /^( *)-/m.exec(list[1] ?? '') ?? [];
    const end = list.index + list[0].length;
    const gap = this.#cases.length > 0 ? '\n' : '';
    return `${text.slice(0, end)}${gap}${item.replace(/^(?=.)/gm, indent)}${text.slice(end)}`;
  }

  #read(text: string): SkillCase[] {
    const findings = new Findings();
    const file = new SourceFile(this.path, text, findings);
    const cases = readSkillCases(file, this.#skill, this.#vocabulary);
    if (findings.hasErrors) throw new DiagnosticsError(findings.list());
    return cases;
  }

  #write(text: string): void {
    const before = existsSync(this.path) ? readFileSync(this.path, 'utf8') : '';
    const mark = before.startsWith('\uFEFF') ? '\uFEFF' : '';
    try {
      writeFileSync(
        this.path,
        mark + (before.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text),
      );
    } catch (error) {
      throw this.#refusal(`It cannot be written (${messageOf(error)}).`, 'Check its permissions.');
    }
  }

  #refusal(problem: string, fix: string): SkillrailError {
    return new SkillrailError('invalid_input', `Nothing was added to ${this.path}. ${problem}`, {
      fix,
    });
  }
}

/** `skillrail test` rejects a file with no cases, but a first case can be added to it. */
function hasNoCases(text: string): boolean {
  try {
    const [root] = loadAll(text);
    return !root || (isObject(root) && [root.tests ?? []].flat().length === 0);
  } catch {
    return false;
  }
}

function pathFor({ name }: Skill, catalog: Catalog, { config }: Vocabulary): string {
  const [file = ''] = [...catalog.skillNames].find(([, skill]) => skill === name) ?? [];
  const pack = config.packs.find(({ folder }) => file.startsWith(folder + sep));
  if (pack || realpathSync(file).split(sep).includes('node_modules')) {
    throw new SkillrailError(
      'invalid_input',
      `/${name} comes from ${pack ? `the pack "${pack.name}"` : 'an npm package'}, whose next update would delete the case.`,
      {
        fix: `Copy ${dirname(file)} among your own skills, where it replaces the pack's, and run this again.`,
      },
    );
  }
  const found = findTestFiles(config, catalog).find(
    (one) => one.kind === 'skill' && one.name === name,
  );
  const stem = basename(file).replace(/\.ya?ml$/i, '');
  const isInFolder = !config.skills.includes(dirname(file));
  return found?.path ?? join(dirname(file), isInFolder ? 'tests.yaml' : `${stem}.tests.yaml`);
}
