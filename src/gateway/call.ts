import type { AgentStep, ModelStep, Review, ScriptStep, Skill, Step } from '../catalog/skill.js';
import type { StepLevel } from '../core/autonomy.js';
import type { RunError } from '../core/errors.js';
import type { Json, JsonObject } from '../core/json.js';
import type { Round } from '../core/model.js';
import type { Identity } from '../core/people.js';
import type { DraftState, Requirement } from '../core/request.js';
import type { LiveStatus, Origin } from '../core/run.js';
import type { SqlText } from '../core/sql.js';
import type { Journal } from '../store/journal/journal.js';

/** A run while one worker holds its lease. */
export interface RunScope {
  journal: Journal;
  skill: Skill;
  /** The requester's current roles, looked up once each time the run wakes. */
  identity(): Promise<Identity>;
  isPaused(): Promise<boolean>;
  /** The autonomy levels of promoted steps, by step id, as of when the run woke. */
  promotions: ReadonlyMap<string, StepLevel>;
  /** The run is in its `finally` steps, which ignore its limits and a cancel. */
  cleaningUp: boolean;
  /** Aborts when the worker gives up the run. Nothing more may be recorded. */
  abandoned: AbortSignal;
  /** Aborts when the run's time is used up. */
  overtime: AbortSignal;
  /** Aborts when the run is cancelled. A write in flight is left to finish. */
  cancelled: AbortSignal;
}

interface CallBase {
  step: Step;
  /** The step's `approval.summary`, rendered. */
  summary?: string;
  /** The `finally` writes, which are approved together with the run's first write. */
  cleanup?: () => Promise<PlannedCall[]>;
  /** A loop's later writes, which are checked before its first is made. */
  batch?: BatchItem[];
  /** Lets a reviewer ask for a revision of the write's arguments. */
  draft?: DraftState;
  share?: AgentBudget;
  /** The arguments, rendered from marked copies. */
  marked?: Json;
}

export interface BatchItem {
  index: number;
  key: string;
  /** Throws if its arguments cannot be rendered. */
  call: () => Promise<Call>;
}

/** The part of the run's cost and calls that an agent may use. */
export interface AgentBudget {
  /** The prefix of the keys of the agent's calls. */
  key: string;
  fraction: number;
  /** The same amount must remain after this call, to pay for the agent's last turn. */
  reservesFinalTurn: boolean;
}

export interface ToolCall extends CallBase {
  kind: 'tool';
  tool: string;
  /** SQL arguments have their values inlined, for display only. */
  arguments: JsonObject;
  sql: Record<string, SqlText>;
  /** The names of the arguments that contain no `{{ }}`. */
  literal: string[];
  /** The arguments that an agent's model supplied. */
  chosen?: JsonObject;
  /** Splits a text argument into its literal parts and its interpolated values. */
  apart(name: string): { parts: string[]; values: string[] } | undefined;
}

export interface ModelCall extends CallBase {
  kind: 'model';
  step: ModelStep;
  system?: string;
  prompt: string;
  /** Appended to the prompt in a repair. It may quote the prompt's values in another context. */
  repair?: string;
  /** Lists an answer's problems. Any problem fails the call. */
  check?: (answer: Json) => Promise<string[]>;
  fallback?: (reason: RunError) => Json;
}

export interface TurnCall extends Omit<ModelCall, 'kind' | 'repair'> {
  kind: 'turn';
  step: AgentStep;
  rounds: Round[];
  /** Forbids tool use: the agent has reached a limit, or must repair its summary. */
  last?: 'at_limit' | { repair: string };
}

export interface CodeCall extends CallBase {
  kind: 'code';
  language: 'python' | 'javascript';
  code: string;
  variables: JsonObject;
}

export interface ScriptCall extends CallBase {
  kind: 'script';
  step: ScriptStep;
  args: Json[];
  env: Record<string, string>;
}

export type Call = ToolCall | ModelCall | TurnCall | CodeCall | ScriptCall;

/** A future call. If its arguments are not known yet, `call` is absent and `written` is shown. */
export interface PlannedCall {
  step: Step;
  /** Contains `[*]` for a `for_each` whose list is not known yet. */
  key: string;
  tool: string;
  call?: Call;
  written: JsonObject;
}

/** An approval request for something other than a call. */
export interface ApprovalRequest {
  step: string;
  subject: string;
  /** The data that the approval binds to. */
  details: JsonObject;
  /** The marked copy of `details`. */
  marked?: Json;
  requirements: Requirement[];
  summary?: string;
  /** The approval lets its step read data. */
  confidential?: true;
}

/** A model's answer or a rendered text, to be reviewed. */
export interface DraftReview {
  step: Step;
  review: Review;
  content: JsonObject;
  /** The marked copy of `content`. */
  marked?: Json;
  draft: DraftState;
}

export interface Done {
  kind: 'done';
  value: Json;
  origin: Origin;
  fact?: string;
}

export interface Waiting {
  kind: 'waiting';
  status: Exclude<LiveStatus, 'running'>;
  /** When to wake the run, if nothing wakes it sooner. */
  until?: number;
  /** The run wakes when its skill is resumed. */
  paused?: true;
}

export interface Stopped {
  kind: 'stopped';
  error: RunError;
  /** The step is skipped: a `finally` write had nothing to undo, or a page's alert has resolved. */
  needless?: boolean;
  /** The index of the refused item in the call's `batch`, if the call itself was not refused. */
  item?: number;
}

export type Outcome = Done | Waiting | Stopped;
