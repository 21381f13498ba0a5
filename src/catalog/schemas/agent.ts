import { Type } from 'typebox';
import { Anything, Count, either, fields, mapOf, oneOrMany, Text } from './parts.js';

/** One to ask for tools, and one to conclude. */
export const Turns = Type.Integer({ minimum: 2 });

export const AgentToolSchema = fields(
  {
    name: Text,
    with: mapOf(Anything),
    one_of: mapOf(Type.Array(Anything, { minItems: 1 })),
    model_writes: oneOrMany(Text),
  },
  ['name'],
);

const agentFields = {
  name: Text,
  description: Text,
  tools: either(Type.Array(either(AgentToolSchema, Type.String())), Type.String()),
  model: Text,
  max_turns: Turns,
  max_tokens: Count,
  contracts: oneOrMany(Text),
  output_schema: mapOf(Anything),
};

export const AgentSchema = fields({ ...agentFields, instructions: Text }, [
  'description',
  'instructions',
  'tools',
]);

/** The front matter of an agent in Markdown, whose instructions follow it. */
export const AgentHeaderSchema = fields({ ...agentFields, color: Text }, ['description', 'tools']);
