import Big from 'big.js';
import { SkillrailError } from '../core/errors.js';
import { isObject, mapItems, mapLeaves, type Json, type JsonObject } from '../core/json.js';
import { LongNumber, LOSES_CENTS, numericValue } from '../core/numbers.js';

/** Code is unlikely to produce a double with this many digits by chance, unlike 1 or 0.5. */
const DISTINCTIVE_DIGITS = 10;
const LONG_INTEGER_DIGITS = { least: 16, most: 80 };

export const ONLY_DIGITS =
  'A decimal that no float can stand for has only its "digits", as text. Compute with it in SQL or in a template, which keep every digit.';

/**
 * Carries long numbers through a code step. An integer becomes an int or a BigInt. A decimal goes
 * in as the nearest float, and gets its digits back if the same float comes out. If that float
 * would lose cents or equal another input, the code gets `{ digits }` instead, on which arithmetic
 * fails.
 */
export class CodeNumbers {
  readonly variables: JsonObject;
  /** The input number behind each double, or null if several inputs share that double. */
  readonly #byDouble = new Map<number, Json>();
  readonly #byDigits = new Map<string, LongNumber>();
  readonly #integerTexts = new Set<string>();

  constructor(variables: JsonObject) {
    mapLeaves(variables, (leaf) => this.#note(leaf));
    this.variables = mapLeaves(variables, (leaf) => this.#toCode(leaf)) as JsonObject;
  }

  get hasOnlyDigits(): boolean {
    return this.#byDigits.size > 0;
  }

  restore(result: Json): Json {
    if (typeof result === 'number') return this.#restored(result);
    if (typeof result === 'string') this.#assertNotJoined(result);
    const digits = isObject(result) && Object.keys(result).length === 1 && result.digits;
    const long = typeof digits === 'string' && this.#byDigits.get(digits);
    return long || mapItems(result, (item) => this.restore(item));
  }

  #note(leaf: Json): Json {
    if (typeof leaf === 'string' && numericValue(leaf)) this.#integerTexts.add(leaf);
    if (typeof leaf !== 'number' && !(leaf instanceof LongNumber)) return leaf;
    const known = this.#byDouble.get(Number(leaf));
    const isAlone = known === undefined || (known !== null && isSame(known, leaf));
    this.#byDouble.set(Number(leaf), isAlone ? leaf : null);
    return leaf;
  }

  #toCode(leaf: Json): Json {
    if (!(leaf instanceof LongNumber) || leaf.isInteger) return leaf;
    if (this.#restored(Number(leaf)) instanceof LongNumber) return Number(leaf);
    this.#byDigits.set(leaf.digits, leaf);
    return leaf;
  }

  #restored(double: number): Json {
    const given = this.#byDouble.get(double);
    const isStandIn =
      given instanceof LongNumber &&
      Math.abs(double) < LOSES_CENTS &&
      Big(double).c.length >= DISTINCTIVE_DIGITS;
    return isStandIn ? given : double;
  }

  /** A column's integer past 2^53 is a string, which `+` and `*` silently concatenate or repeat. */
  #assertNotJoined(text: string): void {
    if (this.#integerTexts.has(text) || !/^[-\d.]+$/.test(text)) return;
    const { least, most } = LONG_INTEGER_DIGITS;
    for (let length = least; length <= Math.min(text.length, most); length++) {
      if (![text.slice(0, length), text.slice(-length)].some((end) => this.#integerTexts.has(end)))
        continue;
      throw new SkillrailError('failed', 'The code joined digits to a long integer that is text.', {
        fix: 'To compute with it, convert it with int() or BigInt(). To join it, use a template.',
      });
    }
  }
}

function isSame(a: Json, b: number | LongNumber): boolean {
  return a === b || (a instanceof LongNumber && Big(a.digits).eq(String(b)));
}
