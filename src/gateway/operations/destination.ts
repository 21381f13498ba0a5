import type { Skill } from '../../catalog/skill.js';
import { isDirect } from '../../core/conversations.js';
import { SkillrailError } from '../../core/errors.js';
import type { Json, JsonObject } from '../../core/json.js';
import { isSamePerson } from '../../core/people.js';
import type { ToolSpec } from '../../core/tool.js';
import { privateSourcesOf } from '../../store/run-state/private-sources.js';
import type { RunScope, ToolCall } from '../call.js';

/** Where a Slack post goes, and whether its requester needs access there. */
export class Destination {
  readonly #place: Json;
  readonly #isLiteral: boolean;

  static of({ destination }: ToolSpec, call: ToolCall, run: RunScope): Destination | undefined {
    return destination ? new Destination(destination, call, run) : undefined;
  }

  private constructor(
    argument: string,
    private readonly call: ToolCall,
    private readonly run: RunScope,
  ) {
    this.#place = call.arguments[argument] ?? null;
    this.#isLiteral = call.literal.includes(argument);
  }

  /** Whether it is a literal channel, the requester's DM, or the run's own thread. */
  get isFixed(): boolean {
    const { conversation } = this.run.journal.state.requested;
    const isOwnThread =
      this.#place === conversation?.channel &&
      !!conversation.thread &&
      this.call.arguments.thread_ts === conversation.thread;
    return this.#place === null || this.#isLiteral || isOwnThread || this.#isRequester;
  }

  /** Whether the post could disclose a private conversation that the run has read. */
  get leavesPrivateSource(): boolean {
    // Even with no channel, `thread_ts` can point to an earlier post in any channel.
    const staysWithRun = this.#place === null && !this.call.arguments.thread_ts;
    if (staysWithRun || this.#isRequester) return false;
    return privateSourcesOf(this.run.journal.state).some((source) => source !== this.#place);
  }

  /** The conversation, unless the skill's author named it. The requester must be able to post there. */
  async chosen(): Promise<string | undefined> {
    const place = this.#place;
    const { journal, skill } = this.run;
    const { requested } = journal.state;
    if (typeof place !== 'string' || this.#isLiteral || this.#isRequester) return undefined;
    if (place === requested.conversation?.channel) return undefined;

    const inputs = await journal.read<JsonObject>(requested.inputs);
    const givenAs = (value: Json | undefined): Skill['inputs'] =>
      skill.inputs.filter(({ name }) => isAmong(value, inputs[name]));
    const typed = givenAs(place);
    const isNamed =
      typed.length > 0 && requested.via !== 'trigger'
        ? typed.every(({ options = [], default: usual = null }) =>
            isAmong(place, [usual, ...options.map(({ value }) => value)].flat()),
          )
        : isSpelledOut(place, skill) || (await this.#wasPostedIn(place));
    if (isNamed) return undefined;
    if (!isDirect(place) || (place.startsWith('D') && !place.includes('@'))) return place;

    // A skill that looks up or asks for a person may DM them, but not in a thread of the user's choice.
    const choosesThread = givenAs(this.call.arguments.thread_ts).length > 0;
    if (typed.every(({ type }) => type === 'user') && !choosesThread) return undefined;
    throw new SkillrailError(
      'denied',
      `The DM of ${place} with Skillrail is not the requester's.`,
      {
        fix: 'For a skill that sends a person a new message, give its input "type: user".',
      },
    );
  }

  get #isRequester(): boolean {
    const place = this.#place;
    const { requester } = this.run.journal.state.requested;
    return typeof place === 'string' && isSamePerson({ id: place, email: place }, requester);
  }

  /** A reply to an earlier post uses that post's `channel`, which is an id. */
  async #wasPostedIn(place: string): Promise<boolean> {
    const { journal } = this.run;
    for (const { started, finished } of journal.state.calls.values()) {
      if (!finished || started.effect !== 'write' || !started.tool.startsWith('slack_')) continue;
      if ((await journal.read<JsonObject | null>(finished.result))?.channel === place) return true;
    }
    return false;
  }
}

function isAmong(value: Json | undefined, values: Json | undefined): boolean {
  const bare = (text: string): string => text.trim().replace(/^#/, '').toLowerCase();
  return (
    typeof value === 'string' &&
    [values].flat().some((other) => typeof other === 'string' && bare(other) === bare(value))
  );
}

/** Whether the skill's source has the place as a whole id or a quoted string, not just in prose. */
function isSpelledOut(place: string, { source }: Skill): boolean {
  const isId = /^[A-Z][A-Z0-9_]+$/.test(place);
  return [source.yaml, ...Object.values(source.files)].some((text) =>
    isId
      ? new RegExp(String.raw`\b${place}\b`).test(text)
      : text.includes(`'${place}'`) || text.includes(`"${place}"`),
  );
}
