import type { Json, JsonObject } from '../../core/json.js';

/** Without it, Excel reads the file in the computer's own code page. */
const BOM = '\uFEFF';
const STARTS_FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
/** Also as text, which is how a database gives one with more digits than a float holds. */
const NEGATIVE_NUMBER = /^-\d+(\.\d+)?(e[+-]?\d+)?$/i;

export async function toCsv(rows: JsonObject[], columns: string[]): Promise<string> {
  if (columns.length === 0) return BOM;
  const { stringify } = await import('csv-stringify/sync');
  const records = rows.map((row) =>
    columns.map((column) => toCell(Object.hasOwn(row, column) ? row[column] : null)),
  );
  const options = { record_delimiter: 'windows', quoted_match: /[\r\n;\t]/ };
  return BOM + stringify([columns.map(toCell), ...records], options);
}

function toCell(value: Json | undefined): string {
  if (value === null || value === undefined) return '';
  const text = typeof value === 'object' ? JSON.stringify(value) : String(value);
  return STARTS_FORMULA.test(text) && !NEGATIVE_NUMBER.test(text) ? `'${text}` : text;
}
