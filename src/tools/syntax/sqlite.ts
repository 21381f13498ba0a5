import Sqlite from 'better-sqlite3';
import { messageOf } from '../../core/errors.js';
import type { Token } from '../database/analysis/tokens.js';
import type { FindError } from './sql.js';

/** SQLite parses a whole statement before it misses any table or function. */
const SYNTAX =
  /: syntax error$|^unrecognized token|^unknown join type|^a JOIN clause is required|clause should come after/;

const empty = new Sqlite(':memory:');

export const findError: FindError = (tokens) => {
  const complaint = complaintOf(tokens);
  if (complaint === 'incomplete input') return tokens.length;
  if (!SYNTAX.test(complaint)) return undefined;
  // SQLite does not say where, so this finds the shortest start that it says the same of.
  let [low, high] = [0, tokens.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (complaintOf(tokens.slice(0, middle + 1)) === complaint) high = middle;
    else low = middle + 1;
  }
  return low;
};

function complaintOf(tokens: Token[]): string {
  try {
    empty.prepare(tokens.map(({ gap, written }) => gap + written).join(''));
    return '';
  } catch (error) {
    return messageOf(error);
  }
}
