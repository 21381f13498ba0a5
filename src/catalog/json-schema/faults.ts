import { isDeepStrictEqual } from 'node:util';
import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import { mapLeaves, type Json, type JsonObject } from '../../core/json.js';
import { LongNumber } from '../../core/numbers.js';
import { count, didYouMean, listOf } from '../../core/wording.js';
import { surelyFits } from './quick-check.js';
import { admits, branchesOf, choicesOf, typeOf, typesOf, type JsonSchema } from './types.js';

/** One way in which a value misses a schema. It never quotes the value. */
export interface Fault {
  /** `combination` is a value of a permitted type that fits none of the alternatives. */
  kind: 'missing' | 'unknown' | 'type' | 'combination' | 'value';
  /** For a missing or unknown key, the path ends in that key and `schema` is its map's. */
  path: string[];
  schema: JsonSchema;
  /** The rest of a sentence that starts with the value's name. */
  problem: string;
}

const ajv = new Ajv({
  allErrors: true,
  verbose: true,
  strict: false,
  strictNumbers: true,
  ownProperties: true,
  validateFormats: false,
  addUsedSchema: false,
  // Most schemas check one file at start, which takes less time than optimising them would.
  code: { optimize: false },
});
const MOST_CACHED = 1000;
const validators = new WeakMap<JsonSchema, ValidateFunction>();
/** By the schema's text: every run compiles its skill again, and so makes equal schemas anew. */
const validatorsByText = new Map<string, ValidateFunction>();

/** Throws when the schema is not one. */
export function validatorFor(schema: JsonSchema): ValidateFunction {
  const validate = validators.get(schema) ?? compileOnce(schema);
  validators.set(schema, validate);
  return validate;
}

function compileOnce(schema: JsonSchema): ValidateFunction {
  const text = JSON.stringify(schema);
  const cached = validatorsByText.get(text);
  // Unequal schemas can have one text, since JSON writes an infinite number as null.
  if (cached && isDeepStrictEqual(cached.schema, schema)) return cached;
  try {
    const validate = ajv.compile(schema);
    if (validatorsByText.size >= MOST_CACHED) validatorsByText.clear();
    validatorsByText.set(text, validate);
    return validate;
  } finally {
    // Ajv would otherwise keep every schema of every skill that was ever loaded.
    ajv.removeSchema(schema);
  }
}

export function findFaults(schema: JsonSchema, value: Json): Fault[] {
  // Ajv would treat a `LongNumber` as an object.
  const plain = mapLeaves(value, (leaf) => (leaf instanceof LongNumber ? Number(leaf) : leaf));
  if (surelyFits(schema, plain)) return [];
  const validate = validatorFor(schema);
  if (validate(plain)) return [];
  const errors = validate.errors ?? [];
  const alternatives = new Set(errors.filter(isAlternatives).map((error) => error.schemaPath));
  const isBranch = ({ schemaPath }: ErrorObject): boolean =>
    [...alternatives].some((path) => schemaPath.startsWith(`${path}/`));
  const faults = errors.filter((error) => !isBranch(error)).flatMap(toFaults);
  // A value of the wrong type also fails its enum, so each path keeps one fault.
  return [...new Map(faults.map((fault) => [JSON.stringify(fault.path), fault])).values()];
}

/** What is wrong with a value, a sentence each. */
export function schemaProblems(schema: JsonObject, value: Json): string[] {
  return findFaults(schema, value).map(describeFault);
}

export function describeFault({ path, problem }: Fault): string {
  return `${path.length > 0 ? `"${path.join('.')}"` : 'The value'} ${problem}`;
}

function isAlternatives({ keyword }: ErrorObject): boolean {
  return keyword === 'anyOf' || keyword === 'oneOf';
}

function toFaults(error: ErrorObject): Fault[] {
  const schema = (error.parentSchema ?? {}) as JsonSchema;
  const params = error.params as Record<string, unknown>;
  const value = error.data as Json;
  const path = error.instancePath
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));

  if (error.keyword === 'required') {
    const key = String(params.missingProperty);
    return [{ kind: 'missing', path: [...path, key], schema, problem: 'is required.' }];
  }
  if (error.keyword === 'additionalProperties') {
    const key = String(params.additionalProperty);
    const hint = didYouMean(key, Object.keys(schema.properties ?? {})) ?? '';
    const problem = `is not expected. ${hint}`.trim();
    return [{ kind: 'unknown', path: [...path, key], schema, problem }];
  }
  const choices = choicesOf(schema);
  const hasType = admits(schema, value);
  if (choices) {
    const names = choices.map((choice) => JSON.stringify(choice).replace(/^"(.*)"$/, '$1'));
    const hint = typeof value === 'string' ? didYouMean(value, names) : undefined;
    const problem = `must be ${listOf(names, 'or')}. ${hint ?? ''}`.trim();
    return [{ kind: hasType ? 'value' : 'type', path, schema, problem }];
  }
  if (!hasType) {
    const wanted = listOf(typeWords(typesOf(schema) ?? []), 'or');
    const isFraction = typeof value === 'number' && typesOf(schema)?.includes('integer');
    const given = isFraction ? value : typeWords([typeOf(value)]).join('');
    const found = value === null ? 'but is empty' : `not ${given}`;
    return [{ kind: 'type', path, schema, problem: `must be ${wanted}, ${found}.` }];
  }
  if (!isAlternatives(error)) return [{ kind: 'value', path, schema, problem: boundOf(error) }];

  const [branch, ...others] = branchesOf(schema).filter((option) => admits(option, value));
  if (branch && others.length === 0 && !JSON.stringify(branch).includes('"$ref"')) {
    return findFaults(branch, value).map((fault) => ({ ...fault, path: [...path, ...fault.path] }));
  }
  return [{ kind: 'combination', path, schema, problem: 'fits none of its permitted forms.' }];
}

function boundOf({ keyword, params, message }: ErrorObject): string {
  const limit = Number((params as { limit?: number }).limit);
  const wordings: Record<string, string> = {
    minimum: `must be at least ${limit}`,
    maximum: `must be at most ${limit}`,
    exclusiveMinimum: `must be more than ${limit}`,
    exclusiveMaximum: `must be less than ${limit}`,
    minItems: `must have at least ${count(limit, 'item')}`,
    maxItems: `must have at most ${count(limit, 'item')}`,
    minLength: `must have at least ${count(limit, 'character')}`,
    maxLength: `must have at most ${count(limit, 'character')}`,
  };
  return `${wordings[keyword] ?? message}.`;
}

const wordForType: Record<string, string> = {
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a map of keys and values',
  null: 'empty',
};

function typeWords(types: string[]): string[] {
  // Where any scalar will do, it is read as text.
  const isText = types.includes('string') && types.includes('boolean');
  const named = types.filter((type) => !isText || (type !== 'number' && type !== 'boolean'));
  return [...new Set(named)].map((type) => wordForType[type] ?? type);
}
