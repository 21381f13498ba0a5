import { SkillrailError } from '../../core/errors.js';
import { isObject } from '../../core/json.js';
import type { ToolContext } from '../../core/tool.js';
import { assertNoBackslashBeforeValue, SLOT } from '../http/query-values.js';
import { quoteValue } from '../shared/quote.js';

/** The strings of the Query DSL that have a syntax of their own. */
const QUERY_STRING = /\.(simple_)?query_string\.query$/;
const PATTERN = /\.(wildcard|regexp)\.(?!.*\.(rewrite|flags|_name)$)/;

/** In all of those syntaxes, a backslash makes the next character literal. */
const SPECIAL = /[^\p{L}\p{M}\p{N}_]|^(?:AND|OR|NOT|TO)$/gu;

/**
 * Escapes the values in a query's strings, so that they match literally. A string that is only one
 * `{{ }}` is left alone, which lets the author pass a whole expression.
 */
export function withValuesEscaped(
  query: unknown,
  patterns: ToolContext['patterns'] = {},
  path = 'query',
): unknown {
  const inner = (value: unknown, key: string | number): unknown =>
    withValuesEscaped(value, patterns, `${path}.${key}`);
  if (Array.isArray(query)) return query.map(inner);
  if (isObject(query))
    return Object.fromEntries(Object.entries(query).map(([key, it]) => [key, inner(it, key)]));

  const { parts = [], values = [] } = patterns[path] ?? {};
  const isQueryString = QUERY_STRING.test(path);
  if (!(isQueryString || PATTERN.test(path)) || parts.every((part) => !part.trim())) return query;
  const written = parts.join(SLOT);
  assertNoBackslashBeforeValue(written, 'service:"{{ service }}"');
  const remaining = values.values();
  return written.replaceAll(SLOT, (_, at: number) => {
    const value = remaining.next().value ?? '';
    if (isQueryString && written[at - 1] === ':') assertNoRange(value);
    return value.replace(SPECIAL, '\\$&');
  });
}

/** After a field's name, `<` and `>` make a range even when they are escaped. */
function assertNoRange(value: string): void {
  if (!/^[<>]/.test(value)) return;
  throw new SkillrailError('denied', `The value ${quoteValue(value)} would be read as a range.`, {
    fix: 'Put it in double quotes in the query, or write the < or > in the skill.',
  });
}
