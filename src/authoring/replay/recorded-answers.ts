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
import type { ReplayLog } from '../../gateway/replay-log.js';
import type { CallEvent, Recording } from '../past/recording.js';
import { isInterruption, isOverDailyBudget, externalRefusal } from '../past/refusals.js';
import { firstMismatch } from './mismatch.js';

/** Answers a replay's calls and gateway lookups from a past run's log. */
export class RecordedAnswers implements ReplayLog {
  readonly #past: Recording;
  readonly #secrets: Secrets;
  /** Events not yet replayed, by call key. */
  readonly #callEvents: Map<string, CallEvent[]>;
  readonly #attempts: Map<string, CallEvent[]>;
  readonly #replayed = new Map<string, CallEvent>();

  constructor(past: Recording, secrets: Secrets) {
    this.#past = past;
    this.#secrets = secrets;
    const attempts = new Set(past.attempts);
    this.#attempts = groupBy(attempts, ({ key }) => key);
    this.#callEvents = groupBy(
      past.callEvents.filter((one) => one.type !== 'call.started' || attempts.has(one)),
      ({ key }) => key,
    );
  }

  async policyContextOf(key: string, args: JsonObject): Promise<PolicyContext | undefined> {
    const next = this.#callEvents.get(key)?.shift();
    const interruption = !next && this.#interruptionOf(key);
    if (interruption) throw toThrown(interruption);
    const callEvent = next ?? this.#replayed.get(key);
    if (!callEvent) return undefined;
    this.#replayed.set(key, callEvent);
    const refusal = externalRefusal(callEvent);
    if (refusal && (await this.#hasSameArguments(callEvent, args))) throw toThrown(refusal);
    return this.#past.policyContextOf(callEvent);
  }

  async inspect(key: string): Promise<Inspection> {
    const replayed = this.#replayed.get(key);
    if (replayed) return { sql: replayed.sql };
    // `finally` and loop writes are checked in advance, so their event is later, or missing.
    const own = this.#callEvents.get(key)?.[0];
    const refusal = own && this.#wasRefusedInAdvance(own) && externalRefusal(own);
    if (refusal) throw toThrown(refusal);
    const sibling = (): CallEvent | undefined =>
      this.#past.callEvents.find(({ step, sql }) => sql && key.startsWith(`${step}[`));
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

  /** Changed code runs for real, since it has no side effects. Any other new call ends the replay. */
  async answer(call: InterceptedCall): Promise<Interception | undefined> {
    const attempt = this.#attempts.get(call.key)?.shift();
    if (attempt?.tool === call.tool && (await this.#hasSameArguments(attempt, call.arguments)))
      return this.#outcomeOf(attempt, call);
    if (call.kind === 'code') return undefined;
    throw new SkillrailError(
      'cancelled',
      `The replay stopped here: the run has no answer to this call of ${call.tool}.`,
    );
  }

  async #outcomeOf(
    { key, outcome, waited }: CallEvent,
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
      return { answer: { ...completionOf(value, call), ending: 'finished', usage }, origin };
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
    // Returns the rejected draft, so that today's checks judge it again.
    const refused = await this.#past.read(draft);
    const text = typeof refused === 'string' ? refused : stringifyJson(refused);
    return { answer: { text, ending: 'finished', usage }, origin: 'live' };
  }

  /** Whether a later loop item was refused in advance, before the loop wrote anything. */
  #wasRefusedInAdvance({ key, step }: CallEvent): boolean {
    const loop = this.#past.state.loops.get(step);
    return !!loop && !loop.finished.has(0) && !key.startsWith(`${step}[0]`);
  }

  async #hasSameArguments(callEvent: CallEvent, args: JsonObject): Promise<boolean> {
    const then = await this.#past.read(callEvent.arguments);
    return !firstMismatch('', then, this.#secrets.redact(args));
  }

  /** The cancel or timeout that stopped the key's step between calls, leaving no call event. */
  #interruptionOf(key: string): RunError | undefined {
    const [step = ''] = key.split(/[[/]/);
    const error = this.#past.state.steps.get(step)?.finished?.error;
    return error && isInterruption(error) ? error : undefined;
  }
}

/** Rebuilds the model's raw answer from the gateway's parsed result. */
function completionOf(value: Json, call: InterceptedCall): Pick<Completion, 'text' | 'requests'> {
  const turn = call.kind === 'turn' ? (value as TurnResult) : { summary: value };
  if ('said' in turn) return turn.said;
  const isText = typeof turn.summary === 'string' && !call.arguments.output_schema;
  return { text: isText ? (turn.summary as string) : stringifyJson(turn.summary) };
}

function toThrown(error: RunError): SkillrailError {
  if (error.message === ALERT_RESOLVED) return new Needless(error.message);
  const Refusal = isOverDailyBudget(error) ? Withheld : SkillrailError;
  return new Refusal(error.code, error.message, { ...error, lasting: true });
}
