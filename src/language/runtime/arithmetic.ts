import Big from 'big.js';
import { isWhole, LOSES_CENTS, toNumber, type Numeric } from '../../core/numbers.js';
import { spend, WORK } from './allowance.js';
import { ValueError } from './errors.js';

export type Arithmetic = '+' | '-' | '*' | '/' | '//' | '%' | '**';

/** Bounds exact arithmetic, whose cost grows with the square of the number of digits. */
const MAX_DIGITS = 1000;
/**
 * A double with more decimals is a ratio or a measurement, so its last digits need not be exact.
 */
const MAX_EXACT_DECIMALS = 6;
const EXTRA_QUOTIENT_DIGITS = 4;

const approximate: Record<Arithmetic, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / divisor(b),
  '//': (a, b) => Math.floor(a / divisor(b)),
  '%': (a, b) => a - b * Math.floor(a / divisor(b)),
  '**': (a, b) => a ** b,
};

/** Each returns undefined when the double's result should be used. */
const exact: Record<Arithmetic, (a: Big, b: Big) => Big | undefined> = {
  '+': (a, b) => a.plus(b),
  '-': (a, b) => a.minus(b),
  '*': (a, b) => a.times(b),
  '/': quotient,
  '//': (a, b) => a.minus(remainder(a, b)).div(b),
  '%': remainder,
  '**': (a, b) =>
    b.gte(0) && b.mod(1).eq(0) && b.times(widthOf(a)).lte(MAX_DIGITS)
      ? a.pow(b.toNumber())
      : undefined,
};

export function compute(operator: Arithmetic, a: Numeric, b: Numeric): Numeric {
  const nearest = finite(approximate[operator](Number(a), Number(b)));
  const isOrdinary = typeof a === 'number' && typeof b === 'number';
  const makesRatio = operator === '/' || (operator === '**' && !isWhole(a));
  if ((isOrdinary && makesRatio) || !needsEveryDigit([a, b], nearest)) return nearest;
  const [left, right] = [toDecimal(a), toDecimal(b)];
  const widest = operator === '**' ? MAX_DIGITS : widthOf(left) + widthOf(right);
  spend(widest ** 2);
  const result = exact[operator](left, right);
  return result ? fromDecimal(result) : nearest;
}

export function sum(numbers: Numeric[]): Numeric {
  const nearest = finite(numbers.reduce<number>((total, item) => total + Number(item), 0));
  if (!needsEveryDigit(numbers, nearest)) return nearest;
  return fromDecimal(numbers.reduce<Big>((total, item) => total.plus(toDecimal(item)), Big(0)));
}

export function negate(value: Numeric): Numeric {
  if (typeof value === 'number') return 0 - value;
  return toNumber(value.digits.startsWith('-') ? value.digits.slice(1) : `-${value.digits}`);
}

/** JSON has no infinity, NaN or negative zero. */
export function finite(result: number): number {
  if (!Number.isFinite(result)) throw new ValueError('The result is not a finite number');
  return result + 0;
}

/** True for a `LongNumber`, and for amounts so large that doubles would lose a cent or a unit. */
function needsEveryDigit(operands: Numeric[], nearest: number): boolean {
  if (!operands.every((operand) => typeof operand === 'number')) return true;
  const isLarge = (value: number): boolean => Math.abs(value) >= LOSES_CENTS;
  const isAmount = (value: number): boolean =>
    Math.abs(value) <= Number.MAX_SAFE_INTEGER &&
    Number(value.toFixed(MAX_EXACT_DECIMALS)) === value;
  return (isLarge(nearest) || operands.some(isLarge)) && operands.every(isAmount);
}

function toDecimal(value: Numeric): Big {
  const decimal = Big(String(value));
  const width = widthOf(decimal);
  if (width > MAX_DIGITS) throw new ValueError('The number has too many digits to compute with');
  spend(WORK.iteration + width);
  return decimal;
}

function fromDecimal(decimal: Big): Numeric {
  return decimal.eq(0) ? 0 : toNumber(decimal.toFixed());
}

/** The number of digits in plain notation, including zeros. */
function widthOf({ c: digits, e: exponent }: Big): number {
  return exponent < 0 ? digits.length - exponent : Math.max(digits.length, exponent + 1);
}

/** A quotient may never end, so it is cut a few digits beyond its operands' combined width. */
function quotient(a: Big, b: Big): Big {
  const Precise = Big();
  Precise.DP = widthOf(a) + widthOf(b) + EXTRA_QUOTIENT_DIGITS - (a.e - b.e);
  return Precise(a).div(b);
}

/** The result has the divisor's sign, as in Python. */
function remainder(a: Big, b: Big): Big {
  const rest = a.mod(b);
  return rest.eq(0) || rest.s === b.s ? rest : rest.plus(b);
}

function divisor(value: number): number {
  if (value === 0) throw new ValueError('Division by zero', 'Guard it, as in a / b if b else 0.');
  return value;
}
