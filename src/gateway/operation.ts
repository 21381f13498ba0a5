import type { Artifact } from '../core/artifact.js';
import type { Source } from '../core/conversations.js';
import { SkillrailError } from '../core/errors.js';
import type { Json, JsonObject } from '../core/json.js';
import type { Usage } from '../core/model.js';
import type { Micros } from '../core/money.js';
import type { Shown } from '../core/request.js';
import type { Origin, RunId } from '../core/run.js';
import type { Effect, Inspection, PageRequest, UnderlyingCall } from '../core/tool.js';
import type { PolicyContext } from './policies.js';

/** The common shape of a tool, model, code or script call. */
export interface Operation {
  name: string;
  effect: Effect;
  /** Validated, with defaults filled in. These are sent, recorded and approved. */
  arguments: JsonObject;
  /** Present if the arguments hold an untraced figure. */
  shown?: Shown;
  /** The arguments as policies see them, when `arguments` are masked or imply others. */
  policyArguments?: JsonObject;
  underlying?: UnderlyingCall[];
  /** Whether it counts toward `max_api_calls`. */
  counted: boolean;
  /** The limit that applies when the step sets no `timeout`. */
  timeLimit: 'tool_timeout' | 'model_timeout' | 'code_timeout';
  /** A Slack post to a fixed destination, the only write that needs no confirmation. */
  exempt?: boolean;
  page?: PageRequest;
  /** The result of a write in a dry run. */
  example?: Json;
  /** In a replay, the context in which policies first evaluated the call. */
  policyContext?: () => Promise<PolicyContext | undefined>;
  inspect?: (signal: AbortSignal) => Promise<Inspection>;
  /** The reason why the arguments may be neither sent nor recorded, if there is one. */
  screen?(): Promise<Withheld | undefined>;
  /** The worst-case cost. Throws if the call cannot be made at all. */
  quote?(): Promise<Quote>;
  /** `answer` wraps the live call, so that an intercepted result gets the same checks. */
  execute(signal: AbortSignal, answer: Answerer): Promise<Result>;
  /** Throws if the result may not be used. Runs outside the call's time limit. */
  check?(result: Result): Promise<void>;
  recover?: 'resend' | ((signal: AbortSignal) => Promise<Result | 'absent' | 'unknown'>);
}

export interface Quote {
  cost: Micros;
  model: string;
}

export interface Bill {
  /** Absent when usage is unknown, and the reservation then stays spent. */
  cost?: Micros;
  usage?: Usage;
}

export interface Result extends Bill {
  value: Json;
  fact?: string;
  artifacts?: Artifact[];
  source?: Source;
}

/** The budget or masking blocked a call. Unlike other refusals, a `fallback` may absorb this. */
export class Withheld extends SkillrailError {}

/** The call is no longer needed, and its step is skipped. */
export class Needless extends SkillrailError {
  constructor(message: string) {
    super('cancelled', message);
  }
}

/** An answer that was paid for and cannot be used. */
export class UnusableAnswer extends SkillrailError {
  readonly bill: Bill;

  constructor(message: string, fix: string, bill: Bill, summary?: string) {
    super('failed', message, { fix, summary, uncertain: true });
    this.bill = bill;
  }
}

/** A complete answer that failed a check. It is handled by a repair, not by `retry`. */
export class RejectedAnswer extends UnusableAnswer {
  readonly draft: Json;

  constructor(message: string, fix: string, bill: Bill, draft: Json) {
    super(message, fix, bill);
    this.draft = draft;
  }
}

export type Answerer = <T>(live: () => Promise<T>) => Promise<T>;

export interface InterceptedCall {
  runId: RunId;
  skill: string;
  step: string;
  key: string;
  kind: 'tool' | 'model' | 'turn' | 'code' | 'script';
  tool: string;
  effect: Effect;
  arguments: JsonObject;
}

/** Answers in place of a tool or model, in tests, replays and the playground. Undefined makes the real call. */
export type Interceptor = (call: InterceptedCall) => Promise<Interception | undefined>;

export interface Interception {
  /** What the tool or model would have returned. */
  answer: unknown;
  origin: Origin;
  /** The files that the answer refers to. */
  files?: (Artifact & { content: Uint8Array })[];
}
