import type { Json } from '../../core/json.js';
import { carryMarks } from '../../core/marks/carry.js';
import { bare, hasMarks, marksOf, markWhole, worstOf } from '../../core/marks/copy.js';
import { isNumber } from '../../core/numbers.js';
import { ValueError } from './errors.js';
import type { Scope } from './values.js';

/** A flag in the scope, under a name that no expression can read. */
const MARKED = '@marked';

/**
 * Makes a scope of marked copies, in which an expression gives the marked copy of its usual value.
 */
export function markedScope(copies: Scope): Scope {
  return { ...copies, [MARKED]: true };
}

/**
 * Strips marks for conditions and lookups, so that a mark never changes what a template decides.
 */
export function unmarkedIn(scope: Scope, value: Json): Json {
  return Object.hasOwn(scope, MARKED) ? bare(value) : value;
}

/** Applies a filter or an operator. In a marked scope, the result inherits its operands' marks. */
export function applyIn(scope: Scope, operands: Json[], apply: (values: Json[]) => Json): Json {
  if (!Object.hasOwn(scope, MARKED) || !hasMarks(operands)) return apply(operands);
  const result = apply(operands.map(bare));
  try {
    return carryMarks(result, apply(operands), operands);
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
    // The operation needs the number itself, as `round` and `sum` do, so its whole result is
    // marked.
    return typeof result === 'string' || isNumber(result)
      ? markWhole(result, worstOf(marksOf(operands)))
      : carryMarks(result, undefined, operands);
  }
}
