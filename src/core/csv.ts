import { stringify } from 'csv-stringify/sync';
import type { Json, JsonObject } from './json.js';
import { textOrJson } from './json-text.js';

/** The byte order mark. Without it, Excel reads a file in the computer's own code page. */
export const BOM = '\uFEFF';
const STARTS_FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
/** Values that start like a formula, but cannot call a function, name a cell or run a program. */
const CANNOT_BE_FORMULA = [
  // A dash for "none", or a rule.
  /^(?:-+|[+=])$/,
  // A signed amount or offset, with any unit: -1,250.50, -$5, +12%, -3 days, +09:00.
  /^[+-] ?\p{Sc}?\.?\d[\d,.]*(?:e[+-]\d+|(?::\d\d)+)?(?:[ %°\p{Sc}\p{L}][ %°.\p{Sc}\p{L}\d]*)?$/iu,
  // A phone number, with any extension.
  /^\+ ?\(?\d[\d ()./-]*(?:(?:x|ext\.?) ?\d+)?$/i,
  // A handle, which has no bracket to call a function with.
  /^@(?:[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .,@/-]*)?$/u,
];

/** The fewest bytes that a field takes in JSON, as in `"a":1,`. */
const FIELD_BYTES = 6;

/**
 * A limit on cells, since rows that each have different fields could make more than memory holds.
 */
export function maxCells(resultBytes: number): number {
  return Math.floor(resultBytes / FIELD_BYTES);
}

/** A whole CSV file, with a BOM so that Excel reads any alphabet correctly. */
export function toCsv(rows: JsonObject[], columns: string[]): string {
  if (columns.length === 0) return BOM;
  const records = rows.map((row) =>
    columns.map((column) => (Object.hasOwn(row, column) ? row[column] : null)),
  );
  return BOM + csvLines([columns, ...records]);
}

/** Writes CSV records, and escapes any text that a spreadsheet would run as a formula. */
export function csvLines(records: (Json | undefined)[][]): string {
  return stringify(
    records.map((record) => record.map(toCell)),
    { record_delimiter: 'windows', quoted_match: /[\r\n;\t]/ },
  );
}

function toCell(value: Json | undefined): string {
  if (value === null || value === undefined) return '';
  const text = textOrJson(value);
  const mayBeFormula =
    STARTS_FORMULA.test(text) && !CANNOT_BE_FORMULA.some((kind) => kind.test(text));
  return mayBeFormula ? `'${text}` : text;
}
