import { toText } from '../values.js';
import { asInteger, asText, type Filters } from './filter.js';
import { escapeMarkdown } from './table.js';

export const textFilters: Filters = {
  string: { parameters: [], apply: toText },
  escape: { parameters: [], apply: escapeMarkdown },
  upper: { parameters: [], apply: (input) => asText(input).toUpperCase() },
  lower: { parameters: [], apply: (input) => asText(input).toLowerCase() },
  trim: { parameters: [], apply: (input) => asText(input).trim() },
  replace: {
    parameters: ['old', 'new'],
    // Through a function, so that `$&` in the new text is only text.
    apply: (input, [old, replacement]) =>
      asText(input).replaceAll(asText(old), () => asText(replacement)),
  },
  truncate: {
    parameters: ['length'],
    apply(input, [limit]) {
      const length = asInteger(limit, 1);
      const characters = Array.from(asText(input));
      return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : input;
    },
  },
  split: {
    parameters: ['separator?'],
    apply(input, [separator]) {
      const text = asText(input);
      if (separator === undefined) return text.match(/\S+/g)?.slice() ?? [];
      return separator === '' ? Array.from(text) : text.split(asText(separator));
    },
  },
  starts_with: {
    parameters: ['prefix'],
    apply: (input, [prefix]) => asText(input).startsWith(asText(prefix)),
  },
  ends_with: {
    parameters: ['suffix'],
    apply: (input, [suffix]) => asText(input).endsWith(asText(suffix)),
  },
  json: {
    parameters: ['indent?'],
    apply: (input, [indent = 0]) => JSON.stringify(input, null, asInteger(indent, 0, 10)),
  },
};
