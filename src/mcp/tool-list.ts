import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import type { Input, InputType, Skill } from '../catalog/skill.js';

/** Cannot clash with a skill, whose name has no underscore. */
export const GET_RUN = 'get_run';

export const getRunTool: Tool = {
  name: GET_RUN,
  description:
    'Gives the state of a run that one of these tools started, and its reply once it has completed.',
  inputSchema: {
    type: 'object',
    properties: { run_id: { type: 'string' } },
    required: ['run_id'],
    additionalProperties: false,
  },
  annotations: { readOnlyHint: true },
};

const jsonTypes: Record<InputType, object> = {
  string: { type: 'string' },
  text: { type: 'string' },
  integer: { type: 'integer' },
  number: { type: 'number' },
  boolean: { type: 'boolean' },
  date: { type: 'string', format: 'date' },
  user: { type: 'string' },
  channel: { type: 'string' },
  list: { type: 'array' },
};

const spellings: Partial<Record<InputType, string>> = {
  user: 'A Slack user id, or an email.',
  channel: 'A Slack channel, such as #general.',
};

const boundKeywords: Partial<Record<InputType, [min: string, max: string]>> = {
  string: ['minLength', 'maxLength'],
  text: ['minLength', 'maxLength'],
  integer: ['minimum', 'maximum'],
  number: ['minimum', 'maximum'],
  list: ['minItems', 'maxItems'],
};

/** The schema only guides the agent. The service validates the inputs. */
export function toTool({ name, description, inputs, writes }: Skill): Tool {
  return {
    name,
    description,
    inputSchema: {
      type: 'object',
      properties: Object.fromEntries(inputs.map((input) => [input.name, schemaOf(input)])),
      required: inputs
        .filter((input) => input.required && input.default === undefined)
        .map((input) => input.name),
      additionalProperties: false,
    },
    // No `readOnlyHint`: a skill without writes may still post in Slack and spend money.
    annotations: { destructiveHint: writes },
  };
}

function schemaOf(input: Input): object {
  const { type, options, allowOther, min, max } = input;
  const values = options?.map(({ value }) => value);
  const choices = values && { [allowOther ? 'examples' : 'enum']: values };
  const [least, most] = boundKeywords[type] ?? [];
  return {
    ...jsonTypes[type],
    ...(type === 'list' ? { items: { type: itemTypes(values), ...choices } } : choices),
    ...(least && min !== undefined && { [least]: min }),
    ...(most && max !== undefined && { [most]: max }),
    title: input.label,
    description: describe(input),
    default: input.default,
  };
}

function itemTypes(values: unknown[] = ['']): string | string[] {
  const types = [...new Set(values.map((value) => typeof value))];
  return types.length > 1 ? types : (types[0] ?? 'string');
}

/** Describes what JSON Schema cannot express: RE2 patterns, date bounds and option labels. */
function describe({ type, description, pattern, min, max, options }: Input): string | undefined {
  const named = options?.filter(({ label, value }) => label !== String(value)) ?? [];
  const sentences = [
    description,
    spellings[type],
    ...named.map(({ label, value }) => `${String(value)} is "${label}".`),
    pattern && `The whole value must match ${pattern}`,
    type === 'date' && min && `From ${min}.`,
    type === 'date' && max && `Up to ${max}.`,
  ];
  return sentences.filter(Boolean).join('\n') || undefined;
}
