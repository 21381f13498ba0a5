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
      'The kind of value. Default: string.',
    ),
    label: text("The title of its field in the skill's form."),
    description: text('The hint under that field.'),
    required: flag('Whether a run is refused without it.'),
    default: about(Anything, 'The value of a blank input.'),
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
  max_execution_time: about(Duration, "The run's time limit, such as 5m. Waiting does not count."),
  max_cost_usd: about(Type.Number({ minimum: 0 }), "The budget for a run's model calls."),
  max_api_calls: about(
    Type.Integer({ minimum: 0 }),
    'The most tool, script and model calls in a run.',
  ),
  allowed_tools: texts('The only tools that the skill may call.'),
  forbidden_actions: texts('Tools and actions that it may not use, such as database_write.'),
  required_approvals: about(
    Type.Array(RequiredApprovalSchema),
    'Calls that always need an approval.',
  ),
});

/** Each step is checked against the schema of its own action. */
export const StageSchema = mapOf(Anything);

export const SkillSchema = fields(
  {
    name: text("The skill's slash command: up to 31 of a-z, 0-9 and -."),
    description: text('One line, for menus and suggestions.'),
    version: text('Recorded with each run.'),
    author: text("The skill's maintainer."),
    emoji: text('Such as ":bar_chart:".'),
    permissions: about(
      oneOrMany(either(Text, fields({ role: text('A role of the config.') }, ['role']))),
      'The roles that may run the skill, or "everyone". Default: admin.',
    ),
    inputs: about(
      Type.Array(InputSchema),
      'The values that the skill asks for, checked before a run starts.',
    ),
    outputs: about(
      OutputsSchema,
      "The step outputs that make the reply. Default: the last step's.",
    ),
    trigger: about(oneOrMany(TriggerSchema), 'Alerts or schedules that start the skill.'),
    follow_ups: about(FollowUpsSchema, 'Skills offered as buttons when a run completes.'),
    on_failure: about(OnFailureSchema, 'A channel to tell when a run fails.'),
    steps: about(Type.Array(StageSchema, { minItems: 1 }), 'Run in order.'),
    finally: about(Type.Array(StageSchema), 'Steps that run however the run ends.'),
    constraints: about(ConstraintsSchema, 'Bounds on each run.'),
    policies: about(
      Type.Array(SkillRuleSchema),
      "The skill's own rules. Each is checked once, after the last step that it reads.",
    ),
    concurrency: about(
      fields({ key: text('A template, such as deploy-{{inputs.service}}.') }, ['key']),
      'One run per key proceeds at a time, across all skills.',
    ),
    reply_to: about(oneOf(['channel', 'dm']), 'Where the result goes. Default: channel.'),
    'user-invocable': flag('false hides it from menus and suggestions.'),
    'disable-model-invocation': flag(
      'Hides the skill from models and MCP clients. Default: true if it writes outside Slack.',
    ),
  },
  ['name', 'steps'],
);
