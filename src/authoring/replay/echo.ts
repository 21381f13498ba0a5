import { groupBy } from '../../core/collections.js';
import { SkillrailError, type RunError } from '../../core/errors.js';
import type { CallFailed, CallFinished } from '../../core/events.js';
import type { Json, JsonObject } from '../../core/json.js';
import { stringifyJson } from '../../core/json-text.js';
import type { Completion } from '../../core/model.js';
import { Deferred } from '../../core/ports.js';
import type { Secrets } from '../../core/secrets/index.js';
import type { Inspection } from '../../core/tool.js';
import { ALERT_RESOLVED } from '../../features/alerts/store/pages.js';
import type { ReplayLog } from '../../gateway/replay-log.js';
import {
  Needless,
  UnusableAnswer,
  Withheld,
  type InterceptedCall,
  type Interception,
  type Result,
} from '../../gateway/operation.js';
import type { TurnResult } from '../../gateway/operations/turn.js';
import type { PolicyContext } from '../../gateway/policies.js';
import type { Hearing, Recording } from '../past/recording.js';
import { isInterruption, isOverDailyBudget, outsideRefusal } from '../past/refusals.js';
import { firstDeparture } from './departure.js';

/** The world as a past run found it. It answers what was asked then, and nothing else. */
export class Echo implements ReplayLog {
  readonly #past: Recording;
  readonly #secrets: Secrets;
  /** What is still to come, by key. */
  readonly #hearings: Map<string, Hearing[]>;
  readonly #attempts: Map<string, Hearing[]>;
  readonly #heard = new Map<string, Hearing>();

  constructor(past: Recording, secrets: Secrets) {
    this.#past = past;
    this.#secrets = secrets;
    const attempts = new Set(past.attempts);
    this.#attempts = groupBy(attempts, ({ key }) => key);
    this.#hearings = groupBy(
      past.hearings.filter((one) => one.type !== 'call.started' || attempts.has(one)),
      ({ key }) => key,
    );
  }

  async policyContextOf(key: string, args: JsonObject): Promise<PolicyContext | undefined> {
    const next = this.#hearings.get(key)?.shift();
    const interruption = !next && this.#interruptionOf(key);
    if (interruption) throw again(interruption);
    const hearing = next ?? this.#heard.get(key);
    if (!hearing) return undefined;
    this.#heard.set(key, hearing);
    const refusal = outsideRefusal(hearing);
    if (refusal && (await this.#wasAsked(hearing, args))) throw again(refusal);
    return this.#past.policyContextOf(hearing);
  }

  async inspect(key: string): Promise<Inspection> {
    const heard = this.#heard.get(key);
    if (heard) return { sql: heard.sql };
    // A `finally` write, or a loop's, is judged long before its own hearing, and may never have had one.
    const own = this.#hearings.get(key)?.[0];
    const refusal = own && this.#stoppedLoopAhead(own) && outsideRefusal(own);
    if (refusal) throw again(refusal);
    const sibling = (): Hearing | undefined =>
      this.#past.hearings.find(({ step, sql }) => sql && key.startsWith(`${step}[`));
    return { sql: (own ?? sibling())?.sql };
  }

  async recover(key: string): Promise<Result | 'absent' | 'unknown'> {
    const { calls, requests } = this.#past.state;
    const { attempts = 0, finished } = calls.get(key) ?? {};
    const left = this.#attempts.get(key)?.length ?? 0;
    const wentToPerson = [...requests.values()].some(
      (request) => request.key === `${key}#${attempts - left}` && request.status !== 'done',
    );
    if (wentToPerson) return 'unknown';
    if (left > 0 || finished?.settledBy !== 'recover') return 'absent';
    return { value: await this.#past.read(finished.result), fact: finished.fact };
  }

  /** Code that has changed runs anew, as it reaches nothing. Any other new call ends the replay. */
  async answer(call: InterceptedCall): Promise<Interception | undefined> {
    const attempt = this.#attempts.get(call.key)?.shift();
    if (attempt?.tool === call.tool && (await this.#wasAsked(attempt, call.arguments)))
      return this.#outcomeOf(attempt, call);
    if (call.kind === 'code') return undefined;
    throw new SkillrailError(
      'cancelled',
      `The replay stopped here: the run has no answer to this call of ${call.tool}.`,
    );
  }

  async #outcomeOf(
    { key, outcome, waited }: Hearing,
    call: InterceptedCall,
  ): Promise<Interception> {
    if (outcome?.type === 'call.finished') return this.#result(outcome, call);
    if (outcome) return this.#failure(outcome, !waited);
    if (this.#past.state.calls.get(key)?.deferred) throw new Deferred();
    throw new SkillrailError('failed', 'Skillrail stopped while this write was under way.', {
      uncertain: true,
    });
  }

  async #result(
    { result, origin, usage, artifacts = [] }: CallFinished,
    call: InterceptedCall,
  ): Promise<Interception> {
    const value = await this.#past.read(result);
    if (call.kind === 'model' || call.kind === 'turn')
      return { answer: { ...wordsOf(value, call), ending: 'finished', usage }, origin };
    const files = artifacts.map(async (file) => ({
      ...file,
      content: await this.#past.readBytes(file.artifact),
    }));
    return { answer: value, origin, files: await Promise.all(files) };
  }

  async #failure(
    { error, draft, cost, usage, uncertain }: CallFailed,
    lasting: boolean,
  ): Promise<Interception> {
    if (draft === undefined) {
      throw usage
        ? new UnusableAnswer(error.message, error.fix ?? '', { cost, usage }, error.summary)
        : new SkillrailError(error.code, error.message, { ...error, uncertain, lasting });
    }
    // It is for today's checks to refuse it again.
    const refused = await this.#past.read(draft);
    const text = typeof refused === 'string' ? refused : stringifyJson(refused);
    return { answer: { text, ending: 'finished', usage }, origin: 'live' };
  }

  /** Whether this is of a later item, which was refused before its loop had begun to write. */
  #stoppedLoopAhead({ key, step }: Hearing): boolean {
    const loop = this.#past.state.loops.get(step);
    return !!loop && !loop.finished.has(0) && !key.startsWith(`${step}[0]`);
  }

  async #wasAsked(hearing: Hearing, args: JsonObject): Promise<boolean> {
    const then = await this.#past.read(hearing.arguments);
    return !firstDeparture('', then, this.#secrets.redact(args));
  }

  /** What stopped the key's step between two calls, and so left no hearing. */
  #interruptionOf(key: string): RunError | undefined {
    const [step = ''] = key.split(/[[/]/);
    const error = this.#past.state.steps.get(step)?.finished?.error;
    return error && isInterruption(error) ? error : undefined;
  }
}

/** What the model said, from what the gateway made of it. */
function wordsOf(value: Json, call: InterceptedCall): Pick<Completion, 'text' | 'requests'> {
  const turn = call.kind === 'turn' ? (value as TurnResult) : { summary: value };
  if ('said' in turn) return turn.said;
  const isText = typeof turn.summary === 'string' && !call.arguments.output_schema;
  return { text: isText ? (turn.summary as string) : stringifyJson(turn.summary) };
}

function again(error: RunError): SkillrailError {
  if (error.message === ALERT_RESOLVED) return new Needless(error.message);
  const Refusal = isOverDailyBudget(error) ? Withheld : SkillrailError;
  return new Refusal(error.code, error.message, { ...error, lasting: true });
}
