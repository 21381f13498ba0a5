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

/** A tool, model, code or script call, in the one shape that the gateway guards. */
export interface Operation {
  name: string;
  effect: Effect;
  /** Checked, with defaults filled in: what is sent, recorded and approved. */
  arguments: JsonObject;
  /** Present if they hold an untraced figure. */
  shown?: Shown;
  /** What policies read instead, when `arguments` are masked or imply others. */
  judged?: JsonObject;
  underlying?: UnderlyingCall[];
  /** Whether it counts toward `max_api_calls`. */
  counted: boolean;
  /** The limit that applies when the step sets no `timeout`. */
  timeLimit: 'tool_timeout' | 'model_timeout' | 'code_timeout';
  /** A Slack post to a fixed place: the one write that needs nobody's leave. */
  exempt?: boolean;
  page?: PageRequest;
  /** What a dry run answers instead of writing. */
  example?: Json;
  /** In a replay, how things stood when the call was first judged. */
  policyContext?: () => Promise<PolicyContext | undefined>;
  inspect?: (signal: AbortSignal) => Promise<Inspection>;
  /** Why its arguments may be neither sent nor recorded, if they may not. */
  screen?(): Promise<Withheld | undefined>;
  /** The most that it can cost. Throws when it cannot be made at all. */
  quote?(): Promise<Quote>;
  /** `answer` stands in for the outside world, and goes through the same checks as a live one. */
  execute(signal: AbortSignal, answer: Answerer): Promise<Result>;
  /** Throws if the result may not be used. It is outside the call's time limit. */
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

/** The budget or masking kept a call back. Unlike the other verdicts, a `fallback` may answer it. */
export class Withheld extends SkillrailError {}

/** The call has nothing left to do, and its step is skipped. */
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

/** A whole answer that failed a check. It is for a repair to mend, and not for `retry`. */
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

/**
 * Replaces "execute", and nothing else, for skill tests, replays and the playground. Undefined lets
 * the call go out.
 */
export type Interceptor = (call: InterceptedCall) => Promise<Interception | undefined>;

export interface Interception {
  /** What the tool or model would have returned. */
  answer: unknown;
  origin: Origin;
  /** Those that the answer names. */
  files?: (Artifact & { content: Uint8Array })[];
}
