import type { SqlDialect } from '../../core/sql.js';
import { HOLE } from '../evaluate/holes.js';

const controls: Record<string, string> = { b: '\b', n: '\n', r: '\r', t: '\t' };
// MySQL keeps the backslash of `\%` and `\_`, for LIKE.
const mysqlEscapes: Record<string, string> = {
  ...controls,
  0: '\0',
  Z: '\x1a',
  '%': '\\%',
  _: '\\_',
};
const postgresEscapes: Record<string, string> = { ...controls, f: '\f' };

/** Decodes a string literal, split at its holes. */
export function readString(literal: string, dialect: SqlDialect): string[] {
  const [opening = '', mark = ''] = /^\$[^$]*\$|^\w*(['"])/.exec(literal) ?? [];
  if (!mark) return literal.slice(opening.length, -opening.length).split(HOLE);
  const unescape =
    dialect === 'mysql' ? unescapeMysql : /^e/i.test(opening) ? unescapePostgres : undefined;
  return literal
    .slice(opening.length, -1)
    .split(HOLE)
    .map((piece) => unescape?.(piece, mark) ?? piece.replaceAll("''", "'"));
}

function unescapeMysql(text: string, mark: string): string {
  return text.replace(new RegExp(String.raw`\\([^])|${mark}${mark}`, 'g'), (_, escape?: string) =>
    escape === undefined ? mark : (mysqlEscapes[escape] ?? escape),
  );
}

function unescapePostgres(text: string): string {
  const pattern =
    /(?:\\(?:[0-7]{1,3}|x[\da-fA-F]{1,2}))+|\\(?:u[\da-fA-F]{4}|U[\da-fA-F]{8}|[^])|''/g;
  return text.replace(pattern, (escape) => {
    if (/^\\[uU]./.test(escape)) return String.fromCodePoint(parseInt(escape.slice(2), 16));
    if (!/^\\(?:[0-7]|x.)/.test(escape)) return postgresEscapes[escape.slice(1)] ?? escape.slice(1);
    const bytes = escape.slice(1).split('\\');
    return Buffer.from(
      bytes.map((byte) => Number(byte[0] === 'x' ? `0${byte}` : `0o${byte}`)),
    ).toString();
  });
}
