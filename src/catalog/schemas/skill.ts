import { Type } from 'typebox';
import { Anything, Duration, either, fields, mapOf, oneOf, oneOrMany, Text } from './parts.js';
import { SkillRuleSchema } from './policy.js';
import { FollowUpsSchema, OnFailureSchema, TriggerSchema } from './trigger.js';

export const InputSchema = fields(
  {
    name: Text,
    type: oneOf([
      'string',
      'text',
      'integer',
      'number',
      'boolean',
      'date',
      'user',
      'channel',
      'list',
    ]),
    label: Text,
    description: Text,
    required: Type.Boolean(),
    default: Anything,
    options: Type.Array(either(Text, fields({ label: Text, value: Text }, ['value'])), {
      minItems: 1,
    }),
    allow_other: Type.Boolean(),
    min: Text,
    max: Text,
    pattern: Text,
  },
  ['name'],
);

export const OutputsSchema = oneOrMany(
  either(Text, fields({ name: Text, type: Text, description: Text }, ['name'])),
);

export const ConstraintsSchema = fields({
  max_execution_time: Duration,
  max_cost_usd: Type.Number({ minimum: 0 }),
  max_api_calls: Type.Integer({ minimum: 0 }),
  allowed_tools: oneOrMany(Text),
  forbidden_actions: oneOrMany(Text),
  required_approvals: Type.Array(fields({ action: Text, approver_role: Text }, ['action'])),
});

/** Each step is checked against the schema of its own action. */
const Stage = mapOf(Anything);

export const SkillSchema = fields(
  {
    name: Text,
    description: Text,
    version: Text,
    author: Text,
    emoji: Text,
    permissions: oneOrMany(either(Text, fields({ role: Text }, ['role']))),
    inputs: Type.Array(InputSchema),
    outputs: OutputsSchema,
    trigger: oneOrMany(TriggerSchema),
    follow_ups: FollowUpsSchema,
    on_failure: OnFailureSchema,
    steps: Type.Array(Stage, { minItems: 1 }),
    finally: Type.Array(Stage),
    constraints: ConstraintsSchema,
    policies: Type.Array(SkillRuleSchema),
    concurrency: fields({ key: Text }, ['key']),
    reply_to: oneOf(['channel', 'dm']),
    'user-invocable': Type.Boolean(),
    'disable-model-invocation': Type.Boolean(),
  },
  ['name', 'steps'],
);
