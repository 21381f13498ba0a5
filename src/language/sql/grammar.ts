import type { SqlDialect } from '../../core/sql.js';

/** Each field is the source of a regular expression. */
interface SqlGrammar {
  lineComment: string;
  string: string;
  quotedName: string;
}

/** The body of a character class. Every database treats all non-ASCII characters as letters. */
export const SQL_LETTER = String.raw`A-Za-z_\u0080-\uffff`;
export const SQL_SPACE = String.raw`[ \t\r\n\f]`;

const quoted = (mark: string): string => `${mark}[^${mark}]*(?:${mark}${mark}[^${mark}]*)*${mark}`;
const escaped = (mark: string): string =>
  String.raw`${mark}[^${mark}\\]*(?:(?:\\[^]|${mark}${mark})[^${mark}\\]*)*${mark}`;
export const DOLLAR_TAG = String.raw`\$(?:[${SQL_LETTER}][${SQL_LETTER}\d]*)?\$`;
const DOLLAR_QUOTED = String.raw`(?<tag>${DOLLAR_TAG})[^]*?\k<tag>`;

/** Where comments and quotes end. Binding and analysis share this, so they cannot disagree. */
export const sqlGrammars: Record<SqlDialect, SqlGrammar> = {
  sqlite: {
    lineComment: String.raw`--[^\n]*`,
    string: quoted("'"),
    quotedName: String.raw`${quoted('"')}|${quoted('`')}|\[[^\]]*\]`,
  },
  postgres: {
    lineComment: String.raw`--[^\r\n]*`,
    string: `[eE]${escaped("'")}|${quoted("'")}|${DOLLAR_QUOTED}`,
    quotedName: quoted('"'),
  },
  mysql: {
    lineComment: String.raw`(?:#|--(?=${SQL_SPACE}|$))[^\n]*`,
    string: `${escaped("'")}|${escaped('"')}`,
    quotedName: quoted('`'),
  },
};

/** The offset after the block comment that opens at `start`. Undefined if it is never closed. */
export function blockCommentEnd(
  sql: string,
  start: number,
  dialect: SqlDialect,
): number | undefined {
  // Only PostgreSQL's comments nest.
  const marks = dialect === 'postgres' ? /\/\*|\*\//g : /\*\//g;
  marks.lastIndex = start + '/*'.length;
  for (let depth = 1; depth > 0;) {
    const mark = marks.exec(sql);
    if (!mark) return undefined;
    depth += mark[0] === '/*' ? 1 : -1;
  }
  return marks.lastIndex;
}
