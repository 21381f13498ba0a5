import { isObject, type Json } from '../../core/json.js';
import { LongNumber } from '../../core/numbers.js';
import { typeOf } from './types.js';

type Schema = Record<string, unknown>;

const ANNOTATIONS = new Set(['title', 'description', 'default', 'examples', 'format', 'writeOnly']);

/**
 * True only if Ajv would accept the value. False means "ask Ajv", as for any keyword not read here.
 * Ajv takes milliseconds to compile a schema, and most schemas check one valid file at start.
 */
export function surelyFits(schema: unknown, value: Json): boolean {
  if (value instanceof LongNumber) return false;
  if (typeof schema !== 'object' || schema === null) return schema === true;
  return Object.keys(schema).every(
    (keyword) => ANNOTATIONS.has(keyword) || meets(schema as Schema, keyword, value),
  );
}

function meets(schema: Schema, keyword: string, value: Json): boolean {
  const rule = schema[keyword];
  switch (keyword) {
    case 'type':
      return [rule].flat().some((type) => hasType(value, type));
    case 'const':
      return value === rule;
    case 'enum':
      return (rule as Json[]).includes(value);
    case 'anyOf':
      return (rule as unknown[]).some((branch) => surelyFits(branch, value));
    case 'minimum':
      return typeof value !== 'number' || value >= (rule as number);
    case 'exclusiveMinimum':
      return typeof value !== 'number' || value > (rule as number);
    case 'maximum':
      return typeof value !== 'number' || value <= (rule as number);
    case 'minLength':
      return typeof value !== 'string' || Array.from(value).length >= (rule as number);
    case 'maxLength':
      return typeof value !== 'string' || value.length <= (rule as number);
    case 'pattern':
      return typeof value !== 'string' || new RegExp(rule as string, 'u').test(value);
    case 'minItems':
      return !Array.isArray(value) || value.length >= (rule as number);
    case 'maxItems':
      return !Array.isArray(value) || value.length <= (rule as number);
    case 'items':
      if (!Array.isArray(value)) return true;
      return !Array.isArray(rule) && value.every((item) => surelyFits(rule, item));
    case 'required':
      return !isObject(value) || (rule as string[]).every((key) => has(value, key));
    case 'properties':
      return everyField(
        value,
        (key, field) => !has(rule, key) || surelyFits((rule as Schema)[key], field),
      );
    case 'patternProperties':
      return everyField(value, (_, field) =>
        Object.values(rule as Schema).every((each) => surelyFits(each, field)),
      );
    case 'additionalProperties':
      return everyField(
        value,
        (key, field) => has(schema.properties ?? {}, key) || surelyFits(rule, field),
      );
    default:
      return false;
  }
}

function hasType(value: Json, type: unknown): boolean {
  if (typeof value !== 'number') return typeOf(value) === type;
  return type === 'integer' ? Number.isInteger(value) : type === 'number' && Number.isFinite(value);
}

function has(object: unknown, key: string): boolean {
  return Object.hasOwn(object as Schema, key) && (object as Schema)[key] !== undefined;
}

function everyField(value: Json, test: (key: string, field: Json) => boolean): boolean {
  return !isObject(value) || Object.entries(value).every(([key, field]) => test(key, field));
}
