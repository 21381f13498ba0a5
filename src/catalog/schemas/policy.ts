import { Type } from 'typebox';
import { Count, Duration, fields, oneOf, oneOrMany, Text } from './parts.js';

const rule = {
  condition: Text,
  action: oneOf(['ALLOW', 'DENY', 'REQUIRE_APPROVAL']),
  reason: Text,
  approver_role: Text,
  quorum: Count,
  expires_in: Duration,
};

export const RuleSchema = fields(rule, ['condition', 'action']);

export const SkillRuleSchema = fields({ name: Text, description: Text, ...rule }, [
  'name',
  'condition',
  'action',
]);

export const PolicySchema = fields(
  {
    name: Text,
    description: Text,
    applies_to: oneOrMany(Text),
    requires_role: oneOrMany(Text),
    rules: Type.Array(RuleSchema),
  },
  ['name', 'applies_to'],
);

export const PolicyFileSchema = fields({ policies: Type.Array(PolicySchema) }, ['policies']);
