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

/** A run, for as long as one worker holds it. */
export interface RunScope {
  journal: Journal;
  skill: Skill;
  /** The requester's roles now: looked up once each time the run wakes. */
  identity(): Promise<Identity>;
  /** Whether its skill is paused now. */
  isPaused(): Promise<boolean>;
  /** The levels that admins have given these very steps, by step id, as of when the run woke. */
  promotions: ReadonlyMap<string, StepLevel>;
  /** The run is in its `finally` steps, which are outside its limits and outlive a cancel. */
  cleaningUp: boolean;
  /** Aborts when the worker lets the run go. Nothing more may be recorded. */
  abandoned: AbortSignal;
  /** Aborts when the run's time is used up. */
  overtime: AbortSignal;
  /** Aborts when someone cancels. A write that is under way is left to finish. */
  cancelled: AbortSignal;
}

interface CallBase {
  step: Step;
  /** The step's `approval.summary`, rendered. */
  summary?: string;
  /** The writes in `finally`, to be approved together with this call if it is the first write. */
  cleanup?: () => Promise<PlannedCall[]>;
  /** The rest of a loop's writes, to be judged before this one, its first. */
  batch?: BatchItem[];
  /** For a write whose arguments are reviewed. Without it, they cannot be revised. */
  draft?: DraftState;
  share?: AgentBudget;
  /** Its arguments, worked out from marked copies. */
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
  /** Every call of the agent has a key under this one. */
  key: string;
  fraction: number;
  /** As much again must be left after this call, for the agent to conclude with. */
  reservesFinalTurn: boolean;
}

export interface ToolCall extends CallBase {
  kind: 'tool';
  tool: string;
  /** SQL arguments have their values written in, to be read and not run. */
  arguments: JsonObject;
  sql: Record<string, SqlText>;
  /** The arguments that the skill's author wrote out, with no `{{ }}` in them. */
  literal: string[];
  /** The arguments that an agent's model gave. */
  chosen?: JsonObject;
  /** A text argument, with the author's words and the values still apart. */
  apart(name: string): { parts: string[]; values: string[] } | undefined;
}

export interface ModelCall extends CallBase {
  kind: 'model';
  step: ModelStep;
  system?: string;
  prompt: string;
  /** What follows the prompt in a repair. It may quote the prompt's values in other words. */
  repair?: string;
  /** What is wrong with an answer, a sentence each. With any, the call fails. */
  check?: (answer: Json) => Promise<string[]>;
  fallback?: (reason: RunError) => Json;
}

export interface TurnCall extends Omit<ModelCall, 'kind' | 'repair'> {
  kind: 'turn';
  step: AgentStep;
  rounds: Round[];
  /** It may ask for no tool: because of a limit, or because it is to mend a summary as told here. */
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

/** A call still to come. Without `call`, its arguments are not known yet, and are shown as written. */
export interface PlannedCall {
  step: Step;
  /** With `[*]` for a `for_each` whose list is not known yet. */
  key: string;
  tool: string;
  call?: Call;
  written: JsonObject;
}

/** An approval of something that is not a call. */
export interface Question {
  step: string;
  subject: string;
  /** What is being judged. */
  details: JsonObject;
  /** The same, worked out from marked copies. */
  marked?: Json;
  requirements: Requirement[];
  summary?: string;
  /** It lets its step read data. */
  confidential?: true;
}

/** A draft that is not a call's arguments: a model's answer, or a rendered text. */
export interface Preview {
  step: Step;
  review: Review;
  content: JsonObject;
  /** Its marked copy. */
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
  /** When to look again, if nothing wakes the run sooner. */
  until?: number;
  /** Resuming its skill wakes it. */
  paused?: true;
}

export interface Stopped {
  kind: 'stopped';
  error: RunError;
  /** A `finally` write had nothing to undo, or a page's alert has resolved. Its step is skipped. */
  needless?: boolean;
  /** The index of the item in the call's `batch` that was refused, if it was not the call itself. */
  item?: number;
}

export type Outcome = Done | Waiting | Stopped;
