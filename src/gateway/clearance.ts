import type { Step } from '../catalog/skill.js';
import type { PolicyCheck } from '../core/events.js';
import type { Requirement } from '../core/request.js';
import type { RunScope } from './call.js';
import type { Decision } from './policies.js';

/** The people whose leave a call needs. */
export interface Clearance {
  requirements: Requirement[];
  /** It is a write that no rule allows: failing an approval, its requester must confirm it. */
  unallowed: boolean;
}

export function clearanceFor(
  { skill, journal }: RunScope,
  step: Step,
  call: { tool: string; guardedWrite: boolean },
  decision?: Decision,
): Clearance {
  const bySkill = skill.constraints.requiredApprovals
    .filter(({ tool }) => tool === call.tool)
    .map(({ role }) => ({
      policy: 'required_approvals',
      reason: `The skill asks for approval of every ${call.tool}.`,
      role,
      quorum: 1,
    }));
  const requirements = [...(decision?.requirements ?? []), ...bySkill, ...stepRequirements(step)];
  if (!call.guardedWrite) return { requirements, unallowed: false };

  const { automatic, requester } = journal.state.requested;
  const askAdmin = (policy: string, reason: string): Clearance => ({
    requirements: [...requirements, { policy, reason, role: 'admin', quorum: 1 }],
    unallowed: false,
  });
  if (automatic?.capped) return askAdmin('automatic_fix_cap', automatic.capped);
  // A passed L3 gate stands in for the confirmation, and for nothing else.
  const unallowed = !decision?.allowed && !automatic;
  return unallowed && requirements.length === 0 && requester.standing === 'service'
    ? askAdmin('confirmation', 'No rule allows this write, and no person asked for it.')
    : { requirements, unallowed };
}

export function stepRequirements({ id, approval }: Step): Requirement[] {
  if (!approval) return [];
  const { role, quorum, expiresInMs } = approval;
  return [
    {
      policy: `step:${id}`,
      reason: 'The skill asks for approval of this step.',
      role,
      quorum,
      expiresInMs,
    },
  ];
}

export function needsPerson({ requirements, unallowed }: Clearance): boolean {
  return requirements.length > 0 || unallowed;
}

/** The policies' checks, and one more for each demand that came from elsewhere. */
export function allChecks(
  { checks }: Decision,
  { requirements, unallowed }: Clearance,
): PolicyCheck[] {
  const confirmation = {
    policy: 'confirmation',
    reason: 'No rule allows this write, so its requester must confirm it.',
  };
  const demands = requirements.length === 0 && unallowed ? [confirmation] : requirements;
  const others = demands.filter(({ policy }) => !checks.some((check) => check.policy === policy));
  return [
    ...checks,
    ...others.map(({ policy, reason }): PolicyCheck => ({
      policy,
      result: 'REQUIRE_APPROVAL',
      reason,
    })),
  ];
}
