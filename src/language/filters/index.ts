import { count, didYouMean } from '../../core/wording.js';
import type { NodeOf } from '../parse/ast.js';
import { LanguageError } from '../runtime/errors.js';
import { dateFilters } from './dates.js';
import type { Filter } from './filter.js';
import { listFilters } from './lists.js';
import { numberFilters } from './numbers.js';
import { table } from './table.js';
import { textFilters } from './text.js';

const filters = new Map(
  Object.entries<Filter>({
    ...listFilters,
    ...textFilters,
    ...numberFilters,
    ...dateFilters,
    table,
    default: { parameters: ['value'], apply: (input, [fallback = null]) => input ?? fallback },
  }),
);

export const filterNames: readonly string[] = [...filters.keys()];

/** The filter that a node calls, or what is wrong with the call. */
export function resolveFilter({ name, args, offset }: NodeOf<'filter'>): Filter | LanguageError {
  const filter = filters.get(name);
  if (!filter) {
    const fix =
      didYouMean(name, filterNames) ?? 'The filters are listed in docs/reference/expressions.md.';
    return new LanguageError(`There is no filter "${name}".`, offset, fix);
  }
  const { parameters } = filter;
  const required = parameters.filter((parameter) => !parameter.endsWith('?')).length;
  if (args.length >= required && args.length <= parameters.length) return filter;
  const takes =
    (required < parameters.length ? `${required} to ` : '') + count(parameters.length, 'argument');
  const usage = parameters.length > 0 ? `${name}(${parameters.join(', ')})` : name;
  return new LanguageError(
    `The filter "${name}" takes ${takes}, but has ${args.length}.`,
    offset,
    `Write | ${usage}.`,
  );
}
