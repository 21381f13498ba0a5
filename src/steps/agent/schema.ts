import { Type } from 'typebox';
import { stepSchema } from '../../catalog/compile/index.js';
import {
  about,
  Anything,
  Count,
  either,
  fields,
  mapOf,
  text,
  texts,
} from '../../catalog/schemas/parts.js';
import { modelStepFields } from '../model/schema.js';

/** An agent needs at least one turn to ask for tools, and one to conclude. */
const Turns = Type.Integer({
  minimum: 2,
  description: 'The most turns, the concluding one included. Default: 8.',
});

export const AgentToolSchema = fields(
  {
    name: text('A tool that only reads.'),
    with: about(mapOf(Anything), 'Pinned arguments. The model neither sees nor gives them.'),
    one_of: about(
      mapOf(Type.Array(Anything, { minItems: 1 })),
      'For each argument, the values that the model must pick from.',
    ),
    model_writes: texts('The query or pattern arguments that the model may write freely.'),
  },
  ['name'],
);

const agentFields = {
  name: text('A label. Steps name an agent by its file.'),
  description: text('What it investigates.'),
  tools: about(
    either(Type.Array(either(AgentToolSchema, Type.String())), Type.String()),
    'The reads that it may make, if the skill allows them too.',
  ),
  model: text('A key of "models" in the config.'),
  max_turns: Turns,
  max_tokens: about(Count, 'The longest answer in one turn. Default: 2,048.'),
  contracts: texts('Folders of _contracts/ whose instructions it is given.'),
  output_schema: about(mapOf(Anything), 'A JSON Schema that its conclusion must fit.'),
};

export const AgentSchema = fields(
  { ...agentFields, instructions: text('How it is to go about its work.') },
  ['description', 'instructions', 'tools'],
);

/** The front matter of an agent in Markdown, whose instructions follow it. */
export const AgentHeaderSchema = fields({ ...agentFields, color: text('Ignored.') }, [
  'description',
  'tools',
]);

export const AgentStepSchema = stepSchema(
  {
    ...modelStepFields,
    agent: text('The name of a file in _agents/.'),
    max_turns: Turns,
    budget_share: about(
      Type.Number({ exclusiveMinimum: 0, maximum: 1 }),
      "Its share of the run's cost and calls. Default: 0.2.",
    ),
  },
  ['agent', 'prompt'],
);
