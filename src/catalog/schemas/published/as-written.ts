import { mapValues } from '../../../core/collections.js';
import type { Schema } from './schema.js';

const NUMBER = String.raw`-?\d+(\.\d+)?`;
const SWITCH = 'true|false|[Yy]es|[Nn]o|[Oo]n|[Oo]ff';
const DURATION = String.raw`[\d. ]+|([\d. ]+([mM][sS]|[dhmsDHMS]))+`;

export const VARIABLE = String.raw`.*\$\{\w+\}.*`;

/**
 * Widens a schema to the texts that the loader converts, such as `yes`, `"12"` and `90s`, since
 * an editor converts nothing. `anywhere` lists the patterns that any value may match.
 */
export function asWritten(schema: Schema, anywhere: string[] = []): Schema {
  const { format, properties, items, additionalProperties: others, ...own } = schema;
  const within = (part: Schema): Schema => asWritten(part, anywhere);
  const whole: Schema = {
    ...own,
    properties: properties && mapValues(properties, within),
    items: items && within(items),
    additionalProperties: typeof others === 'object' ? within(others) : others,
  };
  const matching = (forms: string[]): string => `^(${[...forms, ...anywhere].join('|')})$`;

  if (schema.enum && anywhere.length > 0) {
    return { ...whole, enum: undefined, anyOf: [{ enum: schema.enum }, { pattern: matching([]) }] };
  }
  if (format === 'duration') return { ...whole, minimum: 0, pattern: matching([DURATION]) };
  const types = [schema.type ?? []].flat();
  const forms = [
    ...(types.includes('boolean') ? [SWITCH] : []),
    ...(types.includes('number') || types.includes('integer') ? [NUMBER] : []),
  ];
  if (forms.length === 0 || types.includes('string')) return whole;
  return { ...whole, type: [...types, 'string'], pattern: matching(forms) };
}
