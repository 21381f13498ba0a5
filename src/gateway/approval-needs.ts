import { stepsOf, type Review, type Step } from '../catalog/skill.js';
import { readsOf } from '../catalog/step-reads.js';
import { REVIEW_CHECK, type PolicyCheck } from '../core/events.js';
import type { Requirement } from '../core/request.js';
import { privateSourcesOf } from '../store/run-state/private-sources.js';
import type { RunScope } from './call.js';
import { toolsOf, type CallFacts, type Decision } from './policies.js';
import { stepApprovalOf } from './step-approval.js';

/** The approvals, confirmation and review that a call needs. */
export interface ApprovalNeeds {
  requirements: Requirement[];
  /** No rule allows this write, so the requester must confirm it unless it is approved. */
  needsConfirmation: boolean;
  /** The arguments are a draft, which is reviewed before any approval is requested. */
  review?: Review;
}

export function approvalNeedsOf(
  run: RunScope,
  step: Step,
  call: Pick<CallFacts, 'tool' | 'underlying'> & { guardedWrite: boolean },
  decision?: Decision,
): ApprovalNeeds {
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
  if (!call.guardedWrite) return { requirements, needsConfirmation: false, review };

  const { automatic, requester } = journal.state.requested;
  const askAdmin = (policy: string, reason: string): ApprovalNeeds => ({
    requirements: [...requirements, { policy, reason, role: 'admin', quorum: 1 }],
    needsConfirmation: false,
    review,
  });
  if (automatic?.capped) return askAdmin('automatic_fix_cap', automatic.capped);
  const isPromoted = run.promotions.get(step.id) === 'automatic';
  // An L3 gate, a promotion or a review's Send replaces the confirmation, but never an approval.
  const isAllowed = decision?.allowed || !!automatic || isPromoted;
  // No rule can tell whether a post quotes a private conversation, so a person must see it first.
  const mayDisclose = call.tool.startsWith('slack_') && privateSourcesOf(journal.state).length > 0;
  const needsConfirmation =
    (!isAllowed || mayDisclose) && !review && !sendsReviewedDrafts(run, step);
  return needsConfirmation && requirements.length === 0 && requester.standing === 'service'
    ? askAdmin('confirmation', 'No rule allows this write, and no person asked for it.')
    : { requirements, needsConfirmation, review };
}

/** Whether a person has reviewed every value that the write reads. A trigger's inputs never count. */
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

export function needsPerson({ requirements, needsConfirmation, review }: ApprovalNeeds): boolean {
  return requirements.length > 0 || needsConfirmation || !!review;
}

/** The policies' checks, plus one for each requirement that no policy made. */
export function allChecks(
  { checks }: Decision,
  { requirements, needsConfirmation, review }: ApprovalNeeds,
): PolicyCheck[] {
  const confirmation = {
    policy: 'confirmation',
    reason: 'No rule allows this write, so its requester must confirm it.',
  };
  const required = requirements.length === 0 && needsConfirmation ? [confirmation] : requirements;
  const others = required.filter(({ policy }) => !checks.some((check) => check.policy === policy));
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
