import { isObject, type Json, type JsonObject } from '../../core/json.js';
import { textOrJson } from '../../core/json-text.js';
import { compareNumbers, isNumber, numericValue } from '../../core/numbers.js';
import { startOf } from '../../core/text.js';
import { count, didYouMean } from '../../core/wording.js';
import { reserveForJson, spend, WORK } from './allowance.js';
import { MissingValue, quote, ValueError } from './errors.js';

/** The names that an expression can read. */
export type Scope = JsonObject;

export const USE_DEFAULT = 'If it may be absent, add | default(...).';

/** Messages name a value's kind and leave out the value, which may be confidential. */
export function kindOf(value: Json): string {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'a list';
  if (isNumber(value)) return 'a number';
  if (typeof value === 'object') return 'an object';
  return typeof value === 'string' ? 'text' : `a ${typeof value}`;
}

export function isTruthy(value: Json): boolean {
  if (Array.isArray(value)) return value.length > 0;
  return isObject(value) ? keysOf(value).length > 0 : Boolean(value);
}

export function keysOf(object: JsonObject): string[] {
  const keys = Object.keys(object);
  spend(keys.length * WORK.item);
  return keys;
}

export function charactersOf(text: string): string[] {
  spend(text.length * WORK.item);
  return Array.from(text);
}

/** `didYouMean`, charged as work, since its cost grows with the square of a name's length. */
export function suggest(typed: string, known: string[]): string | undefined {
  spend(typed.length ** 2 * known.length * WORK.item);
  return didYouMean(typed, known);
}

/** A value as a template prints it. */
export function toText(value: Json): string {
  if (value === null) return '';
  if (typeof value === 'string') return value;
  reserveForJson(value);
  return textOrJson(value);
}

export function own(object: JsonObject, key: string): Json | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

export function isEqual(a: Json | undefined, b: Json | undefined): boolean {
  spend(comparisonWork(a));
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => isEqual(item, b[index]));
  }
  if (!isObject(a) || !isObject(b)) return a === b || numericOrder(a, b) === 0;
  const keys = keysOf(a);
  return keys.length === keysOf(b).length && keys.every((key) => isEqual(a[key], own(b, key)));
}

/** The work of one comparison. Strings are compared many characters at a time. */
function comparisonWork(value: Json | undefined): number {
  return WORK.item + (typeof value === 'string' ? value.length >> 4 : 0);
}

/** Negative when `a` comes first. Only two numbers or two texts have an order. */
export function compare(a: Json, b: Json): number {
  spend(comparisonWork(a));
  const order = numericOrder(a, b);
  if (order !== undefined) return order;
  if (typeof a === 'string' && typeof b === 'string') return a < b ? -1 : Number(a > b);
  throw new ValueError(`Cannot order ${kindOf(a)} and ${kindOf(b)}`, conversionFor(a, b));
}

/** Undefined unless both are numbers. */
function numericOrder(a: Json | undefined, b: Json | undefined): number | undefined {
  const [left, right] = [numericValue(a), numericValue(b)];
  if (left === undefined || right === undefined) return undefined;
  if (typeof left !== 'number' || typeof right !== 'number')
    spend(WORK.iteration + String(left).length + String(right).length);
  return compareNumbers(left, right);
}

export function conversionFor(...operands: Json[]): string {
  if (operands.includes(null)) return 'Give the null a value first, as in (x | default(0)).';
  if (operands.some(Array.isArray)) return 'To use the size of a list, write (x | length).';
  return 'Convert one side first, as in (x | number) or (x | string).';
}

function foldCase(text: string): string {
  spend(WORK.item + text.length);
  // Ends in upper case because lower case depends on position: Greek has a separate final sigma.
  return text.normalize().toLowerCase().toUpperCase();
}

export function contains(whole: Json, part: Json): boolean {
  if (typeof whole === 'string' && typeof part === 'string') {
    return foldCase(whole).includes(foldCase(part));
  }
  const items = isObject(whole) ? keysOf(whole) : whole;
  if (!Array.isArray(items)) {
    throw new ValueError(
      `Cannot look for ${kindOf(part)} in ${kindOf(whole)}`,
      'Use "in" with a list, an object, or text on both sides.',
    );
  }
  if (typeof part !== 'string' || numericValue(part))
    return items.some((item) => isEqual(item, part));
  spend(items.length);
  const folded = foldCase(part);
  return items.some((item) => typeof item === 'string' && foldCase(item) === folded);
}

/** An object's own field, or an item of a list or text, counted from the end when negative. */
export function member(holder: Json, key: Json): Json {
  const name = (): string => quote(startOf(toText(key), 1000), 40);
  if (holder === null) throw new MissingValue(`Cannot read ${name()} of null`, USE_DEFAULT);
  if (isObject(holder) && (typeof key === 'string' || isNumber(key))) {
    const value = own(holder, String(key));
    if (value !== undefined) return value;
    const fix = suggest(String(key), keysOf(holder)) ?? USE_DEFAULT;
    throw new MissingValue(`There is no field ${name()}`, fix);
  }
  const items = typeof holder === 'string' ? charactersOf(holder) : holder;
  if (Array.isArray(items) && typeof key === 'number' && Number.isInteger(key)) {
    const item = items.at(key);
    if (item !== undefined) return item;
    throw new MissingValue(
      `There is no item ${key} among ${count(items.length, 'item')}`,
      USE_DEFAULT,
    );
  }
  throw new ValueError(`Cannot read ${name()} of ${kindOf(holder)}`, howToRead(holder, key));
}

function howToRead(holder: Json, key: Json): string | undefined {
  if (key === 'length') return 'Write | length.';
  if (!Array.isArray(holder)) return undefined;
  return 'Take one item first, as in rows[0].name, or every item\'s field with | map("name").';
}
