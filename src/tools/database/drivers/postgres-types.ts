import pg from 'pg';
import { isObject, type Json } from '../../../core/json.js';
import { isNumber } from '../../../core/numbers.js';
import { is, tokenize } from '../analysis/tokens.js';
import type { Statement } from './driver.js';

/** Lets the server infer the type from context, as it does for a quoted literal. */
export const INFERRED = 0;
const { BOOL, INT4, INT8, NUMERIC, TEXT, JSONB } = pg.types.builtins;
const TEXT_ARRAY = 1009;
/** Array types by element type, narrowest first. */
const NUMBER_ARRAYS = new Map<number, number>([
  [INT4, 1007],
  [INT8, 1016],
  [NUMERIC, 1231],
]);
const BOOL_ARRAY = 1000;

/** Parameters that switch to their second type together, such as the items of one list. */
export interface ParameterGroup {
  /** The offset of the first parameter in the SQL. */
  start: number;
  indexes: number[];
}

export interface TypeChoices {
  /** For each parameter: the type that it would have as a literal, and the one to try next. */
  choices: [first: number, second: number][];
  groups: ParameterGroup[];
}

export function typeChoices({ text, parameters, isStored }: Statement): TypeChoices {
  const choices: TypeChoices['choices'] = parameters.map(() => [INFERRED, INFERRED]);
  const groups = new Map<string, ParameterGroup>();
  const seen = new Set<number>();
  const opened: number[] = [];
  const tokens = tokenize(text, 'postgres');
  for (const [at, token] of tokens.entries()) {
    if (is(token, '(') || is(token, '[')) opened.push(at);
    if (is(token, ')') || is(token, ']')) opened.pop();
    if (token.kind !== 'number' || !token.text.startsWith('$')) continue;
    const index = Number(token.text.slice(1)) - 1;
    if (seen.has(index) || isStored?.[index]) continue;
    seen.add(index);

    const isBetween = (before: string, after: string): boolean =>
      before.split('').some((mark) => is(tokens[at - 1], mark)) &&
      after.split('').some((mark) => is(tokens[at + 1], mark));
    const choice = choicesFor(parameters[index] ?? null, isBetween('(', ')'));
    choices[index] = choice;
    const isItem = opened.length > 0 && isBetween('([,', ',])');
    const key = `${isItem ? opened.at(-1) : at} ${choice[0] === INFERRED}`;
    const group = groups.get(key) ?? { start: token.start, indexes: [] };
    groups.set(key, group);
    group.indexes.push(index);
  }
  return { choices, groups: [...groups.values()] };
}

/** `isEnclosed` means alone in parentheses, as in `ANY($1)`. Elsewhere an array may mean JSON. */
function choicesFor(value: Json, isEnclosed: boolean): [number, number] {
  if (isObject(value)) return [INFERRED, JSONB];
  if (!Array.isArray(value)) {
    const type = literalType(value);
    return type === TEXT ? [INFERRED, TEXT] : [type, INFERRED];
  }
  const type = arrayType(value);
  const isTypedFirst = isEnclosed && (type !== TEXT_ARRAY || value.length === 0);
  return isTypedFirst ? [type, INFERRED] : [INFERRED, type];
}

function literalType(value: Json): number {
  if (typeof value === 'boolean') return BOOL;
  if (!isNumber(value)) return TEXT;
  if (!/^-?\d+$/.test(String(value))) return NUMERIC;
  const integer = BigInt(String(value));
  if (BigInt.asIntN(32, integer) === integer) return INT4;
  return BigInt.asIntN(64, integer) === integer ? INT8 : NUMERIC;
}

function arrayType(items: Json[]): number {
  const types = new Set(items.filter((item) => item !== null).map(literalType));
  if (types.size === 1 && types.has(BOOL)) return BOOL_ARRAY;
  if (types.has(TEXT) || types.has(BOOL)) return TEXT_ARRAY;
  return [...NUMBER_ARRAYS].findLast(([type]) => types.has(type))?.[1] ?? TEXT_ARRAY;
}
