import type { Json } from '../../core/json.js';
import { isNumber } from '../../core/numbers.js';
import type { SqlText, SqlValue } from '../../core/sql.js';
import { HOLE } from '../evaluate/holes.js';
import { toText } from '../runtime/values.js';
import { bareValue, spreadAt } from './lists.js';
import { textOf } from './render.js';
import { tokenize, type SqlToken } from './tokens.js';

/** The SQL with its values written in as standard literals. For reading, never for executing. */
export function showSql({ parts, values }: SqlText): string {
  const marked = parts.map((part) => part.replaceAll(HOLE, '\uFFFD')).join(HOLE);
  let used = 0;
  const nextValue = (): SqlValue => values[used++] ?? { value: null };
  // SQLite would read an array's square brackets as a quoted name.
  return tokenize(marked, /\bARRAY\s*\[/i.test(marked) ? 'postgres' : 'sqlite')
    .map((token) => (token.text.includes(HOLE) ? show(token, nextValue) : token.text))
    .join('');
}

function show(token: SqlToken, nextValue: () => SqlValue): string {
  const mark = token.text.startsWith('"') ? '"' : "'";
  const inQuotes = (value: SqlValue): string => textOf(value).replaceAll(mark, mark + mark);
  const first = nextValue();
  const items = spreadAt(token, first);
  if (!items && token.kind !== 'hole') {
    return token.text
      .split(HOLE)
      .reduce((text, piece, index) => text + inQuotes(index === 1 ? first : nextValue()) + piece);
  }
  const shown = (items ?? [bareValue(token, first)]).map(literal).join(', ');
  // Two minus signs would make the rest of the line read as a comment.
  return token.previous?.key === '-' && shown.startsWith('-') ? `(${shown})` : shown;
}

function literal(value: Json): string {
  if (isNumber(value)) return String(value);
  if (value === null || typeof value === 'boolean') return String(value).toUpperCase();
  return `'${toText(value).replaceAll("'", "''")}'`;
}
