import { isObject, type Json } from '../../../core/json.js';
import { shorten, singleLine } from '../../../core/text.js';
import { attribute, type DocumentNode } from './node.js';

const MAX_PARAMETER_LENGTH = 500;
/** Macro parameters to omit: credentials, which the page hides too, and server ids. */
const HIDDEN_PARAMETER =
  /passw|pwd|secret|token|credential|api.?key|authoriz|header|^(server|cloud)Id$/i;

/** A text stand-in for non-text content, such as `[Image: p99.png]`. */
export function label(kind: string, ...details: string[]): string {
  const detail = [...new Set(details.filter(Boolean))].join(', ');
  return detail ? `[${kind}: ${detail}]` : `[${kind}]`;
}

/** A label for a value such as `DECIDED` or `warning`. */
export function stateLabel(state: string, ...details: string[]): string {
  return label(state.charAt(0).toUpperCase() + state.slice(1).toLowerCase(), ...details);
}

/** Labels a macro by its name and parameters, because its output exists only in the browser. */
export function macroLabel(macro: DocumentNode): string {
  const { parameters } = macro.attrs;
  const own = isObject(parameters) && (parameters.macroParams ?? parameters.guestParams);
  const name = attribute(macro, 'text') || attribute(macro, 'extensionKey');
  return label(`Macro ${name}`, ...parameterTexts(own || parameters));
}

export function parameterTexts(parameters: Json | undefined): string[] {
  if (!isObject(parameters)) return [];
  return Object.entries(parameters).flatMap(([name, value]) => {
    if (HIDDEN_PARAMETER.test(name)) return [];
    const text = isObject(value)
      ? attribute({ attrs: value }, 'value') || parameterTexts(value).join(', ')
      : attribute({ attrs: parameters }, name);
    if (!text) return [];
    return shorten(singleLine(name ? `${name}=${text}` : text), MAX_PARAMETER_LENGTH);
  });
}
