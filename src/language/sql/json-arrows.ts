import type { SqlToken } from './tokens.js';

/**
 * MySQL takes only a literal after `column->` and `column->>`. When `path` has become a
 * placeholder there, this rewrites the arrow as the functions that it stands for.
 */
export function spellOutArrow(path: SqlToken, rewritten: Map<SqlToken, string>): void {
  const angles: SqlToken[] = [];
  let dash = path.previous;
  for (; dash?.key === '>'; dash = dash.previous) angles.push(dash);
  let column = dash?.previous;
  if (dash?.key !== '-' || angles.length === 0) return;
  while (column?.previous?.key === '.') column = column.previous.previous;
  if (column?.kind !== 'word' && column?.kind !== 'name') return;

  const calls = angles.length === 1 ? ['JSON_EXTRACT('] : ['JSON_UNQUOTE(', 'JSON_EXTRACT('];
  for (const angle of angles) rewritten.set(angle, '');
  rewritten
    .set(column, ` ${calls.join('')}${column.text}`)
    .set(dash, ', ')
    .set(path, `${rewritten.get(path)}${')'.repeat(calls.length)}`);
}
