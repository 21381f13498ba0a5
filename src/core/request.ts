import type { StepLevel } from './autonomy.js';
import type { Hash } from './hash.js';
import type { JsonObject } from './json.js';
import type { Person } from './people.js';
import type { Origin, RunStatus } from './run.js';

/**
 * Why a run waits for a person: `approval` by someone else, `confirmation` of a write by its
 * requester, `review` of a draft, or `attention` to a write whose outcome is unknown
 * or that is an owed clean-up.
 */
export type RequestKind = 'approval' | 'confirmation' | 'review' | 'attention';

export type Choice = 'approve' | 'reject' | 'send' | 'revise' | 'discard' | 'retry' | 'mark_done';

export interface Answer {
  choice: Choice;
  /** For `revise`, the feedback. */
  reason?: string;
  /** The Slack message that gave the answer, used to ignore a second delivery of it. */
  source?: string;
}

/**
 * A sent draft is `approved`, and a discarded one `rejected`. An owed clean-up is `rejected` when
 * abandoned, `done` when a later try works, and `renewed` when a new request replaces this one.
 */
export type RequestStatus =
  | 'open'
  | 'approved'
  | 'rejected'
  | 'revised'
  | 'retry'
  | 'marked_done'
  | 'expired'
  | 'cancelled'
  | 'done'
  | 'renewed';

/** The details of an owed clean-up that admins see beside its cause. */
export interface Owed {
  /** The write may have happened. */
  inDoubt?: true;
  /** When automatic retries stop. */
  triedUntil?: number;
}

/** One demand for approval. A call may have several, and all must be met. */
export interface Requirement {
  /** The policy's name, or `step:<id>` or `required_approvals`. */
  policy: string;
  reason: string;
  role: string;
  quorum: number;
  expiresInMs?: number;
}

/** The display form of arguments that hold an untraced figure. */
export interface Shown {
  /**
   * The arguments with marks in their prose, as the call sends them. Absent if no prose is marked.
   */
  arguments?: JsonObject;
  /** The untraced figures in machine-read arguments, which are sent unmarked. */
  figures: string[];
}

/** A `finally` step that is approved together with the run's first write. */
export interface Cleanup {
  step: string;
  /** The call's key. `[*]` stands for every item of a list that is not known yet. */
  key: string;
  tool: string;
  arguments: Hash;
  shown?: Hash;
  /** False when the arguments depend on steps still to come, and are shown as written. */
  exact: boolean;
  /** The request's requirements that this clean-up raised. The approval covers no others for it. */
  meets: Requirement[];
}

/** The state of a draft under review. */
export interface DraftState {
  revisionsLeft: number;
  /** Why the requested revision failed. The draft is then the previous one. */
  setback?: string;
  /** Set if the draft is a model's answer. */
  origin?: Origin;
  fact?: string;
  /** The later steps that write the draft somewhere, if it is a model's answer or a text. */
  writes?: string[];
}

/** Each round of a review is a request of its own, so an answer is always to one draft. */
export interface ReviewRound extends DraftState {
  /** Counted from 1. */
  round: number;
  /** The reviewer's role. Absent if the requester reviews. */
  role?: string;
  expiresInMs?: number;
}

export interface Request {
  id: string;
  kind: RequestKind;
  key: string;
  step: string;
  /** The tool or action; for a skill's own policy, that policy's name. */
  tool: string;
  /** The arguments to approve. The decision holds only for these and for `key`. */
  arguments: Hash;
  /**
   * The hash of a `Shown`. It derives from the arguments and earlier steps, so the decision covers
   * it.
   */
  shown?: Hash;
  summary?: string;
  /** The call reads data, after which only the requester may see the run's results. */
  confidential?: true;
  /** The autonomy level that an admin had given the step when the request was opened. */
  promotion?: StepLevel;
  /** For `attention`, what went wrong. */
  cause?: string;
  /** Set for `attention` to a `finally` write. */
  owed?: Owed;
  review?: ReviewRound;
  requirements: Requirement[];
  cleanup: Cleanup[];
  /** The people who were asked. Whoever answers is checked again at that moment. */
  asked: string[];
  /** Null for `attention`, which never expires. */
  expiresAt: number | null;
}

export interface Vote extends Answer {
  person: Pick<Person, 'id' | 'name' | 'email'>;
  roles: string[];
  via: string;
}

/** Whether the run's requester is the one who must answer. */
export function isForRequester({ kind, review }: Pick<Request, 'kind' | 'review'>): boolean {
  return kind === 'confirmation' || (!!review && !review.role);
}

/**
 * A run's status for display. A run whose draft was discarded shows so, but is `rejected` in JSON.
 */
export function statusInWords(
  status: RunStatus,
  requests: Iterable<{ kind: RequestKind; status: RequestStatus }>,
): string {
  const refused = [...requests].find((request) => request.status === 'rejected');
  return status === 'rejected' && refused?.kind === 'review'
    ? 'discarded'
    : status.replace('_', ' ');
}

/** The status that these votes give a request. */
export function tally(requirements: Requirement[], votes: Vote[]): RequestStatus {
  const chose = (choice: Choice): Vote[] => votes.filter((vote) => vote.choice === choice);
  if (chose('reject').length + chose('discard').length > 0) return 'rejected';
  if (chose('revise').length > 0) return 'revised';
  if (chose('retry').length > 0) return 'retry';
  if (chose('mark_done').length > 0) return 'marked_done';
  const approvals = [...chose('approve'), ...chose('send')];
  const isMet = ({ role, quorum }: Requirement): boolean =>
    approvals.filter((vote) => vote.roles.includes(role)).length >= quorum;
  return approvals.length > 0 && requirements.every(isMet) ? 'approved' : 'open';
}
