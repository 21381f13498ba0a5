import { stringifyJson } from '../../core/json-text.js';
import { reserveBytes, reserveForJson } from '../runtime/allowance.js';
import { charactersOf, toText } from '../runtime/values.js';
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
    apply(input, [old, replacement]) {
      const [text, sought] = [asText(input), asText(old)];
      const found = occurrences(text, sought);
      if (found === 0) return text;
      const added = asText(replacement);
      reserveBytes(text.length + found * (added.length - sought.length));
      // A replacer function keeps `$&` in the new text literal.
      return text.replaceAll(sought, () => added);
    },
  },
  truncate: {
    parameters: ['length'],
    apply(input, [limit]) {
      const length = asInteger(limit, 1);
      // A character is at most two UTF-16 units.
      const characters = charactersOf(asText(input).slice(0, 2 * length + 1));
      return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : input;
    },
  },
  split: {
    parameters: ['separator?'],
    apply(input, [separator]) {
      const text = asText(input);
      if (separator === undefined) return text.match(/\S+/g)?.slice() ?? [];
      return separator === '' ? charactersOf(text) : text.split(asText(separator));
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
    apply(input, [indent = 0]) {
      const spaces = asInteger(indent, 0, 10);
      reserveForJson(input, spaces);
      return stringifyJson(input, spaces);
    },
  },
};

function occurrences(text: string, sought: string): number {
  if (sought === '') return text.length + 1;
  let found = 0;
  for (let at = text.indexOf(sought); at !== -1; at = text.indexOf(sought, at + sought.length))
    found++;
  return found;
}
