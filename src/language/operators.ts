import type { Json } from '../core/json.js';
import { makeRoom } from './allowance.js';
import { ValueFault } from './errors.js';
import type { Arithmetic, Comparison } from './syntax.js';
import { compare, contains, conversionFor, isEqual, kindOf } from './values.js';

const POINTER_BYTES = 8;

export const comparisons: Record<Comparison, (a: Json, b: Json) => boolean> = {
  '==': isEqual,
  '!=': (a, b) => !isEqual(a, b),
  '<': (a, b) => compare(a, b) < 0,
  '<=': (a, b) => compare(a, b) <= 0,
  '>': (a, b) => compare(a, b) > 0,
  '>=': (a, b) => compare(a, b) >= 0,
  in: (a, b) => contains(b, a),
  'not in': (a, b) => !contains(b, a),
};

const arithmetic: Record<Arithmetic, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / divisor(b),
  '//': (a, b) => Math.floor(a / divisor(b)),
  '%': (a, b) => a - b * Math.floor(a / divisor(b)),
  '**': (a, b) => a ** b,
};

export function calculate(operator: Arithmetic, a: Json, b: Json): Json {
  if (typeof a === 'number' && typeof b === 'number') return finite(arithmetic[operator](a, b));
  if (operator === '+' && typeof a === 'string' && typeof b === 'string') {
    makeRoom(a.length + b.length);
    return a + b;
  }
  if (operator === '+' && Array.isArray(a) && Array.isArray(b)) {
    makeRoom((a.length + b.length) * POINTER_BYTES);
    return a.concat(b);
  }
  throw new ValueFault(
    `Cannot use ${operator} on ${kindOf(a)} and ${kindOf(b)}`,
    conversionFor(a, b),
  );
}

/** JSON has no infinity, NaN or negative zero. */
export function finite(result: number): number {
  if (!Number.isFinite(result)) throw new ValueFault('The result is not a finite number');
  return result + 0;
}

function divisor(value: number): number {
  if (value === 0) throw new ValueFault('Division by zero', 'Guard it, as in a / b if b else 0.');
  return value;
}
