import { stepsOf, type Review, type Step } from '../catalog/skill.js';
import { readsOf } from '../catalog/step-reads.js';
import { REVIEW_CHECK, type PolicyCheck } from '../core/events.js';
import type { Requirement } from '../core/request.js';
import { privateSourcesOf } from '../store/run-state/private-sources.js';
import type { RunScope } from './call.js';
import { stepApprovalOf } from './step-approval.js';
import { toolsOf, type CallFacts, type Decision } from './policies.js';

/** The people whose leave a call needs. */
export interface Clearance {
  requirements: Requirement[];
  /** It is a write that no rule allows: failing an approval, its requester must confirm it. */
  unallowed: boolean;
  /** Its arguments are a draft, which must be sent before anyone is asked to approve it. */
  review?: Review;
}

export function clearanceFor(
  run: RunScope,
  step: Step,
  call: Pick<CallFacts, 'tool' | 'underlying'> & { guardedWrite: boolean },
  decision?: Decision,
): Clearance {
  const { skill, journal } = run;
  // A step whose result is the draft is reviewed after its call.
  const review = step.traits.draft ? undefined : stepApprovalOf(run, step).review;
  const bySkill = skill.constraints.requiredApprovals
    .filter(({ tool }) => toolsOf(call).includes(tool))
    .map(({ tool, role }) => ({
      policy: 'required_approvals',
      reason: `The skill asks for approval of every ${tool}.`,
      role,
      quorum: 1,
    }));
  const requirements = [
    ...(decision?.requirements ?? []),
    ...bySkill,
    ...stepRequirements(run, step),
  ];
  if (!call.guardedWrite) return { requirements, unallowed: false, review };

  const { automatic, requester } = journal.state.requested;
  const askAdmin = (policy: string, reason: string): Clearance => ({
    requirements: [...requirements, { policy, reason, role: 'admin', quorum: 1 }],
    unallowed: false,
    review,
  });
  if (automatic?.capped) return askAdmin('automatic_fix_cap', automatic.capped);
  const isPromoted = run.promotions.get(step.id) === 'automatic';
  // A passed L3 gate, a promotion and a review's Send stand in for the confirmation, and for nothing else.
  const isAllowed = decision?.allowed || !!automatic || isPromoted;
  // No rule can tell whether a post quotes a private conversation, so a person must see it first.
  const mayDisclose = call.tool.startsWith('slack_') && privateSourcesOf(journal.state).length > 0;
  const unallowed = (!isAllowed || mayDisclose) && !review && !sendsReviewedDrafts(run, step);
  return unallowed && requirements.length === 0 && requester.standing === 'service'
    ? askAdmin('confirmation', 'No rule allows this write, and no person asked for it.')
    : { requirements, unallowed, review };
}

/** Whether a person has seen all that varies in the write. Nobody has seen a trigger's inputs. */
function sendsReviewedDrafts({ skill, journal: { state } }: RunScope, step: Step): boolean {
  const reads = readsOf(skill, step);
  const wasSent = ({ id, traits }: Step): boolean =>
    !!traits.draft &&
    state.steps.get(id)?.finished?.status === 'done' &&
    [...state.requests.values()].some(
      (request) =>
        request.kind === 'review' && request.step === id && request.status === 'approved',
    );
  const sent = stepsOf(skill.steps).filter(wasSent);
  return (
    reads.steps.size > 0 &&
    [...reads.steps].every((id) => sent.some((draft) => draft.id === id)) &&
    !reads.context &&
    !(reads.inputs && state.requested.requester.standing === 'service')
  );
}

export function stepRequirements(run: RunScope, step: Step): Requirement[] {
  const { approval } = stepApprovalOf(run, step);
  if (!approval) return [];
  const { role, quorum, expiresInMs } = approval;
  return [
    {
      policy: `step:${step.id}`,
      reason: 'The skill asks for approval of this step.',
      role,
      quorum,
      expiresInMs,
    },
  ];
}

export function needsPerson({ requirements, unallowed, review }: Clearance): boolean {
  return requirements.length > 0 || unallowed || !!review;
}

/** The policies' checks, and one more for each demand that came from elsewhere. */
export function allChecks(
  { checks }: Decision,
  { requirements, unallowed, review }: Clearance,
): PolicyCheck[] {
  const confirmation = {
    policy: 'confirmation',
    reason: 'No rule allows this write, so its requester must confirm it.',
  };
  const demands = requirements.length === 0 && unallowed ? [confirmation] : requirements;
  const others = demands.filter(({ policy }) => !checks.some((check) => check.policy === policy));
  return [
    ...checks,
    ...(review ? [REVIEW_CHECK] : []),
    ...others.map(({ policy, reason }): PolicyCheck => ({
      policy,
      result: 'REQUIRE_APPROVAL',
      reason,
    })),
  ];
}
