import type { TSchema } from 'typebox';
import { mapValues } from '../../../core/collections.js';
import type { ToolSpec } from '../../../core/tool.js';
import { commonStepFields, ParallelSchema } from '../step.js';
import { asWritten } from './as-written.js';
import { plain, type Schema } from './schema.js';

/** The part of a step kind that the published schemas are made from. */
export interface StepSchemas {
  /** The actions that select the kind, each with its step's keys, from `stepSchema`. */
  actions: Record<string, TSchema>;
  /** Other files that its steps name, such as an agent's. Each is published as `<name>.json`. */
  files?: Record<string, TSchema>;
  /** What an editor should check of its steps besides their keys. */
  editorRules?(tools: readonly ToolSpec[]): {
    rules: Schema[];
    definitions: Record<string, Schema>;
  };
}

export function ref(name: string): Schema {
  return { $ref: `#/definitions/${name}` };
}

/** A step's keys depend on its action, which JSON Schema expresses with `if`. */
export function stepDefinitions(
  kinds: readonly StepSchemas[],
  tools: readonly ToolSpec[],
): Record<string, Schema> {
  const actions = kinds.flatMap((kind) => Object.entries(kind.actions));
  const names = [...actions.map(([action]) => action), ...tools.map(({ name }) => name)];
  const extras = kinds.flatMap((kind) => kind.editorRules?.(tools) ?? []);
  const common = mapValues(commonStepFields, (field) => asWritten(plain(field)));
  const parallel = asWritten(plain(ParallelSchema));
  const members = { ...parallel.properties?.parallel, items: ref('step') };
  return {
    stage: {
      type: 'object',
      if: { required: ['parallel'] },
      // oxlint-disable-next-line unicorn/no-thenable -- a keyword of JSON Schema
      then: { ...parallel, properties: { ...parallel.properties, parallel: members } },
      else: ref('step'),
    },
    step: {
      type: 'object',
      required: ['id', 'action'],
      properties: {
        ...common,
        // Examples, and no enum: the config may add tools.
        action: { ...common.action, examples: names },
      },
      allOf: [
        ...actions.map(([action, schema]) =>
          when({ action }, besideCommon(asWritten(plain(schema)))),
        ),
        ...extras.flatMap(({ rules }) => rules),
      ],
    },
    ...Object.fromEntries(extras.flatMap(({ definitions }) => Object.entries(definitions))),
  };
}

/** The common keys are described once on `step`, and only allowed here. */
function besideCommon(schema: Schema): Schema {
  return {
    ...schema,
    properties: { ...schema.properties, ...mapValues(commonStepFields, () => ({})) },
  };
}

export function when(values: Record<string, string>, then: Schema): Schema {
  const properties = mapValues(values, (value) => ({ const: value }));
  // oxlint-disable-next-line unicorn/no-thenable -- a keyword of JSON Schema
  return { if: { required: Object.keys(values), properties }, then };
}
