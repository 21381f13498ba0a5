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

/** A run as its log tells it now: all that Slack and the command line ever show. */
export interface RunView {
  id: RunId;
  /** Grows with every event. */
  version: number;
  skill: RunRequested['skill'];
  requester: Identity;
  via: Actor['via'];
  conversation?: Conversation;
  /** What fired it, or fired the run that it follows up. */
  trigger?: TriggerContext;
  /** For the run that an alert started. It goes on changing after the run has ended. */
  alert?: AlertTally;
  parent?: RunId;
  automatic?: RunRequested['automatic'];
  /** The channel to tell if it fails. */
  onFailure?: string;
  /** Those that its response level allows. */
  followUps: (RenderedFollowUp & { index: number; writes: boolean })[];
  replyTo: 'channel' | 'dm';
  inputs: JsonObject;
  dryRun: boolean;
  status: RunStatus;
  /** Who asked to cancel it. It may still be finishing a write, or its `finally` steps. */
  cancelledBy?: string;
  /** The run that it gave way to while it was unconfirmed. */
  replacedBy?: RunId;
  /** What keeps an unfinished run from its next call. */
  pause?: Pause;
  /** The calls that wait for passing trouble or a policy, soonest first. */
  delays: DelayView[];
  error?: RunError;
  /** What became of a post that was still queued when it stopped. `error` ends with it. */
  leftPost?: string;
  steps: StepView[];
  requests: RequestView[];
  /** The `finally` writes that were not done, and are not yet settled. */
  owed: CleanupView[];
  /** The result, once it has completed. A value may be an `Artifact`. */
  reply: { name: string; value: Json }[];
  /** The reply's marked copy, if it holds an untraced figure. People are shown this. */
  markedReply?: RunView['reply'];
  /** The message of the `stop` step that ended it early. */
  stopMessage?: string;
  /** The model answers that state figures, oldest first. */
  answers: AnswerView[];
  /** What a dry run would have written. */
  unsentWrites: UnsentWrite[];
  /** It read something that needed approval, or a private conversation other than its own: values and errors are the requester's alone. */
  confidential: boolean;
  /** It holds messages that were read from a private channel or a DM. */
  hasReadPrivate: boolean;
  /** It began in a private conversation or read one. Set only in views for people who may be outside it. */
  isFromPrivate?: boolean;
  /** The origins among its steps that must be labelled. */
  labels: Exclude<Origin, 'live'>[];
  /** `figures` are the untraced ones that went into a file which cannot hold marks. */
  artifacts: (Artifact & { step: string; figures?: string[] })[];
  spent: Budget;
  budget: Budget;
  requestedAt: number;
  endedAt?: number;
  /** When retention took its content. Its inputs, arguments, reply and files are then empty. */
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
  /** The admins' open request. */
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
  /** How what it let through has gone. Absent while that is under way. */
  outcome?: RequestOutcome;
}

export type RequestOutcome =
  | { status: 'done' | 'not_made'; fact?: string }
  /** With `partly`, some of a draft's writes were made. */
  | { status: 'failed'; error: RunError; partly: boolean }
  /** `request` is the later one that it now depends on. */
  | { status: 'waiting' | 'unknown' | 'owed'; request?: string };

export interface UnsentWrite {
  step: string;
  tool: string;
  arguments: JsonObject;
  shown?: Shown;
  decision: Exclude<PolicyCheck['result'], 'PASS'>;
  checks: PolicyCheck[];
}
