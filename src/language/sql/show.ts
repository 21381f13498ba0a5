import type { Json } from '../../core/json.js';
import type { SqlText, SqlValue } from '../../core/sql.js';
import { HOLE } from '../holes.js';
import { toText } from '../values.js';
import { spreadAt } from './lists.js';
import { textOf } from './render.js';
import { tokenize, type SqlToken } from './tokens.js';

/** The SQL with its values written in as standard literals. For reading, never for executing. */
export function showSql({ parts, values }: SqlText): string {
  const marked = parts.map((part) => part.replaceAll(HOLE, '\uFFFD')).join(HOLE);
  let used = 0;
  return tokenize(marked, 'sqlite')
    .map((token) =>
      token.text.replaceAll(HOLE, () => show(token, values[used++] ?? { value: null })),
    )
    .join('');
}

function show(token: SqlToken, value: SqlValue): string {
  const items = spreadAt(token, value);
  if (token.kind === 'hole') {
    const shown = (items ?? ['value' in value ? value.value : textOf(value)])
      .map(literal)
      .join(', ');
    // Two minus signs would make the rest of the line read as a comment.
    return token.previous?.key === '-' && shown.startsWith('-') ? `(${shown})` : shown;
  }
  if (items) return items.map(literal).join(', ').slice(1, -1);
  const mark = token.text.startsWith('"') ? '"' : "'";
  return textOf(value).replaceAll(mark, mark + mark);
}

function literal(value: Json): string {
  if (typeof value === 'number') return String(value);
  if (value === null || typeof value === 'boolean') return String(value).toUpperCase();
  return `'${toText(value).replaceAll("'", "''")}'`;
}
