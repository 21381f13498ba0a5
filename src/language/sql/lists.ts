import type { Json } from '../../core/json.js';
import type { SqlValue } from '../../core/sql.js';
import { HOLE } from '../evaluate/holes.js';
import { toText } from '../runtime/values.js';
import { textOf } from './render.js';
import type { SqlToken } from './tokens.js';

/**
 * The items of a value that expands to a comma-separated list at this token. Otherwise undefined.
 */
export function spreadAt(token: SqlToken, value: SqlValue): Json[] | undefined {
  if (token.kind === 'string') {
    // '{{ids | join("','")}}' is a list of strings, each in its own quotes.
    const mark = token.text[0];
    const isList =
      'spread' in value &&
      token.text === `${mark}${HOLE}${mark}` &&
      value.separator.replace(/\s/g, '') === `${mark},${mark}`;
    return isList ? value.spread.map(toText) : undefined;
  }
  if (token.kind !== 'hole') return undefined;
  const isInList = ['IN', 'ARRAY'].includes(token.within ?? '') && token.clause === undefined;
  if ('spread' in value)
    return isInList || value.separator.includes(',') ? value.spread : undefined;
  if (!isInList) return undefined;
  if (Array.isArray(value.value)) return value.value;
  // A list input that is left blank is null.
  return value.value === null && mayBeBlankList(token) ? [] : undefined;
}

/** Whether a null here may be a blank list. In an array of several items, it stays a null item. */
function mayBeBlankList({ previous, next, within }: SqlToken): boolean {
  const [before, after] = [previous?.key ?? '', next?.key ?? ''];
  if (within === 'ARRAY') return before === '[' && after === ']';
  return ['(', ','].includes(before) && [')', ','].includes(after);
}

/** Whether the token starts the array that PostgreSQL's `ANY` or `ALL` compares with. */
export function isComparedArray({ previous, within = '' }: SqlToken): boolean {
  return previous?.key === '(' && ['ANY', 'SOME', 'ALL'].includes(within);
}

/** The value to bind for a `{{ }}` that is outside quotes and is not expanded to a list. */
export function bareValue(token: SqlToken, value: SqlValue): Json {
  if ('spread' in value) return textOf(value);
  return value.value === null && isComparedArray(token) ? [] : value.value;
}
