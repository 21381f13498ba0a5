import type { TSchema } from 'typebox';
import { commonStepFields, stepSchema } from '../../catalog/compile/index.js';
import { argumentSchema } from '../../catalog/json-schema/arguments.js';
import { about, Anything, fields, mapOf, text } from '../../catalog/schemas/parts.js';
import { keysOf, plain, type Schema } from '../../catalog/schemas/published/schema.js';
import { ref, when, type StepSchemas } from '../../catalog/schemas/published/steps.js';
import { mapValues } from '../../core/collections.js';
import type { ToolSpec } from '../../core/tool.js';

export const CallToolSchema = stepSchema(
  {
    tool: text('The tool\'s name. "skillrail tools" lists them.'),
    inputs: about(mapOf(Anything), "The tool's arguments."),
  },
  ['tool'],
);

const shorthandSchemas = new WeakMap<ToolSpec, TSchema>();

/** A step whose action is a tool's name may have that tool's arguments beside it. */
export function shorthandSchema(tool: ToolSpec): TSchema {
  const beside = mapValues(argumentSchema(tool).properties, () => Anything);
  const schema =
    shorthandSchemas.get(tool) ??
    fields({ ...beside, ...commonStepFields, inputs: mapOf(Anything) }, ['id']);
  shorthandSchemas.set(tool, schema);
  return schema;
}

export const editorRules: StepSchemas['editorRules'] = (tools) => {
  const examples = tools.map(({ name }) => name);
  return {
    rules: [
      when({ action: 'call_tool' }, { properties: { tool: { examples } } }),
      ...tools.flatMap(toolForms),
    ],
    definitions: Object.fromEntries(
      tools.map(({ name, description, input }) => [
        name,
        { description, properties: keysOf(input) },
      ]),
    ),
  };
};

/** A tool is called by its name as the action, or by `call_tool`. */
function toolForms({ name, input }: ToolSpec): Schema[] {
  const names = Object.keys(input.properties);
  const underInputs = {
    inputs: {
      ...plain(CallToolSchema).properties?.inputs,
      allOf: [ref(name)],
      propertyNames: { enum: names },
    },
  };
  const keys = new Set([...Object.keys(commonStepFields), 'inputs', ...names]);
  return [
    when(
      { action: name },
      { allOf: [ref(name)], properties: underInputs, propertyNames: { enum: [...keys] } },
    ),
    when({ action: 'call_tool', tool: name }, { properties: underInputs }),
  ];
}
