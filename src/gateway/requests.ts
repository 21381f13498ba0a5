import type { Review } from '../catalog/skill.js';
import { SkillrailError } from '../core/errors.js';
import type { Hash } from '../core/hash.js';
import type { Limits } from '../core/limits.js';
import { isSamePerson } from '../core/people.js';
import type { Clock } from '../core/ports.js';
import type { DraftState, Request, Requirement, ReviewRound } from '../core/request.js';
import { count } from '../core/wording.js';
import type { RequestState } from '../store/run-state/index.js';
import { needsPerson, type ApprovalNeeds } from './approval-needs.js';
import { cancellation } from './budget.js';
import type { RunScope, Waiting } from './call.js';
import type { Roles } from './roles.js';

export type NewRequest = Omit<Request, 'id' | 'promotion' | 'asked' | 'expiresAt'>;

/** Opens requests for a person's decision, sends reminders, expires them and reads the answers. */
export class Requests {
  constructor(
    private readonly roles: Roles,
    private readonly clock: Clock,
    private readonly limits: Limits,
  ) {}

  /** Waiting while the key's latest request is open. Throws if it was refused, else undefined. */
  async checkLatest(run: RunScope, key: string): Promise<Waiting | undefined> {
    const request = requestsFor(run, key).at(-1);
    if (!request || request.superseded) return undefined;
    if (request.status === 'open') await this.#remindOrExpire(run, request);
    switch (request.status) {
      case 'open':
        return waitingOn(request);
      case 'rejected':
        throw rejection(request);
      case 'expired':
        throw new SkillrailError(
          'expired',
          `Request #${request.id} expired with no decision, so nothing was done.`,
          {
            fix: 'Run the skill again to ask anew.',
          },
        );
      case 'cancelled':
        throw cancellation();
      default:
        return undefined;
    }
  }

  async open(run: RunScope, draft: NewRequest): Promise<Waiting> {
    assertAttended(run);
    const request = {
      ...draft,
      promotion: run.promotions.get(draft.step),
      asked: await this.#recipients(run, draft),
      expiresAt: this.#expiry(draft),
    };
    await run.journal.commit({ kind: 'open_request', request, despiteCancel: run.cleaningUp });
    const opened = requestsFor(run, draft.key).at(-1);
    if (opened?.status !== 'open') throw cancellation();
    return waitingOn(opened);
  }

  /** Throws what `open` would throw, without opening a request. */
  async assertCanAsk(run: RunScope, needs: ApprovalNeeds): Promise<void> {
    if (!needsPerson(needs)) return;
    assertAttended(run);
    await this.#recipients(run, { kind: 'approval', requirements: needs.requirements });
  }

  async #remindOrExpire({ journal }: RunScope, request: RequestState): Promise<void> {
    const now = this.clock.now();
    if (request.expiresAt === null) return;
    // A vote may win this race. The request then looks open here, and the vote wakes the run again.
    if (now >= request.expiresAt)
      await journal.commit({ kind: 'close_request', id: request.id, status: 'expired' });
    else if (now >= (nextWakeAt(request) ?? Infinity))
      journal.note({ type: 'request.reminded', id: request.id });
  }

  async #recipients(
    { journal }: RunScope,
    { kind, requirements, review }: Pick<NewRequest, 'kind' | 'requirements' | 'review'>,
  ): Promise<string[]> {
    const { requester } = journal.state.requested;
    if (review?.role) {
      const reviewers = await this.roles.holders(review.role);
      if (reviewers.length === 0)
        throw this.roles.withGroupFaults(noReviewer(review.role), [review.role]);
      return reviewers.map(({ id }) => id);
    }
    if (kind !== 'approval') {
      if (requester.standing !== 'service') return [requester.id];
      return (await this.roles.holders('admin')).map(({ id }) => id);
    }
    const asked = new Set<string>();
    for (const requirement of requirements) {
      const others = (await this.roles.holders(requirement.role)).filter(
        (person) => !isSamePerson(person, requester),
      );
      if (others.length < requirement.quorum)
        throw this.roles.withGroupFaults(tooFewApprovers(requirement, others.length), [
          requirement.role,
        ]);
      for (const { id } of others) asked.add(id);
    }
    return [...asked];
  }

  #expiry({ kind, requirements, review }: NewRequest): number | null {
    if (kind === 'attention') return null;
    const usual = review?.expiresInMs ?? this.limits.approval_expiry * 1000;
    const allowed = requirements.map(({ expiresInMs }) => expiresInMs ?? usual);
    return this.clock.now() + (allowed.length > 0 ? Math.min(...allowed) : usual);
  }
}

function assertAttended({ journal }: RunScope): void {
  if (journal.state.requested.unattended)
    throw new SkillrailError(
      'denied',
      'The call needs a person, and this run cannot wait for one.',
    );
}

export function requestsFor({ journal }: RunScope, key: string): RequestState[] {
  return [...journal.state.requests.values()].filter((request) => request.key === key);
}

export function wasApproved(run: RunScope, key: string): boolean {
  return requestsFor(run, key).some(({ status }) => status === 'approved');
}

export function reviewsFor(run: RunScope, key: string): RequestState[] {
  return requestsFor(run, key).filter(({ kind }) => kind === 'review');
}

export function wasSent(run: RunScope, key: string, draft: Hash): boolean {
  return reviewsFor(run, key).some(
    (round) => round.status === 'approved' && round.arguments === draft,
  );
}

export function nextRound(
  run: RunScope,
  key: string,
  { role, expiresInMs }: Review,
  draft: DraftState,
): ReviewRound {
  const hasRequester = run.journal.state.requested.requester.standing !== 'service';
  return {
    ...draft,
    round: reviewsFor(run, key).length + 1,
    role: role ?? (hasRequester ? undefined : 'admin'),
    expiresInMs,
  };
}

/** The one reminder comes halfway to the expiry. */
function nextWakeAt({ openedAt, expiresAt, reminded }: RequestState): number | undefined {
  if (expiresAt === null) return undefined;
  return reminded ? expiresAt : Math.ceil((openedAt + expiresAt) / 2);
}

function waitingOn(request: RequestState): Waiting {
  const status = request.kind === 'attention' ? 'needs_attention' : 'waiting_approval';
  return { kind: 'waiting', status, until: nextWakeAt(request) };
}

function rejection({ id, kind, votes }: RequestState): SkillrailError {
  const vote = votes.at(-1);
  const what = kind === 'review' ? `Draft #${id} was discarded` : `Request #${id} was rejected`;
  const by = vote?.person.name ?? vote?.person.id;
  return new SkillrailError(
    'rejected',
    `${what} by ${by}${vote?.reason ? `: ${vote.reason}` : '.'}`,
  );
}

function noReviewer(role: string): SkillrailError {
  return new SkillrailError(
    'no_approver',
    `The draft is for the role "${role}" to review, and nobody holds it.`,
    { fix: `Add full members of the workspace to roles.${role} in the config.` },
  );
}

function tooFewApprovers({ policy, role, quorum }: Requirement, available: number): SkillrailError {
  return new SkillrailError(
    'no_approver',
    `"${policy}" needs ${count(quorum, 'approval')} from the role "${role}", which ${count(available, 'person', 'people')} besides the requester can give.`,
    { fix: `Add full members of the workspace to roles.${role} in the config.` },
  );
}
