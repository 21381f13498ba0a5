import type { JsonObject } from '../../core/json.js';
import { evaluate } from '../evaluate/evaluate.js';
import { joinWithHoles } from '../evaluate/holes.js';
import { renderParts } from '../evaluate/render.js';
import type { Template } from '../parse/template.js';
import { spend, WORK } from '../runtime/allowance.js';
import { LanguageError } from '../runtime/errors.js';
import { toText, type Scope } from '../runtime/values.js';
import { JavaScriptScanner } from './javascript.js';
import { PythonScanner } from './python.js';
import type { Holes } from './scanner.js';

export interface BoundCode {
  code: string;
  variables: JsonObject;
}

const scanners = { python: PythonScanner, javascript: JavaScriptScanner };

/** Replaces each `{{ }}` with a variable, so that data never becomes part of the code. */
export function bindCode(
  template: Template,
  scope: Scope,
  language: keyof typeof scanners,
): BoundCode {
  const { parts, values } = renderParts(template, scope, (tag, inner) => ({
    tag,
    value: evaluate(tag.expression, inner),
  }));
  if (values.length === 0) return { code: parts.join(''), variables: {} };
  spend(template.source.length * WORK.scanning);
  let prefix = '_value';
  while (template.source.includes(prefix)) prefix += '_';

  const variables: JsonObject = {};
  let used = 0;
  const holes: Holes = {
    take(as) {
      const { tag, value } = values[used++] as (typeof values)[number];
      const name = `${prefix}${used}`;
      variables[name] = as === 'text' ? toText(value) : value;
      // Keeps a multi-line tag's line breaks, so that errors name the line that the author sees.
      const lineEnds = template.source.slice(tag.offset, tag.end).replace(/[^\n]/g, '');
      return lineEnds ? `(${name}${lineEnds})` : name;
    },
    fault: (message, fix) => new LanguageError(message, values[used]?.tag.offset ?? 0, fix),
  };
  return { code: new scanners[language](joinWithHoles(parts), holes).rewrite(), variables };
}
