import type { Json } from '../../core/json.js';
import { numericValue } from '../../core/numbers.js';
import { reserveBytes } from './allowance.js';
import { compute, type Arithmetic } from './arithmetic.js';
import { ValueError } from './errors.js';
import { compare, contains, conversionFor, isEqual, kindOf } from './values.js';

export type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'not in';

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

export function calculate(operator: Arithmetic, a: Json, b: Json): Json {
  const [left, right] = [numericValue(a), numericValue(b)];
  if (left !== undefined && right !== undefined) {
    if (operator !== '+' || typeof a !== 'string' || typeof b !== 'string')
      return compute(operator, left, right);
    throw new ValueError(
      'Cannot tell whether + adds or joins two long integers that are text',
      'To add them, write (a | number) + b. To join them, write [a, b] | join("").',
    );
  }
  if (operator === '+' && typeof a === 'string' && typeof b === 'string') {
    reserveBytes(a.length + b.length);
    return a + b;
  }
  if (operator === '+' && Array.isArray(a) && Array.isArray(b)) {
    reserveBytes((a.length + b.length) * POINTER_BYTES);
    return a.concat(b);
  }
  throw new ValueError(
    `Cannot use ${operator} on ${kindOf(a)} and ${kindOf(b)}`,
    conversionFor(a, b),
  );
}
