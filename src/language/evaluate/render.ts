import type { Json } from '../../core/json.js';
import type { Expression } from '../parse/ast.js';
import type { ValueTag } from '../parse/tags.js';
import { soleExpression, type Template } from '../parse/template.js';
import { checkResultSize, spend } from '../runtime/allowance.js';
import { toText, type Scope } from '../runtime/values.js';
import { expandBlocks, type Fill } from './blocks.js';
import { evaluate } from './evaluate.js';

/** The overhead of keeping one value separate from the text, however short the value is. */
const VALUE_OVERHEAD_BYTES = 32;

/** An expression's value, as a template prints it. */
export function printed(expression: Expression, scope: Scope): string {
  const text = toText(evaluate(expression, scope));
  spend(text.length >> 2);
  return text;
}

export function renderText(template: Template, scope: Scope): string {
  const values: string[] = [];
  const parts = expand(template, scope, ({ expression }, inner) => {
    const text = printed(expression, inner);
    values.push(text);
    return text.length;
  });
  return parts.map((part, index) => part + (values[index] ?? '')).join('');
}

/** As `renderText`, except that a template which is only one `{{ }}` keeps its value's type. */
export function renderValue(template: Template, scope: Scope): Json {
  const sole = soleExpression(template);
  return sole ? evaluate(sole, scope) : renderText(template, scope);
}

/** Renders the author's text, split around its values. `parts` has one more item than `values`. */
export function renderParts<Value>(
  template: Template,
  scope: Scope,
  valueOf: (tag: ValueTag, scope: Scope) => Value,
): { parts: string[]; values: Value[] } {
  const values: Value[] = [];
  const parts = expand(template, scope, (tag, inner) => {
    const value = valueOf(tag, inner);
    values.push(value);
    return VALUE_OVERHEAD_BYTES + (typeof value === 'string' ? value.length : 0);
  });
  return { parts, values };
}

export function renderTextApart(
  template: Template,
  scope: Scope,
): { parts: string[]; values: string[] } {
  return renderParts(template, scope, (tag, inner) => printed(tag.expression, inner));
}

function expand(template: Template, scope: Scope, fill: Fill): string[] {
  const isPlain = template.pieces.every(
    (piece) =>
      piece.kind === 'text' || (piece.kind === 'value' && !piece.trimsBefore && !piece.trimsAfter),
  );
  if (!isPlain) return expandBlocks(template, scope, fill);
  const parts = [''];
  let size = 0;
  for (const piece of template.pieces) {
    if (piece.kind === 'text') parts.push(parts.pop() + piece.text);
    else if (piece.kind === 'value') {
      checkResultSize((size += fill(piece, scope, [])));
      parts.push('');
    }
  }
  return parts;
}
