import type { Json } from '../../core/json.js';
import type { SqlValue } from '../../core/sql.js';
import { HOLE } from '../holes.js';
import { toText } from '../values.js';
import type { SqlToken } from './tokens.js';

/** The items of a value that stands for several, comma-separated, in this place. */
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
  const isInList = token.within === 'IN' && token.clause === undefined;
  if ('value' in value) return isInList && Array.isArray(value.value) ? value.value : undefined;
  return isInList || value.separator.includes(',') ? value.spread : undefined;
}
