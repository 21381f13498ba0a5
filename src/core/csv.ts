import { stringify } from 'csv-stringify/sync';
import type { Json, JsonObject } from './json.js';

/** Starts a file. Without it, Excel reads the file in the computer's own code page. */
export const BOM = '\uFEFF';
const STARTS_FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
/** Also as text, which is how a database gives one with more digits than a float holds. */
const NEGATIVE_NUMBER = /^-\d+(\.\d+)?(e[+-]?\d+)?$/i;

/** The least that a field takes in JSON, as in `"a":1,`. */
const FIELD_BYTES = 6;

/** Rows with different fields make far more cells than they hold values, and than memory holds. */
export function mostCells(resultBytes: number): number {
  return Math.floor(resultBytes / FIELD_BYTES);
}

/** A whole file, which opens in Excel with any script. */
export function toCsv(rows: JsonObject[], columns: string[]): string {
  if (columns.length === 0) return BOM;
  const records = rows.map((row) =>
    columns.map((column) => (Object.hasOwn(row, column) ? row[column] : null)),
  );
  return BOM + csvLines([columns, ...records]);
}

/** No text becomes a formula. */
export function csvLines(records: (Json | undefined)[][]): string {
  return stringify(
    records.map((record) => record.map(toCell)),
    { record_delimiter: 'windows', quoted_match: /[\r\n;\t]/ },
  );
}

function toCell(value: Json | undefined): string {
  if (value === null || value === undefined) return '';
  const text = typeof value === 'object' ? JSON.stringify(value) : String(value);
  return STARTS_FORMULA.test(text) && !NEGATIVE_NUMBER.test(text) ? `'${text}` : text;
}
