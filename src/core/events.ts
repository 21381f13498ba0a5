import type { Artifact } from './artifact.js';
import type { Evidence, StepLevel, StepVersion } from './autonomy.js';
import type { Source } from './conversations.js';
import type { RunError } from './errors.js';
import type { Hash } from './hash.js';
import type { Usage } from './model.js';
import type { Micros } from './money.js';
import type { Actor, Identity } from './people.js';
import type { PolicyInputs } from './policy-inputs.js';
import type { Request, RequestStatus, Vote } from './request.js';
import type { Conversation, EndStatus, LiveStatus, Origin, RunId } from './run.js';
import type { SqlFacts } from './sql.js';
import type { Effect } from './tool.js';
import type { TraceCounts } from './trace.js';

/** Stored with every event. When a shape below changes, raise it and keep reading the old shape. */
export const EVENT_VERSION = 1;

export interface Budget {
  timeMs: number;
  cost: Micros;
  calls: number;
}

export interface PolicyCheck {
  policy: string;
  /** `PASS` means that the policy applied and none of its rules matched. */
  result: 'PASS' | 'ALLOW' | 'DELAY' | 'REQUIRE_APPROVAL' | 'DENY';
  /** The deciding rule's position in its policy, from 1. */
  rule?: number;
  reason?: string;
}

export const REVIEW_CHECK: PolicyCheck = {
  policy: 'review',
  result: 'REQUIRE_APPROVAL',
  reason: 'The skill asks for a review of this draft.',
};

/** A call, with the gateway's checks of it. */
export interface CallRecord {
  key: string;
  step: string;
  /** The tool's name, or the action of a model, code or script step. */
  tool: string;
  effect: Effect;
  arguments: Hash;
  /** The hash of a `Shown`, if the arguments hold an untraced figure. */
  shown?: Hash;
  sql?: SqlFacts;
  checks: PolicyCheck[];
  /** Absent if the call was refused before any policy ran, and in logs of format 1. */
  circumstances?: PolicyInputs;
}

export interface RunRequested {
  type: 'run.requested';
  skill: { name: string; version: string; hash: Hash; description: string; emoji?: string };
  /** Every step in order. A `parallel` is replaced by its members. */
  plan: {
    id: string;
    description: string;
    cleanup?: true;
    /** Whether a `finally` step changes something outside Slack. Absent in formats 1 and 2. */
    writes?: boolean;
  }[];
  requester: Identity;
  via: Actor['via'];
  inputs: Hash;
  /** The value of `context.now`. */
  now: string;
  timezone: string;
  budget: Budget;
  replyTo: 'channel' | 'dm';
  conversation?: Conversation;
  concurrencyKey?: string;
  dryRun?: true;
  /** The run never waits for a person, so a call that needs one is denied. */
  unattended?: true;
  /** The run is the bot's own work, so it goes on when all skills are paused. */
  ignoresPause?: true;
  /** The value of `context.trigger`. A follow-up inherits its parent's. */
  trigger?: Hash;
  /** For a follow-up, the run that it came from. */
  parent?: RunId;
  /** The private conversations that the parent run read, since this run's inputs may quote them. */
  privateSources?: string[];
  /**
   * Set if the run passed the L3 autonomy gate, or resolves its parent's page. If `capped` gives a
   * reason, its writes still need an admin's approval.
   */
  automatic?: { target: string; capped?: string };
  /** Why a triggered run may not start. The run is created only to report this error. */
  refusal?: RunError;
  /** The channel to notify if the run fails. */
  onFailure?: string;
}

export interface StepFinished {
  type: 'step.finished';
  step: string;
  status: 'done' | 'skipped' | 'failed';
  /** The step was skipped because the run had ended, not because of its condition. */
  unreached?: true;
  outputs: Hash;
  /** The main value of a step that declares no outputs, kept because it may become the reply. */
  value?: Hash;
  /** `steps.<id>.items`, for a step with `for_each`. */
  items?: Hash;
  /** The marked copies of `outputs`, `value` and `items`, if they hold an untraced figure. */
  marked?: Hash;
  origin: Origin;
  fact?: string;
  error?: RunError;
  /** Set if a `finally` write was needed and not done. `retryAt` is the time of its next try. */
  owed?: { retryAt?: number };
}

/** A finished step ran again with a reviewer's feedback. These outputs replace its earlier ones. */
export interface StepRevised extends Pick<
  StepFinished,
  'step' | 'status' | 'outputs' | 'value' | 'items' | 'marked' | 'origin' | 'fact'
> {
  type: 'step.revised';
}

export interface LoopStarted {
  type: 'loop.started';
  /** The step's id. During a revision, a key nested under the review's key. */
  key: string;
  list: Hash;
  total: number;
}

/** A loop item ended with an `output` or an `error`. In both cases it never runs again. */
export interface ItemFinished {
  type: 'item.finished';
  /** The loop's key. */
  key: string;
  index: number;
  output?: Hash;
  /** The output's marked copy, if it holds an untraced figure. */
  marked?: Hash;
  /** The size of `output`. */
  bytes?: number;
  origin?: Origin;
  error?: RunError;
}

export interface CallStarted extends CallRecord {
  type: 'call.started';
  /** Counts toward `max_api_calls`. Code steps and retries after a transient failure do not. */
  counted: boolean;
  reserved: Micros;
  /** The day whose budget holds the reservation. */
  day?: string;
  model?: string;
  /** The deduplication key of a page that an alert's run sends. */
  pageKey?: string;
}

export interface CallFinished {
  type: 'call.finished';
  key: string;
  result: Hash;
  origin: Origin;
  cost: Micros;
  usage?: Usage;
  artifacts?: Artifact[];
  fact?: string;
  /** The conversation that a Slack read came from. Absent in logs of formats 1 and 2. */
  source?: Source;
  /** The origin of the result, if it is not the call's own response. */
  settledBy?: 'recover' | 'person' | 'dry_run';
}

export interface CallFailed {
  type: 'call.failed';
  key: string;
  error: RunError;
  cost: Micros;
  usage?: Usage;
  /** The call may still have taken effect. */
  uncertain: boolean;
  /**
   * A model's answer that failed a check. It is kept for the repair prompt, and is never a result.
   */
  draft?: Hash;
}

/** A model's answer was checked against the data that its step was given. */
export interface AnswerTraced extends TraceCounts {
  type: 'answer.traced';
  /**
   * The key of the step or loop item, such as `write[2]`. During a revision, nested under the
   * review's.
   */
  key: string;
  step: string;
  /** The hash of a `Trace`. */
  trace: Hash;
}

/**
 * Why a call waits: a transient failure, its step's `retry`, a pending lookup of people, or a
 * policy.
 */
export type DelayKind = 'trouble' | 'retry' | 'lookup' | 'policy';

export interface CallDelayed {
  type: 'call.delayed';
  key: string;
  step: string;
  kind: DelayKind;
  /** A few words that quote no data, since anyone who can see the run can read them. */
  reason: string;
  until: number;
  /** How many of the call's requests succeeded before the failure. */
  progress?: number;
}

export type RunEvent =
  | RunRequested
  | { type: 'run.claimed' }
  /** The system clock jumped forward during the run. The jump does not count as working time. */
  | { type: 'clock.jumped'; ms: number }
  /** The run moved to a process of its own, where it cannot harm other runs. */
  | { type: 'run.isolated' }
  /** The run crashed its isolated process, or made the engine throw. */
  | { type: 'run.crashed'; error: RunError }
  | { type: 'run.parked'; status: Exclude<LiveStatus, 'running'>; until?: number; paused?: true }
  /** `replacedBy` is another person's run that replaced this one while it awaited confirmation. */
  | { type: 'run.cancel_requested'; by: string; via: Actor['via']; replacedBy?: RunId }
  /** The steps are over, and only `finally` is left. */
  | { type: 'run.concluded'; status: EndStatus; error?: RunError; message?: Hash }
  | {
      type: 'run.ended';
      status: EndStatus;
      error?: RunError;
      reply: Hash;
      /** The reply's marked copy. */
      marked?: Hash;
      offers?: Hash;
    }
  | { type: 'step.started'; step: string }
  | StepFinished
  | StepRevised
  /** A `finally` step will run again: automatically, or because Retry was pressed on `request`. */
  | { type: 'step.reopened'; step: string; request?: string }
  | LoopStarted
  | ItemFinished
  | { type: 'timer.set'; key: string; step: string; until: number }
  | { type: 'policy.checked'; key: string; step: string; check: PolicyCheck }
  | (CallRecord & { type: 'call.refused'; error: RunError })
  /** The call waits for a person. A `request.opened` follows. */
  | (CallRecord & { type: 'call.held' })
  | CallStarted
  | { type: 'call.deferred'; key: string }
  /** The run stopped while this call's post was queued. If not `sent`, the post never will be. */
  | { type: 'post.settled'; key: string; sent: boolean }
  | CallDelayed
  | CallFinished
  | CallFailed
  | AnswerTraced
  | { type: 'request.opened'; request: Request }
  | { type: 'request.reminded'; id: string }
  | { type: 'request.voted'; id: string; vote: Vote }
  | { type: 'request.closed'; id: string; status: RequestStatus };

/** The stream that seals finished runs, and holds the events that belong to no run. */
export const SYSTEM_STREAM = 'system';

export interface PauseChanged {
  type: 'pause.changed';
  /** Null means all skills. */
  skill: string | null;
  paused: boolean;
  by: Actor;
  /** The admin's name, if the directory had it. */
  name?: string;
  reason?: string;
}

export type SystemEvent =
  | { type: 'run.sealed'; run: RunId; events: number; head: Hash }
  | { type: 'alert.joined'; run: RunId; as: 'repeated' | 'resolved' | 'card'; source: string }
  /** The alert was dropped while it was queued, so `run` was never created. */
  | {
      type: 'alert.dropped';
      run: RunId;
      as: 'resolved' | 'unmatched' | 'duplicate';
      source: string;
    }
  | (StepVersion & {
      type: 'autonomy.changed';
      /** Null restores the level that the skill declares. */
      level: StepLevel | null;
      by?: Actor;
      evidence?: Evidence;
      reason?: string;
    })
  | PauseChanged
  /** Retention deleted these runs' arguments, results, files and the text in their events. */
  | { type: 'content.dropped'; runs: RunId[] }
  /** Retention deleted the text in the system stream's events older than `before`. */
  | { type: 'text.dropped'; before: number }
  /**
   * The state was restored from a backup. `cancelled` lists the runs that could not safely resume.
   */
  | { type: 'state.restored'; cancelled: RunId[] }
  | { type: 'settings.changed'; part: 'config' | 'roles' | 'policies'; content: Hash }
  | {
      type: 'access.refused';
      /** `start`, `decide`, `cancel`, or a feature's own action, such as `pause`. */
      action: string;
      actor: Actor;
      /** The skill's name, the request's number or the run's id. */
      subject: string;
      error: RunError;
    };

export type Logged<E> = E & { at: number };

/** System events that exist only so that the log can be verified. */
export type ChainEvent =
  /** A live run's head, so that deleting the run or its latest events is detected. */
  | { type: 'run.anchored'; run: RunId; events: number; head: Hash }
  /** Signs the log so far. Every later event must be signed. */
  | { type: 'signing.began' };
