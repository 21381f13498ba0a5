import type { SqlDialect } from '../../core/sql.js';
import { count } from '../../core/wording.js';
import { HOLE } from '../evaluate/holes.js';
import { matchAt } from '../parse/tokens.js';
import { LanguageError } from '../runtime/errors.js';
import { blockCommentEnd, DOLLAR_TAG, SQL_LETTER, sqlGrammars } from './grammar.js';

type Kind = 'space' | 'comment' | 'string' | 'name' | 'placeholder' | 'word' | 'hole' | 'symbol';

export interface SqlToken {
  kind: Kind | 'unclosed';
  text: string;
  start: number;
  /** The text in upper case, for a word or a symbol. */
  key: string;
  /** The neighbours that are not space or comments. */
  previous?: SqlToken;
  next?: SqlToken;
  /** The word before the innermost open parenthesis, such as `IN`, or `ARRAY` in an array's brackets. */
  within?: string;
  /** The last clause keyword inside that parenthesis, such as `WHERE` or `BY`. */
  clause?: string;
}

/** A limit, because binding blocks the event loop and keeps every token in memory. */
const MAX_TOKENS = 400_000;

const WORD = String.raw`[${SQL_LETTER}\d][${SQL_LETTER}\d$]*`;

function rulesFor(
  dialect: SqlDialect,
  {
    stringPrefix,
    opening,
    placeholder,
  }: Record<'stringPrefix' | 'opening' | 'placeholder', string>,
): [SqlToken['kind'], RegExp][] {
  const { lineComment, string, quotedName } = sqlGrammars[dialect];
  const rules = {
    space: String.raw`\s+`,
    comment: lineComment,
    string: `(?:(?:${stringPrefix})(?='))?(?:${string})`,
    name: quotedName,
    placeholder,
    word: WORD,
    hole: HOLE,
    // Consumes the rest of the text, or each later opening quote would search to the end again.
    unclosed: `(?:${opening})[^]*`,
    symbol: '[^]',
  };
  return Object.entries(rules).map(([kind, pattern]) => [
    kind as SqlToken['kind'],
    new RegExp(pattern, 'y'),
  ]);
}

const rulesByDialect = {
  sqlite: rulesFor('sqlite', {
    stringPrefix: '[xX]',
    opening: '[\'"`[]',
    placeholder: String.raw`\?\d*|(?<!:)[:@$#][${SQL_LETTER}\d$]+`,
  }),
  mysql: rulesFor('mysql', {
    stringPrefix: String.raw`[nNxXbB]|_\w+`,
    opening: '[\'"`]',
    placeholder: String.raw`\?|\$\d+\b`,
  }),
  postgres: rulesFor('postgres', {
    stringPrefix: '[nNxXbB]|[uU]&',
    opening: `['"\`]|${DOLLAR_TAG}`,
    // After an operand, `?` is a JSON operator.
    placeholder: String.raw`\$\d+|\?(?<=[=<>(,]\s*\?)`,
  }),
};

const clauses = new Set(
  'SELECT FROM JOIN ON WHERE BY HAVING LIMIT OFFSET FETCH ROWS RANGE SET VALUES RETURNING'.split(
    ' ',
  ),
);

/** Splits SQL, with a `HOLE` for each value, as the database would. No character is dropped. */
export function tokenize(sql: string, dialect: SqlDialect): SqlToken[] {
  const tokens: SqlToken[] = [];
  const outer: Pick<SqlToken, 'within' | 'clause'>[] = [];
  let place: Pick<SqlToken, 'within' | 'clause'> = {};
  let previous: SqlToken | undefined;
  for (let start = 0; start < sql.length;) {
    const [kind, text] = readToken(sql, start, dialect);
    const key = kind === 'word' || kind === 'symbol' ? text.toUpperCase() : '';
    const token: SqlToken = { kind, text, start, key, previous, ...place };
    if (tokens.push(token) > MAX_TOKENS) {
      const message = `The SQL has more than ${count(MAX_TOKENS, 'word')}, symbols and spaces.`;
      throw new LanguageError(message, 0, 'Pass a long list as one value, such as {{ids | json}}.');
    }
    start += text.length;
    if (kind === 'space' || kind === 'comment') continue;
    if (key === '(') {
      outer.push(place);
      place = { within: previous?.key };
    }
    if (key === '[') {
      outer.push(place);
      const isRow = place.within === 'ARRAY' && ['[', ','].includes(previous?.key ?? '');
      place = { within: isRow || previous?.key === 'ARRAY' ? 'ARRAY' : undefined };
    }
    if (key === ')' || key === ']') place = outer.pop() ?? {};
    if (clauses.has(key)) place = { ...place, clause: key };
    if (previous) previous.next = token;
    previous = token;
  }
  return tokens;
}

function readToken(sql: string, start: number, dialect: SqlDialect): [SqlToken['kind'], string] {
  if (sql.startsWith('/*', start))
    return ['comment', sql.slice(start, blockCommentEnd(sql, start, dialect))];
  for (const [kind, pattern] of rulesByDialect[dialect]) {
    const text = matchAt(pattern, sql, start)?.[0];
    if (text) return [kind, text];
  }
  throw new Error('The rule for symbols matches any character.');
}
