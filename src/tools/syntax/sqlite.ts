import Sqlite from 'better-sqlite3';
import { messageOf } from '../../core/errors.js';
import type { Token } from '../database/analysis/tokens.js';
import type { FindError } from './sql.js';

/** SQLite parses a whole statement before it misses any table or function. */
const SYNTAX =
  /: syntax error$|^unrecognized token|^unknown join type|^a JOIN clause is required|clause should come after/;

const empty = new Sqlite(':memory:');

export const findError: FindError = (tokens) => {
  const failure = errorOf(tokens);
  if (failure === 'incomplete input') return tokens.length;
  if (!SYNTAX.test(failure)) return undefined;
  // SQLite does not say where, so this finds the shortest prefix with the same error.
  let [low, high] = [0, tokens.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (errorOf(tokens.slice(0, middle + 1)) === failure) high = middle;
    else low = middle + 1;
  }
  return low;
};

function errorOf(tokens: Token[]): string {
  try {
    empty.prepare(tokens.map(({ gap, written }) => gap + written).join(''));
    return '';
  } catch (error) {
    return messageOf(error);
  }
}
