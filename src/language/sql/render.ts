import type { SqlText, SqlValue } from '../../core/sql.js';
import { evaluate } from '../evaluate/evaluate.js';
import { renderParts } from '../evaluate/render.js';
import type { ValueTag } from '../parse/tags.js';
import type { Template } from '../parse/template.js';
import { reserveBytes, reserveForJson, spend, WORK } from '../runtime/allowance.js';
import { toText, type Scope } from '../runtime/values.js';

export function renderSql(template: Template, scope: Scope): SqlText {
  const sql = renderParts(template, scope, sqlValue);
  // Charges in advance for `showSql`, which scans all the text and writes out every value.
  spend(sql.parts.reduce((sum, part) => sum + part.length + 1, 0) * WORK.scanning);
  reserveForJson(sql.values);
  return sql;
}

/** A value's text, for use inside a string literal. */
export function textOf(value: SqlValue): string {
  if ('value' in value) return toText(value.value);
  reserveBytes(value.spread.length * value.separator.length);
  return value.spread.map(toText).join(value.separator);
}

function sqlValue({ expression }: ValueTag, scope: Scope): SqlValue {
  const { root } = expression;
  if (root.kind === 'filter' && root.name === 'join' && root.args.length <= 1) {
    // A list input that is left blank is null.
    const spread = evaluate({ ...expression, root: root.input }, scope) ?? [];
    const separator = root.args[0] ? evaluate({ ...expression, root: root.args[0] }, scope) : ', ';
    if (Array.isArray(spread) && typeof separator === 'string') return { spread, separator };
  }
  return { value: evaluate(expression, scope) };
}
