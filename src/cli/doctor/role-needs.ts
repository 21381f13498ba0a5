import {
  allSteps,
  isBotId,
  type Catalog,
  type Rule,
  type Skill,
  type Step,
} from '../../catalog/index.js';
import { policiesFor } from '../../gateway/policies.js';

/** Someone must hold one of these roles. */
export interface Access {
  roles: string[];
  by: string;
}

/** A quorum of full members with this role must be available to decide. */
export interface Decision {
  role: string;
  quorum: number;
  by: string;
  /** The skills whose requester may not decide. Empty for a review. */
  skills: Skill[];
}

export function accessNeeded({ skills, policies }: Catalog): Access[] {
  return [
    ...skills
      .filter(
        ({ roles, userInvocable, triggers }) =>
          !roles.includes('everyone') && (userInvocable || triggers.length === 0),
      )
      .map(({ name, roles }) => ({ roles, by: name })),
    ...skills.flatMap(({ name, triggers }) =>
      triggers.flatMap((trigger) =>
        trigger.type === 'slack_message' &&
        !trigger.from.some((one) => ['bots', 'everyone'].includes(one) || isBotId(one))
          ? { roles: trigger.from, by: `${name} (trigger)` }
          : [],
      ),
    ),
    ...policies.flatMap(({ name, requiresRole }) =>
      requiresRole ? { roles: requiresRole, by: `the policy ${name}` } : [],
    ),
  ];
}

export function decisionsNeeded({ skills, policies }: Catalog): Decision[] {
  const ofPolicies = policies.flatMap((policy) => {
    const governed = skills.filter((skill) =>
      allSteps(skill).some((step) =>
        callsOf(step).some((call) => policiesFor([policy], call).length > 0),
      ),
    );
    return ofRules(policy.rules, `the policy ${policy.name}`, governed);
  });
  return [...skills.flatMap(ofSkill), ...ofPolicies];
}

function ofSkill(skill: Skill): Decision[] {
  const { name, constraints, policies, triggers } = skill;
  const skills = [skill];
  const decisions = [
    ...constraints.requiredApprovals.map(({ role }) => ({ role, quorum: 1, by: name, skills })),
    ...ofRules(policies, name, skills),
  ];
  for (const { id, approval, review } of allSteps(skill)) {
    const by = `${name} (step ${id})`;
    if (approval) decisions.push({ role: approval.role, quorum: approval.quorum, by, skills });
    // A triggered run has no requester, so an admin reviews its drafts.
    const reviewer = review && (review.role ?? (triggers.length > 0 ? 'admin' : undefined));
    if (reviewer) decisions.push({ role: reviewer, quorum: 1, by, skills: [] });
  }
  return decisions;
}

function ofRules(rules: Rule[], by: string, skills: Skill[]): Decision[] {
  return rules
    .filter(({ action }) => action === 'REQUIRE_APPROVAL')
    .map(({ approverRole: role, quorum }) => ({ role, quorum, by, skills }));
}

/** The names that a policy's `applies_to` can match for this step. */
function callsOf({ traits: { call, tools = [] } }: Step): string[] {
  return call ? [call, ...tools] : tools;
}
