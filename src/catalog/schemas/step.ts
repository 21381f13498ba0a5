import { Type } from 'typebox';
import { Turns } from '../../steps/agent/schema.js';
import { about, Anything, Count, Duration, either, fields, flag, mapOf } from './parts.js';
import { oneOf, Text, text, texts } from './parts.js';
import { approvalFields } from './policy.js';
import { OutputsSchema, StageSchema } from './skill.js';

export const RetrySchema = fields({
  attempts: about(Count, 'The first one included.'),
  delay: about(Duration, 'Between attempts. Default: 1s.'),
  within: about(
    Duration,
    'In place of attempts: how long passing trouble is waited for. Default: limits.retry_time.',
  ),
});

const ReviewSchema = fields({
  role: text('Who reviews. Default: the requester, or an admin when no person asked.'),
  rounds: about(
    Type.Integer({ minimum: 0, maximum: 20 }),
    'How many revisions may be asked for. Default: 3.',
  ),
  expires_in: approvalFields.expires_in,
});

export const commonStepFields = {
  id: text('Letters, digits and _. Later steps read steps.<id>.<output>.'),
  description: text('Shown in the checklist.'),
  action: text("What it does: an action, or a tool's name."),
  outputs: about(OutputsSchema, 'Fields of the result, or any one name for its main value.'),
  if: text('A condition. The step is skipped unless it holds.'),
  for_each: about(
    either(Type.String(), Type.Array(Anything)),
    'A list, or an expression that gives one. The step runs for each "item".',
  ),
  timeout: about(Duration, 'For each attempt at each call: seconds, or such as 90s or 2h.'),
  retry: about(RetrySchema, 'Changes how a failed call is tried again. A denial is never retried.'),
  on_error: about(oneOf(['continue', 'fail']), 'With continue, its outputs are null on failure.'),
  on_doubt: about(
    oneOf(['ask', 'fail']),
    'When a write may or may not have been made: ask a person, or fail the step.',
  ),
  approval: about(
    fields({ ...approvalFields, summary: text('A template for the approvers to read.') }),
    'Someone other than the requester must approve the exact call.',
  ),
  review: about(
    either(Type.Boolean(), ReviewSchema),
    'Shows a draft, with Send, Revise and Discard.',
  ),
};

export const CommonStepSchema = fields(commonStepFields, ['id', 'action']);

export const ParallelSchema = fields(
  {
    id: commonStepFields.id,
    description: commonStepFields.description,
    if: commonStepFields.if,
    parallel: about(Type.Array(StageSchema, { minItems: 1 }), 'Steps that only read, run at once.'),
  },
  ['parallel'],
);

export const CallToolSchema = fields(
  {
    ...commonStepFields,
    tool: text('Its name. "skillrail tools" lists them.'),
    inputs: about(mapOf(Anything), "The tool's arguments."),
  },
  ['id', 'tool'],
);

export const CodeSchema = fields(
  {
    ...commonStepFields,
    code: text('Runs with no files, network or environment. "return" gives the result.'),
    language: about(oneOf(['python', 'javascript']), 'Default: python.'),
  },
  ['id', 'code'],
);

export const ScriptSchema = fields(
  {
    ...commonStepFields,
    script: text("A file in the skill's folder. It runs with no sandbox."),
    args: about(Type.Array(Text), 'Its arguments, each a template.'),
    env: about(
      either(Type.Array(Text), mapOf(Text)),
      'A list of variables to inherit, or a map of templates.',
    ),
    effect: about(oneOf(['read', 'write']), 'Whether it changes anything. Default: write.'),
    exit_codes: about(mapOf(Text), 'What each exit code means.'),
  },
  ['id', 'script'],
);

export const ContextSchema = fields({
  include: texts('References, steps.<id>.* or files.'),
  exclude: texts('Entries to leave out again.'),
  max_tokens: about(Count, 'It is cut to this, with a note.'),
});

export const VerifySchema = fields({
  numbers: flag(
    'True refuses a figure that is not traced, and false turns tracing off. Unset, it is marked.',
  ),
  sections: about(Type.Array(Text), 'Headings that it must have.'),
  max_length: about(Count, 'In characters.'),
});

const modelStepFields = {
  ...commonStepFields,
  prompt: text('A template.'),
  context: about(ContextSchema, 'What the model sees besides its prompt.'),
  model: text('A key of "models" in the config.'),
  max_tokens: about(Count, 'The longest answer. Its cost is reserved before the call.'),
  temperature: about(Type.Number({ minimum: 0, maximum: 2 }), 'Sent to models that accept one.'),
  output_schema: about(mapOf(Anything), 'A JSON Schema that the answer must fit.'),
  verify: about(VerifySchema, 'Checks on the answer.'),
  fallback: text('A template or its file, for when no model can be asked.'),
  contracts: texts('Folders of _contracts/ whose instructions the model is given.'),
};

export const ModelStepSchema = fields(modelStepFields, ['id', 'prompt']);

export const AgentStepSchema = fields(
  {
    ...modelStepFields,
    agent: text('The name of a file in _agents/.'),
    max_turns: Turns,
    budget_share: about(
      Type.Number({ exclusiveMinimum: 0, maximum: 1 }),
      "Its share of the run's cost and calls. Default: 0.2.",
    ),
  },
  ['id', 'agent', 'prompt'],
);

export const RenderSchema = fields(
  { ...commonStepFields, template: text('A template, or its file, such as report.md.') },
  ['id', 'template'],
);

const Pause = Type.Unsafe<string | number>({ type: ['number', 'string'] });

export const WaitSchema = fields(
  { ...commonStepFields, for: about(Pause, 'A time such as 10m, or a template that gives one.') },
  ['id', 'for'],
);

export const StopSchema = fields(
  {
    ...commonStepFields,
    message: text('A template for the reply.'),
    status: about(oneOf(['completed', 'failed']), 'How the run ends. Default: completed.'),
    fix: text('When it fails the run: what to do next, as plain text.'),
  },
  ['id'],
);

export const stepSchemas = {
  call_tool: CallToolSchema,
  execute_code: CodeSchema,
  run_script: ScriptSchema,
  ai_generate: ModelStepSchema,
  ai_analyze: ModelStepSchema,
  ai_review: ModelStepSchema,
  run_agent: AgentStepSchema,
  render: RenderSchema,
  wait: WaitSchema,
  stop: StopSchema,
};

export type Action = keyof typeof stepSchemas;

export function isAction(name: string): name is Action {
  return Object.hasOwn(stepSchemas, name);
}
