import { isObject, type Json, type JsonObject } from '../../core/json.js';
import { numericValue } from '../../core/numbers.js';
import { reserveBytes, reserveForJson, spend, WORK } from '../runtime/allowance.js';
import { quote, ValueError } from '../runtime/errors.js';
import { keysOf, own, suggest, toText } from '../runtime/values.js';
import { asList, asText, wrongKind, type Filter } from './filter.js';

// Markup, an underscore that is not inside a word, and the starts of automatic links.
const MARKUP = /[\\`*[\]<>|~&@]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\/\/)|(?<=www)\./giu;

export const table: Filter = {
  parameters: ['columns?'],
  apply(input, [wanted]) {
    const rows = asList(input).map(asRow);
    const present = new Set<string>();
    for (const row of rows) for (const name of keysOf(row)) present.add(name);
    if (present.size === 0) return '(no rows)';
    const columns = wanted === undefined ? [...present] : asList(wanted).map(asText);
    const unknown = columns.find((name) => !present.has(name));
    if (unknown !== undefined) {
      throw new ValueError(`There is no column ${quote(unknown)}`, suggest(unknown, [...present]));
    }
    // Reserves every cell, since rows with different fields make more cells than they have values.
    reserveBytes(rows.length * columns.length * ' | '.length);
    reserveForJson(rows);
    const isNumeric = (name: string): boolean =>
      rows.every((row) => numericValue(own(row, name) ?? 0) !== undefined);
    const line = (cells: string[]): string => ['|', cells.join(' | '), '|'].join(' ');
    return [
      line(columns.map(escapeMarkdown)),
      line(columns.map((name) => (isNumeric(name) ? '---:' : '---'))),
      ...rows.map((row) => line(columns.map((name) => escapeMarkdown(own(row, name) ?? null)))),
    ].join('\n');
  },
};

function asRow(item: Json): JsonObject {
  if (!isObject(item)) throw wrongKind('each row to be an object', item);
  return item;
}

/** A value on one line, escaped so that Markdown shows it literally. */
export function escapeMarkdown(value: Json): string {
  const text = toText(value);
  spend((text.length + WORK.item) * WORK.item);
  return text.replace(/\s+/g, ' ').replace(MARKUP, '\\$&');
}
