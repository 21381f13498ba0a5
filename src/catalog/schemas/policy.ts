import { Type } from 'typebox';
import { about, Count, Duration, fields, oneOf, text, texts } from './parts.js';

export const approvalFields = {
  approver_role: text('The role that may approve. Default: admin.'),
  quorum: about(Count, 'How many people other than the requester must approve. Default: 1.'),
  expires_in: about(
    Duration,
    'The time allowed for a decision, such as 2h. Default: limits.approval_expiry.',
  ),
};

const rule = {
  condition: text('An expression, such as: arguments.limit > 50. One that errors denies.'),
  action: about(
    oneOf(['ALLOW', 'DENY', 'REQUIRE_APPROVAL']),
    'What follows when the condition holds. Any DENY wins, and approvals add up.',
  ),
  reason: text('Shown to the requester and the approvers.'),
  ...approvalFields,
};

const labels = {
  name: text('The name shown in decisions and the audit trail.'),
  description: text('What it is for.'),
};

/** Only a call's rules can DELAY. A skill's own rules judge results, which waiting cannot change. */
const callRule = {
  ...rule,
  action: about(
    oneOf(['ALLOW', 'DENY', 'REQUIRE_APPROVAL', 'DELAY']),
    'What follows when the condition holds. Any DENY wins, approvals add up, and DELAY holds the call until the condition is false.',
  ),
  max_delay: about(Duration, 'How long DELAY may hold one call. Default: 1h.'),
};

export const RuleSchema = fields(callRule, ['condition', 'action']);

export const SkillRuleSchema = fields({ ...labels, ...rule }, ['name', 'condition', 'action']);

export const PolicySchema = fields(
  {
    ...labels,
    applies_to: texts('Tools, model actions, execute_code, run_script, database_write or "*".'),
    requires_role: texts('Denies these calls to anyone with none of these roles.'),
    rules: about(Type.Array(RuleSchema), 'Every rule is evaluated for each call.'),
  },
  ['name', 'applies_to'],
);

export const PolicyFileSchema = fields(
  { policies: about(Type.Array(PolicySchema), 'Rules for the calls of every skill.') },
  ['policies'],
);
