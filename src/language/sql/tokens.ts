import type { SqlDialect } from '../../core/sql.js';
import { HOLE } from '../holes.js';
import { matchAt } from '../tokens.js';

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
  /** The word before the innermost open parenthesis, such as `IN`. */
  within?: string;
  /** The last clause keyword inside that parenthesis, such as `WHERE` or `BY`. */
  clause?: string;
}

const quoted = (mark: string): string => `${mark}[^${mark}]*(?:${mark}${mark}[^${mark}]*)*${mark}`;
const escaped = (mark: string): string =>
  String.raw`${mark}[^${mark}\\]*(?:(?:\\[^]|${mark}${mark})[^${mark}\\]*)*${mark}`;
const BLOCK_COMMENT = String.raw`/\*[^]*?(?:\*/|$)`;
const WORD = String.raw`[\w\u0080-\uffff][\w$\u0080-\uffff]*`;

function grammar(
  own: Record<'comment' | 'string' | 'name' | 'placeholder', string>,
): [SqlToken['kind'], RegExp][] {
  const rules = {
    space: String.raw`\s+`,
    ...own,
    word: WORD,
    hole: HOLE,
    unclosed: '[\'"`][^]*',
    symbol: '[^]',
  };
  return Object.entries(rules).map(([kind, pattern]) => [
    kind as SqlToken['kind'],
    new RegExp(pattern, 'y'),
  ]);
}

const grammars = {
  sqlite: grammar({
    comment: String.raw`--[^\n]*|${BLOCK_COMMENT}`,
    string: `[xX]?${quoted("'")}`,
    name: String.raw`${quoted('"')}|${quoted('`')}|\[[^\]]*\]`,
    placeholder: String.raw`\?\d*|(?<!:)[:@$]\w+`,
  }),
  mysql: grammar({
    comment: String.raw`(?:#|--(?=\s|$))[^\n]*|${BLOCK_COMMENT}`,
    string: String.raw`(?:[nNxXbB]|_\w+)?${escaped("'")}|${escaped('"')}`,
    name: quoted('`'),
    placeholder: String.raw`\?|\$\d+\b`,
  }),
  postgres: grammar({
    comment: String.raw`--[^\r\n]*|/\*`,
    string: String.raw`[eE]${escaped("'")}|(?:[nNxXbB]|[uU]&)?${quoted("'")}|(\$(?:[^\W\d]\w*)?\$)[^]*?\1`,
    name: quoted('"'),
    // After an operand, `?` is a JSON operator.
    placeholder: String.raw`\$\d+|\?(?<=[=<>(,]\s*\?)`,
  }),
};

const clauses = new Set(
  'SELECT FROM JOIN ON WHERE BY HAVING LIMIT OFFSET FETCH ROWS RANGE SET VALUES RETURNING'.split(
    ' ',
  ),
);

/** Splits SQL, with a `HOLE` for each value, as the database would. The tokens join back to it. */
export function tokenize(sql: string, dialect: SqlDialect): SqlToken[] {
  const tokens: SqlToken[] = [];
  const outer: Pick<SqlToken, 'within' | 'clause'>[] = [];
  let place: Pick<SqlToken, 'within' | 'clause'> = {};
  let previous: SqlToken | undefined;
  for (let start = 0; start < sql.length;) {
    const [kind, text] = readToken(sql, start, dialect);
    const key = kind === 'word' || kind === 'symbol' ? text.toUpperCase() : '';
    const token: SqlToken = { kind, text, start, key, previous, ...place };
    tokens.push(token);
    start += text.length;
    if (kind === 'space' || kind === 'comment') continue;
    if (key === '(') {
      outer.push(place);
      place = { within: previous?.key };
    }
    if (key === ')') place = outer.pop() ?? {};
    if (clauses.has(key)) place = { ...place, clause: key };
    if (previous) previous.next = token;
    previous = token;
  }
  return tokens;
}

function readToken(sql: string, start: number, dialect: SqlDialect): [SqlToken['kind'], string] {
  for (const [kind, pattern] of grammars[dialect]) {
    const text = matchAt(pattern, sql, start)?.[0];
    if (text) return [kind, text === '/*' ? readNestedComment(sql, start) : text];
  }
  throw new Error('The rule for symbols matches any character.');
}

function readNestedComment(sql: string, start: number): string {
  let depth = 0;
  for (const { 0: mark, index } of sql.slice(start).matchAll(/\/\*|\*\//g)) {
    depth += mark === '/*' ? 1 : -1;
    if (depth === 0) return sql.slice(start, start + index + 2);
  }
  return sql.slice(start);
}
