import type { Json } from '../core/json.js';
import { expandBlocks, type Segment } from './blocks.js';
import { evaluate } from './evaluate.js';
import type { ValueTag } from './tags.js';
import { soleExpression, type Template } from './template.js';
import { toText, type Scope } from './values.js';

export function renderText(template: Template, scope: Scope): string {
  return expand(template, scope)
    .map((segment) =>
      typeof segment === 'string'
        ? segment
        : toText(evaluate(segment.tag.expression, segment.scope)),
    )
    .join('');
}

/** As `renderText`, except that a template which is only one `{{ }}` keeps its value's type. */
export function renderValue(template: Template, scope: Scope): Json {
  const sole = soleExpression(template);
  return sole ? evaluate(sole, scope) : renderText(template, scope);
}

/** Renders the author's text and keeps the values apart from it: `parts` is one longer. */
export function renderApart<Value>(
  template: Template,
  scope: Scope,
  valueOf: (tag: ValueTag, scope: Scope) => Value,
): { parts: string[]; values: Value[] } {
  const parts: string[] = [];
  const values: Value[] = [];
  let text = '';
  for (const segment of expand(template, scope)) {
    if (typeof segment === 'string') {
      text += segment;
    } else {
      parts.push(text);
      values.push(valueOf(segment.tag, segment.scope));
      text = '';
    }
  }
  return { parts: [...parts, text], values };
}

export function renderTextApart(
  template: Template,
  scope: Scope,
): { parts: string[]; values: string[] } {
  return renderApart(template, scope, (tag, inner) => toText(evaluate(tag.expression, inner)));
}

function expand(template: Template, scope: Scope): Segment[] {
  const segments: Segment[] = [];
  for (const piece of template.pieces) {
    if (piece.kind === 'text') segments.push(piece.text);
    else if (piece.kind === 'value' && !piece.trimsBefore && !piece.trimsAfter) {
      segments.push({ tag: piece, scope });
    } else return expandBlocks(template, scope);
  }
  return segments;
}
