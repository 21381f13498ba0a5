import { Type } from 'typebox';
import { stepSchema } from '../../catalog/compile/index.js';
import {
  about,
  Anything,
  Count,
  fields,
  flag,
  mapOf,
  text,
  Text,
  texts,
} from '../../catalog/schemas/parts.js';

export const ContextSchema = fields({
  include: texts('References, steps.<id>.* or files.'),
  exclude: texts('Entries to leave out again.'),
  max_tokens: about(Count, 'The context is truncated to this size, with a note.'),
});

export const VerifySchema = fields({
  numbers: flag(
    'True refuses a figure that is not traced, and false turns tracing off. Unset, it is marked.',
  ),
  sections: about(Type.Array(Text), 'Headings that the answer must have.'),
  max_length: about(Count, "The answer's greatest length, in characters."),
});

export const modelStepFields = {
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

export const ModelStepSchema = stepSchema(modelStepFields, ['prompt']);
