import { Type } from 'typebox';
import {
  about,
  Anything,
  Duration,
  either,
  fields,
  flag,
  mapOf,
  oneOf,
  oneOrMany,
  Text,
  text,
  texts,
} from './parts.js';
import { approvalFields, SkillRuleSchema } from './policy.js';
import { FollowUpsSchema, OnFailureSchema, TriggerSchema } from './trigger.js';

const OptionSchema = fields(
  { label: text('What people see.'), value: text('What the skill gets.') },
  ['value'],
);

export const InputSchema = fields(
  {
    name: text('Steps read it as inputs.<name>.'),
    type: about(
      oneOf(['string', 'text', 'integer', 'number', 'boolean', 'date', 'user', 'channel', 'list']),
      'A string, the default, is one line, and a text several.',
    ),
    label: text("The title of its field in the skill's form."),
    description: text('The hint under that field.'),
    required: flag('Whether a run is refused without it.'),
    default: about(Anything, 'Its value when it is left blank.'),
    options: about(
      Type.Array(either(Text, OptionSchema), { minItems: 1 }),
      'The values to choose from.',
    ),
    allow_other: flag('Whether a value that is none of the options is accepted.'),
    min: text('The least number, date or length.'),
    max: text('The greatest number, date or length.'),
    pattern: text('RE2, matched against the whole value.'),
  },
  ['name'],
);

const OutputSchema = fields(
  {
    name: text("The output's name."),
    type: text('A note for readers. It is not checked.'),
    description: text('What it holds.'),
  },
  ['name'],
);

export const OutputsSchema = oneOrMany(either(Text, OutputSchema));

const RequiredApprovalSchema = fields(
  { action: text('A tool or an action.'), approver_role: approvalFields.approver_role },
  ['action'],
);

export const ConstraintsSchema = fields({
  max_execution_time: about(Duration, 'Such as 5m. Waiting does not count.'),
  max_cost_usd: about(Type.Number({ minimum: 0 }), "The budget for a run's model calls."),
  max_api_calls: about(Type.Integer({ minimum: 0 }), 'Each attempt at a tool or model counts.'),
  allowed_tools: texts('The only tools that it may call.'),
  forbidden_actions: texts('Tools and actions that it may not use, such as database_write.'),
  required_approvals: about(Type.Array(RequiredApprovalSchema), 'Calls that always need one.'),
});

/** Each step is checked against the schema of its own action. */
export const StageSchema = mapOf(Anything);

export const SkillSchema = fields(
  {
    name: text('Its slash command: up to 31 of a-z, 0-9 and -.'),
    description: text('One line, for menus and suggestions.'),
    version: text('Recorded with each run.'),
    author: text('Who keeps it.'),
    emoji: text('Such as ":bar_chart:".'),
    permissions: about(
      oneOrMany(either(Text, fields({ role: text('A role of the config.') }, ['role']))),
      'The roles that may run it, or "everyone". Default: admin.',
    ),
    inputs: about(Type.Array(InputSchema), 'What it asks for. They are checked before a run.'),
    outputs: about(
      OutputsSchema,
      "The step outputs that make the reply. Default: the last step's.",
    ),
    trigger: about(oneOrMany(TriggerSchema), 'What starts it with no person asking.'),
    follow_ups: about(FollowUpsSchema, 'Skills that are offered as buttons once it completes.'),
    on_failure: about(OnFailureSchema, 'A channel to tell when a run fails.'),
    steps: about(Type.Array(StageSchema, { minItems: 1 }), 'Run in order.'),
    finally: about(Type.Array(StageSchema), 'Steps that run however the run ends.'),
    constraints: about(ConstraintsSchema, 'Bounds on each run.'),
    policies: about(
      Type.Array(SkillRuleSchema),
      'Rules of its own, each checked when the last step that it reads has ended.',
    ),
    concurrency: about(
      fields({ key: text('A template, such as deploy-{{inputs.service}}.') }, ['key']),
      'One run per key proceeds at a time, across all skills.',
    ),
    reply_to: about(oneOf(['channel', 'dm']), 'Where the result goes. Default: channel.'),
    'user-invocable': flag('false hides it from menus and suggestions.'),
    'disable-model-invocation': flag('Keeps it from models. Default: true if it writes.'),
  },
  ['name', 'steps'],
);
