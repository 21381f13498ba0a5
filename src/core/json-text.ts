import { randomUUID } from 'node:crypto';
import Big from 'big.js';
import { visit } from 'jsonc-parser';
import { orderedObject, type Json } from './json.js';
import { LongNumber, toNumber } from './numbers.js';

const NUMBER_AS_KEY = /"(?:\d|\\u003\d){1,10}"\s*:/;
/** Numerals that a double may not hold. It also matches inside strings, which only costs time. */
const LONG_NUMERALS =
  /(?:^|[\s:,[])(-?(?=[\d.]{16}|[\d.]+e[+-]?\d{3})\d+(?:\.\d+)?(?:e[+-]?\d+)?)/gi;
const QUOTED_LONG_NUMERAL = /"-?\d(?:[\d.]{15}|[\d.]*e)/i;
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}([^"]+)"`, 'g');

/** As `JSON.parse`, but numbers keep their digits and keys their order. */
export function parseJson(text: string): Json {
  // The built-in parser is much faster, is exact for nearly every text, and supplies the errors.
  const value = JSON.parse(text) as Json;
  return NUMBER_AS_KEY.test(text) || hasLongNumeral(text) ? parseExactly(text) : value;
}

/** As `JSON.stringify`, but a long number is written as a number. */
export function stringifyJson(value: unknown, indent?: number): string {
  const text = JSON.stringify(value, null, indent);
  if (!QUOTED_LONG_NUMERAL.test(text)) return text;
  return JSON.stringify(value, markLongNumber, indent).replace(MARKED, '$1');
}

/**
 * A string unchanged, a small decimal in full (`0.0000001`, not `1e-7`), and anything else as JSON.
 */
export function textOrJson(value: Json): string {
  if (typeof value === 'string') return value;
  const isSmall = typeof value === 'number' && Math.abs(value) < 1e-6 && Math.abs(value) >= 1e-38;
  return isSmall ? Big(value).toFixed() : stringifyJson(value);
}

function markLongNumber(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key];
  return original instanceof LongNumber ? MARK + original.digits : value;
}

function hasLongNumeral(text: string): boolean {
  for (const [, numeral = ''] of text.matchAll(LONG_NUMERALS))
    if (toNumber(numeral) instanceof LongNumber) return true;
  return false;
}

function parseExactly(text: string): Json {
  let current: { keys: string[]; values: Json[] } = { keys: [], values: [] };
  const outer: (typeof current)[] = [];
  const open = (): void => {
    outer.push(current);
    current = { keys: [], values: [] };
  };
  const close = (value: Json): void => {
    current = outer.pop() ?? current;
    current.values.push(value);
  };
  visit(text, {
    onArrayBegin: open,
    onObjectBegin: open,
    onArrayEnd: () => close(current.values),
    onObjectEnd: () =>
      close(orderedObject(current.keys.map((key, at) => [key, current.values[at] ?? null]))),
    onObjectProperty: (key) => void current.keys.push(key),
    onLiteralValue(value: Json, start, length) {
      const isNumeral = typeof value === 'number';
      current.values.push(isNumeral ? toNumber(text.slice(start, start + length)) : value);
    },
  });
  return current.values[0] ?? null;
}
