import { isObject, orderedObject, type Json } from '../../core/json.js';
import type { Numeric } from '../../core/numbers.js';
import { isLiteral, parseTemplate, type Template } from '../parse/template.js';
import type { Scope } from '../runtime/values.js';
import { renderValue } from './render.js';

/** A YAML value whose strings are templates. Keys are never templates. */
export type ValueTemplate =
  | { kind: 'scalar'; value: Numeric | boolean | null }
  | { kind: 'template'; template: Template }
  | { kind: 'list'; items: ValueTemplate[] }
  | { kind: 'object'; fields: [string, ValueTemplate][] };

export function parseValue(json: Json): ValueTemplate {
  if (typeof json === 'string') return { kind: 'template', template: parseTemplate(json) };
  if (Array.isArray(json)) return { kind: 'list', items: json.map(parseValue) };
  if (!isObject(json)) return { kind: 'scalar', value: json };
  const fields = Object.entries(json);
  return { kind: 'object', fields: fields.map(([key, field]) => [key, parseValue(field)]) };
}

export function renderTree(value: ValueTemplate, scope: Scope): Json {
  switch (value.kind) {
    case 'scalar':
      return value.value;
    case 'template':
      return renderValue(value.template, scope);
    case 'list':
      return value.items.map((item) => renderTree(item, scope));
    case 'object':
      return orderedObject(value.fields.map(([key, field]) => [key, renderTree(field, scope)]));
  }
}

export function templatesIn(value: ValueTemplate): Template[] {
  if (value.kind === 'scalar') return [];
  if (value.kind === 'template') return [value.template];
  return (value.kind === 'list' ? value.items : value.fields.map(([, field]) => field)).flatMap(
    templatesIn,
  );
}

export function isLiteralTree(value: ValueTemplate): boolean {
  return templatesIn(value).every(isLiteral);
}
