import { isObject, type Json } from '../../core/json.js';
import { LongNumber } from '../../core/numbers.js';

/** The limits of one evaluation. */
export interface Allowance {
  /** One unit is about the cost of copying one character. */
  work: number;
  resultBytes: number;
  /** The limit on any one intermediate value. */
  valueBytes: number;
}

/** The evaluation ran out of work. It may succeed with a larger allowance. */
export class OutOfWork extends Error {}

/** The result, or an intermediate value, is over its size limit. */
export class TooLarge extends Error {}

/** The cost of slower operations, in units of work. */
export const WORK = {
  item: 4,
  scanning: 20,
  iteration: 100,
  error: 200,
  intl: 1500,
  compiling: 3000,
};

// Evaluation is synchronous, so this variable saves passing the allowance to every function.
let remaining: Allowance = { work: Infinity, resultBytes: Infinity, valueBytes: Infinity };

/** Runs `evaluate`, and subtracts its work from `allowance`. */
export function withAllowance<T>(allowance: Allowance, evaluate: () => T): T {
  const outer = remaining;
  remaining = allowance;
  try {
    return evaluate();
  } finally {
    remaining = outer;
  }
}

export function spend(work: number): void {
  remaining.work -= work;
  if (remaining.work < 0) throw new OutOfWork();
}

/** Call before making a value of this size. */
export function reserveBytes(bytes: number): void {
  if (bytes > remaining.valueBytes) throw new TooLarge();
  spend(bytes);
}

/** Call before writing a value out as JSON. */
export function reserveForJson(value: Json, indent = 0): void {
  reserveBytes(sizeUpTo(value, Math.min(remaining.work, remaining.valueBytes), indent));
}

/** Call as the result grows, with its size so far. */
export function checkResultSize(bytes: number): void {
  if (bytes > remaining.resultBytes) throw new TooLarge();
}

/**
 * Estimates a value's size as JSON. Stops counting past `most`, because a small value that refers
 * to one list many times can be enormous when written out.
 */
export function sizeUpTo(value: Json, most: number, indent = 0): number {
  let size = 0;
  const add = (part: Json, margin: number): void => {
    size += margin + 2;
    if (typeof part === 'string')
      size += part.length > most ? part.length : Buffer.byteLength(part);
    else if (part instanceof LongNumber) size += part.digits.length;
    else if (Array.isArray(part)) {
      for (const item of part) {
        if (size > most) return;
        add(item, margin + indent);
      }
    } else if (isObject(part)) {
      for (const key in part) {
        if (size > most) return;
        size += key.length + 3;
        add(part[key] ?? null, margin + indent);
      }
    }
  };
  add(value, 0);
  return size;
}
