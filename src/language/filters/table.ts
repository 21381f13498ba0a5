import { isObject, type Json, type JsonObject } from '../../core/json.js';
import { didYouMean } from '../../core/wording.js';
import { quote, ValueFault } from '../errors.js';
import { own, toText } from '../values.js';
import { asList, asText, wrongKind, type Filter } from './filter.js';

// Markup, an underscore that is not inside a word, and the starts of automatic links.
const MARKUP = /[\\`*[\]<>|~&@]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\/\/)|(?<=www)\./giu;

export const table: Filter = {
  parameters: ['columns?'],
  apply(input, [wanted]) {
    const rows = asList(input).map(asRow);
    const present = [...new Set(rows.flatMap((row) => Object.keys(row)))];
    if (present.length === 0) return '(no rows)';
    const columns = wanted === undefined ? present : asList(wanted).map(asText);
    const unknown = columns.find((name) => !present.includes(name));
    if (unknown !== undefined) {
      throw new ValueFault(`There is no column ${quote(unknown)}`, didYouMean(unknown, present));
    }
    const isNumeric = (name: string): boolean =>
      rows.every((row) => typeof (own(row, name) ?? 0) === 'number');
    return [
      columns.map(escapeMarkdown),
      columns.map((name) => (isNumeric(name) ? '---:' : '---')),
      ...rows.map((row) => columns.map((name) => escapeMarkdown(own(row, name) ?? null))),
    ]
      .map((cells) => `| ${cells.join(' | ')} |`)
      .join('\n');
  },
};

function asRow(item: Json): JsonObject {
  if (!isObject(item)) throw wrongKind('each row to be an object', item);
  return item;
}

/** A value on one line, which Markdown shows as it is. */
export function escapeMarkdown(value: Json): string {
  return toText(value).replace(/\s+/g, ' ').replace(MARKUP, '\\$&');
}
