import { Type } from 'typebox';
import { Turns } from './agent.js';
import {
  Anything,
  Count,
  Duration,
  either,
  fields,
  mapOf,
  oneOf,
  oneOrMany,
  Text,
} from './parts.js';
import { OutputsSchema } from './skill.js';

export const commonStepFields = {
  id: Text,
  description: Text,
  action: Text,
  outputs: OutputsSchema,
  if: Text,
  for_each: either(Type.String(), Type.Array(Anything)),
  timeout: Duration,
  retry: fields({ attempts: Count, delay: Duration }, ['attempts']),
  on_error: oneOf(['continue', 'fail']),
  approval: fields({ approver_role: Text, quorum: Count, expires_in: Duration, summary: Text }),
  review: either(
    Type.Boolean(),
    fields({ role: Text, rounds: Type.Integer({ minimum: 0, maximum: 20 }), expires_in: Duration }),
  ),
};

export const CommonStepSchema = fields(commonStepFields, ['id', 'action']);

export const ParallelSchema = fields(
  { id: Text, description: Text, if: Text, parallel: Type.Array(mapOf(Anything), { minItems: 1 }) },
  ['parallel'],
);

export const CallToolSchema = fields({ ...commonStepFields, tool: Text, inputs: mapOf(Anything) }, [
  'id',
  'tool',
]);

export const CodeSchema = fields(
  { ...commonStepFields, code: Text, language: oneOf(['python', 'javascript']) },
  ['id', 'code'],
);

export const ScriptSchema = fields(
  {
    ...commonStepFields,
    script: Text,
    args: Type.Array(Text),
    env: either(Type.Array(Text), mapOf(Text)),
    effect: oneOf(['read', 'write']),
    exit_codes: mapOf(Text),
  },
  ['id', 'script'],
);

export const ContextSchema = fields({
  include: oneOrMany(Text),
  exclude: oneOrMany(Text),
  max_tokens: Count,
});

export const VerifySchema = fields({
  numbers: Type.Boolean(),
  sections: Type.Array(Text),
  max_length: Count,
});

const modelStepFields = {
  ...commonStepFields,
  prompt: Text,
  context: ContextSchema,
  model: Text,
  max_tokens: Count,
  temperature: Type.Number({ minimum: 0, maximum: 2 }),
  output_schema: mapOf(Anything),
  verify: VerifySchema,
  fallback: Text,
  contracts: oneOrMany(Text),
};

export const ModelStepSchema = fields(modelStepFields, ['id', 'prompt']);

export const AgentStepSchema = fields(
  {
    ...modelStepFields,
    agent: Text,
    max_turns: Turns,
    budget_share: Type.Number({ exclusiveMinimum: 0, maximum: 1 }),
  },
  ['id', 'agent', 'prompt'],
);

export const RenderSchema = fields({ ...commonStepFields, template: Text }, ['id', 'template']);
export const WaitSchema = fields({ ...commonStepFields, for: Duration }, ['id', 'for']);
export const StopSchema = fields(
  { ...commonStepFields, message: Text, status: oneOf(['completed', 'failed']) },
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
