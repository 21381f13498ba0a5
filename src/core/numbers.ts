import Big from 'big.js';

/**
 * A number with more digits than a double holds. It extends Number, so that code unaware of it,
 * such as a tool module, computes with the nearest double and still prints every digit.
 */
export class LongNumber extends Number {
  /** The number in JSON syntax. */
  readonly digits: string;

  constructor(digits: string) {
    super(digits);
    this.digits = digits;
  }

  /** Whether it is written with no point and no exponent. */
  get isInteger(): boolean {
    return /^-?\d+$/.test(this.digits);
  }

  override toString(): string {
    return this.digits;
  }

  /**
   * A string, because most JSON readers would round a number. `stringifyJson` writes it unquoted.
   */
  toJSON(): string {
    return this.digits;
  }
}

export type Numeric = number | LongNumber;

/** From here up, a double no longer holds every cent. */
export const LOSES_CENTS = 1e13;

/** A double holds any numeral of this many digits. */
const SAFE_DIGITS = 15;
const LONG_INTEGER = /^-?[1-9]\d{15,}$/;

export function isNumber(value: unknown): value is Numeric {
  return typeof value === 'number' || value instanceof LongNumber;
}

/** Parses a decimal numeral: to a plain number if a double holds it, or else to a `LongNumber`. */
export function toNumber(numeral: string): Numeric {
  const nearest = Number(numeral);
  const hasExponent = /e/i.test(numeral);
  // Past 2^53 a double holds only some integers, so all of them are long, for consistency.
  const isInRange = Math.abs(nearest) <= (hasExponent ? Number.MAX_VALUE : Number.MAX_SAFE_INTEGER);
  const isShort = numeral.length <= SAFE_DIGITS && !hasExponent;
  if (isShort || (isInRange && String(nearest) === numeral)) return nearest;
  const digits = numeral
    .replace(/^\+|\.(?!\d)/g, '')
    .replace(/^(-?)0*(?=\d)/, '$1')
    .replace(/^(-?)\./, '$10.');
  return isInRange && Big(digits).eq(nearest) ? nearest : new LongNumber(digits);
}

/** Accepts a number, or an integer past 2^53 that a database column gave as text. */
export function numericValue(value: unknown): Numeric | undefined {
  if (isNumber(value)) return value;
  const isLong = typeof value === 'string' && LONG_INTEGER.test(value);
  return isLong && !Number.isSafeInteger(Number(value)) ? new LongNumber(value) : undefined;
}

export function isWhole(value: Numeric): boolean {
  if (typeof value === 'number') return Number.isInteger(value);
  const { c: digits, e: exponent } = Big(value.digits);
  return digits.length <= exponent + 1;
}

/** Negative when `a` is the smaller. */
export function compareNumbers(a: Numeric, b: Numeric): number {
  return typeof a === 'number' && typeof b === 'number' ? a - b : Big(String(a)).cmp(String(b));
}
