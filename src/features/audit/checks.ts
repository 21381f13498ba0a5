import { REVIEW_CHECK, type Logged, type PolicyCheck } from '../../core/events.js';
import type { Vote } from '../../core/request.js';
import type { RequestState, RunState } from '../../store/run-state/index.js';
import type { CallHistory } from './histories.js';
import type { AuditCheck, AuditDecision } from './record.js';

const CONFIRMATION = 'confirmation';

/** A call's policy checks, each with the decisions that answered it. */
export function checksOf(run: RunState, history: CallHistory): AuditCheck[] {
  const own = history.requests.filter(({ kind }) => kind !== 'attention');
  const checks = [...history.checks];
  // A request may have no logged check: it was for a `finally` step, or its rule has since changed.
  for (const demand of own.flatMap(demandsOf)) {
    if (!checks.some(({ policy, result }) => policy === demand.policy && result === demand.result))
      checks.push(demand);
  }
  const requests = [...approvedInAdvance(run, history), ...own];
  return checks.map((check) => withDecisions(check, requests));
}

export function toDecision({ id, review }: RequestState, vote: Logged<Vote>): AuditDecision {
  return {
    request_id: id,
    user_id: vote.person.id,
    user_name: vote.person.name ?? null,
    decision: vote.choice,
    round: review?.round,
    reason: vote.reason ?? null,
    origin: vote.via,
    at: new Date(vote.at).toISOString(),
  };
}

function demandsOf({ kind, requirements }: RequestState): PolicyCheck[] {
  if (kind === 'review') return [REVIEW_CHECK];
  if (kind === 'confirmation') return [{ policy: CONFIRMATION, result: 'REQUIRE_APPROVAL' }];
  return requirements.map(({ policy, reason }) => ({ policy, result: 'REQUIRE_APPROVAL', reason }));
}

/** A `finally` step is approved together with the run's first write. */
function approvedInAdvance(run: RunState, history: CallHistory): RequestState[] {
  return [...run.requests.values()].filter(
    ({ status, cleanup }) =>
      status === 'approved' &&
      cleanup.some(
        ({ step, exact, arguments: hash }) =>
          step === history.step && (!exact || hash === history.arguments),
      ),
  );
}

function withDecisions(check: PolicyCheck, requests: RequestState[]): AuditCheck {
  const answers = requests.flatMap((request) => {
    const votes = check.result === 'REQUIRE_APPROVAL' ? votesOn(check.policy, request) : undefined;
    return votes ? [{ request, decisions: votes.map((vote) => toDecision(request, vote)) }] : [];
  });
  const latest = answers.at(-1);
  const approval = latest?.request.status === 'approved' ? latest.decisions.at(-1) : undefined;
  return {
    ...check,
    approved_by: approval?.user_id ?? null,
    approved_at: approval?.at ?? null,
    decisions: answers.flatMap(({ decisions }) => decisions),
  };
}

/** Undefined when the request was not about this policy. */
function votesOn(
  policy: string,
  { kind, requirements, votes }: RequestState,
): Logged<Vote>[] | undefined {
  if (kind === 'review' && policy === REVIEW_CHECK.policy) return votes;
  const roles = requirements.filter((demand) => demand.policy === policy).map(({ role }) => role);
  // Any approval stands in for the requester's confirmation.
  if (roles.length === 0) return policy === CONFIRMATION ? votes : undefined;
  return votes.filter(
    (vote) => vote.choice === 'reject' || roles.some((role) => vote.roles.includes(role)),
  );
}
