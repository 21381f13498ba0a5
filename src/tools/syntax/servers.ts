import { SkillrailError } from '../../core/errors.js';
import { Unreadable } from '../database/analysis/reader/cursor.js';
import { readQuery } from '../database/analysis/reader/query.js';
import { checkTokens } from '../database/analysis/refusals.js';
import { is, type Token } from '../database/analysis/tokens.js';
import type { FindError } from './sql.js';

/** Reserved in PostgreSQL and in MySQL, and never the start of a value or a table. */
const FOLLOWING_WORDS =
  'from where group order having limit union as on asc desc and or when then else'.split(' ');
const JOIN_KINDS = ['left', 'right', 'inner', 'cross'];

/**
 * For PostgreSQL and MySQL, whose own parsers are in their servers. Our reader takes many dialects and
 * forgives some common mistakes that both servers refuse, so those are looked for in the tokens.
 */
export const findError: FindError = (tokens, dialect) => {
  const found = [readerError(tokens, dialect), strayComma(tokens)].filter((at) => at !== undefined);
  if (found.length > 0) return Math.min(...found);
  const lacking = dialect === 'postgres' ? joinLackingCondition : emptySelect;
  return lacking(tokens);
};

const readerError: FindError = (tokens, dialect) => {
  try {
    checkTokens(tokens, dialect);
    readQuery(tokens, dialect);
    return undefined;
  } catch (error) {
    if (error instanceof Unreadable) return error.index;
    // Other refusals are not syntax errors, and a run reports them.
    if (error instanceof SkillrailError) return undefined;
    throw error;
  }
};

function strayComma(tokens: Token[]): number | undefined {
  return indexWhere(tokens, (token, at) => {
    if (!is(token, ',')) return false;
    const isBeforeJoin = isKeyword(tokens, at + 1, JOIN_KINDS) && is(tokens[at + 2], 'join');
    return is(tokens[at - 1], '(') || isBeforeJoin || isAbsent(tokens, at + 1);
  });
}

/** Only PostgreSQL lets a SELECT have no columns. */
function emptySelect(tokens: Token[]): number | undefined {
  return indexWhere(
    tokens,
    (_, at) => isKeyword(tokens, at, ['select']) && isAbsent(tokens, at + 1),
  );
}

/** Only MySQL lets a JOIN have neither ON nor USING. */
function joinLackingCondition(tokens: Token[]): number | undefined {
  const unmet: number[] = [];
  for (const at of tokens.keys()) {
    const needsNone = [1, 2, 3].some((back) => isKeyword(tokens, at - back, ['cross', 'natural']));
    if (isKeyword(tokens, at, ['join']) && !needsNone) unmet.push(at);
    if (isKeyword(tokens, at, ['on', 'using'])) unmet.pop();
  }
  return unmet[0];
}

/** Whether the value or table that belongs at this index is missing. */
function isAbsent(tokens: Token[], at: number): boolean {
  const token = tokens[at];
  return !token || is(token, ')') || is(token, ',') || isKeyword(tokens, at, FOLLOWING_WORDS);
}

/** Beside a dot, or after AS or @, even a reserved word is a name. */
function isKeyword(tokens: Token[], at: number, words: string[]): boolean {
  const [before, after] = [tokens[at - 1], tokens[at + 1]];
  if (['.', 'as', '@'].some((text) => is(before, text)) || is(after, '.')) return false;
  return words.some((word) => is(tokens[at], word));
}

function indexWhere(
  tokens: Token[],
  test: (token: Token, at: number) => boolean,
): number | undefined {
  const index = tokens.findIndex(test);
  return index === -1 ? undefined : index;
}
