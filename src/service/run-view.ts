import type { RenderedFollowUp, TriggerContext } from '../core/alert.js';
import type { Artifact } from '../core/artifact.js';
import type { RunError } from '../core/errors.js';
import type { Budget, CallDelayed, PolicyCheck, RunRequested } from '../core/events.js';
import type { Json, JsonObject } from '../core/json.js';
import type { Micros } from '../core/money.js';
import type { Pause } from '../core/pause.js';
import type { Actor, Identity } from '../core/people.js';
import type { Request, RequestStatus, Shown, Vote } from '../core/request.js';
import type { Conversation, Origin, RunId, RunStatus } from '../core/run.js';
import type { LoopProgress } from '../engine/loop/progress.js';
import type { AlertTally } from '../store/runs/alert-tally.js';
import type { AnswerView } from './sources.js';

/** A run's current state, from its log. Slack and the command line show nothing else. */
export interface RunView {
  id: RunId;
  /** Grows with every event. */
  version: number;
  skill: RunRequested['skill'];
  requester: Identity;
  via: Actor['via'];
  conversation?: Conversation;
  /** The trigger of this run, or of its parent. */
  trigger?: TriggerContext;
  /** Set if an alert started the run. It keeps changing after the run ends. */
  alert?: AlertTally;
  parent?: RunId;
  automatic?: RunRequested['automatic'];
  /** The channel to notify if the run fails. */
  onFailure?: string;
  /** The follow-ups that the alert's response level allows. */
  followUps: (RenderedFollowUp & { index: number; writes: boolean })[];
  replyTo: 'channel' | 'dm';
  inputs: JsonObject;
  dryRun: boolean;
  status: RunStatus;
  /** Who cancelled the run. It may still be finishing a write or its `finally` steps. */
  cancelledBy?: string;
  /** The run that replaced this one while it awaited confirmation. */
  replacedBy?: RunId;
  /** The pause that blocks an unfinished run's next call. */
  pause?: Pause;
  /** The calls that a transient failure or a policy delays, soonest first. */
  delays: DelayView[];
  error?: RunError;
  /** The fate of a post that was still queued when the run stopped. Also appended to `error`. */
  leftPost?: string;
  steps: StepView[];
  requests: RequestView[];
  /** The `finally` writes that were not done, and are not yet settled. */
  owed: CleanupView[];
  /** The result of a completed run. A value may be an `Artifact`. */
  reply: { name: string; value: Json }[];
  /** The reply's marked copy, if it holds an untraced figure. Views show this instead. */
  markedReply?: RunView['reply'];
  /** The message of the `stop` step that ended the run early. */
  stopMessage?: string;
  /** The model answers that state figures, oldest first. */
  answers: AnswerView[];
  /** What a dry run would have written. */
  unsentWrites: UnsentWrite[];
  /** Only the requester may see values and errors: a read needed approval, or was of another private conversation. */
  confidential: boolean;
  /** The run has read messages from a private channel or a DM. */
  hasReadPrivate: boolean;
  /** The run began in or read a private conversation. Set only by `toViewForOthers`. */
  isFromPrivate?: boolean;
  /** The step origins that views must label. */
  labels: Exclude<Origin, 'live'>[];
  /** `figures` are the untraced ones that went into a file which cannot hold marks. */
  artifacts: (Artifact & { step: string; figures?: string[] })[];
  spent: Budget;
  budget: Budget;
  requestedAt: number;
  endedAt?: number;
  /** When retention dropped the content. Inputs, arguments, reply and files are then empty. */
  droppedAt?: number;
}

export interface StepView {
  id: string;
  description: string;
  cleanup: boolean;
  status: 'pending' | 'running' | 'waiting' | 'done' | 'skipped' | 'not_reached' | 'failed';
  origin: Origin;
  fact?: string;
  error?: RunError;
  durationMs?: number;
  /** For a `for_each` that has begun. */
  items?: LoopProgress;
  /** When a `wait` step ends, or its delayed call is next tried. */
  until?: number;
  cost: Micros;
}

export type DelayView = Pick<CallDelayed, 'step' | 'kind' | 'reason' | 'until'>;

export interface CleanupView {
  step: string;
  description: string;
  since: number;
  /** The id of the open request to the admins. */
  request?: string;
}

export interface RequestView extends Omit<Request, 'arguments' | 'shown' | 'cleanup'> {
  arguments: JsonObject;
  shown?: Shown;
  cleanup: { step: string; tool: string; arguments: JsonObject; shown?: Shown; exact: boolean }[];
  status: RequestStatus;
  votes: (Vote & { at: number })[];
  openedAt: number;
  reminded: boolean;
  /** The outcome of the approved action. Absent while it is in progress. */
  outcome?: RequestOutcome;
}

export type RequestOutcome =
  | { status: 'done' | 'not_made'; fact?: string }
  /** With `partly`, some of a draft's writes were made. */
  | { status: 'failed'; error: RunError; partly: boolean }
  /** `request` is the later request that the outcome depends on. */
  | { status: 'waiting' | 'unknown' | 'owed'; request?: string };

export interface UnsentWrite {
  step: string;
  tool: string;
  arguments: JsonObject;
  shown?: Shown;
  decision: Exclude<PolicyCheck['result'], 'PASS'>;
  checks: PolicyCheck[];
}
