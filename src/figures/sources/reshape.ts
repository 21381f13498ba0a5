import { groupBy } from '../../core/collections.js';
import { dateOf } from '../text/dates.js';
import { numbersOf } from './cells.js';
import { meaningOf } from './meaning.js';
import type { Field, Sheet } from './sheets.js';

const YEAR = String.raw`(?:19|20)\d\d`;
const DATE_IN_NAME = new RegExp(
  String.raw`(?<![^._ ])(?:${YEAR}(?:[-_ ]?q[1-4]|-\d\d(?:-\d\d)?|년)?|q[1-4](?:[_ ]${YEAR})?|\d\d?월|\d분기|[a-z]{3,9})(?![^._ ])`,
  'gi',
);

/**
 * Reduces the ways that data holds time to two: dated rows, and a column of earlier values. Sheets
 * for two periods are joined, and columns named for dates become rows.
 */
export function reshape(sheets: Sheet[]): Sheet[] {
  const kept = new Set(sheets);
  for (const earlier of sheets) {
    const { age } = meaningOf(earlier.name);
    const isLater = (sheet: Sheet): boolean =>
      namesOf(sheet) === namesOf(earlier) && meaningOf(sheet.name).age < age;
    const later = age > 0 ? sheets.find(isLater) : undefined;
    if (later && kept.delete(earlier)) join(later, earlier);
  }
  return [...kept].flatMap(splitDatedFields);
}

function namesOf({ fields }: Sheet): string {
  return [...fields.keys()].sort().join();
}

function numericFields({ fields, rows }: Sheet): Field[] {
  return [...fields.values()].filter((field) => numbersOf(field, rows));
}

/** Joins last week's sheet into this week's, matching rows by their labels. */
function join(later: Sheet, earlier: Sheet): void {
  const numbers = numericFields(earlier);
  const labels = [...earlier.fields.values()].filter((field) => !numbers.includes(field));
  const keyOf = ({ fields }: Sheet, row: number): string =>
    labels.map(({ name }) => String(fields.get(name)?.cells[row])).join('\n');
  const rows = new Map(Array.from({ length: later.rows }, (_, row) => [keyOf(later, row), row]));
  const joined = numbers.map((field): Field => ({
    ...field,
    name: `previous ${field.name}`,
    cells: [],
  }));

  for (let row = 0; row < earlier.rows; row++) {
    const key = keyOf(earlier, row);
    const into = rows.get(key) ?? later.rows++;
    rows.delete(key);
    for (const { name, cells } of labels) {
      const label = later.fields.get(name);
      if (label) label.cells[into] = cells[row];
    }
    for (const [index, { cells }] of joined.entries()) cells[into] = numbers[index]?.cells[row];
  }
  for (const field of joined) later.fields.set(field.name, field);
}

/** Columns such as `2025` and `2026`, or `sales_q1` and `sales_q2`, become a row for each date. */
function splitDatedFields(sheet: Sheet): Sheet[] {
  const dated = [...sheet.fields.values()].flatMap((field) => {
    const date = field.name.match(DATE_IN_NAME)?.find((part) => dateOf(part.replace('_', ' ')));
    if (!date || !numbersOf(field, sheet.rows)) return [];
    const measure = field.name.replace(date, '').replace(/^[._ ]+|[._ ]+$/g, '') || 'value';
    return [{ field, date: date.replace('_', ' '), measure }];
  });
  const dates = [...new Set(dated.map(({ date }) => date))];
  const [first] = dated;
  const measures = groupBy(dated, ({ measure }) => measure);
  const isGrid = dates.length * measures.size <= 2 * dated.length;
  if (!first || dates.length < 2 || !isGrid) return [sheet];

  const { rows } = sheet;
  const spread = (
    field: Field,
    cellAt: (date: string, row: number) => Field['cells'][number],
  ): Field => ({
    ...field,
    cells: dates.flatMap((date) => Array.from({ length: rows }, (_, row) => cellAt(date, row))),
  });
  const numbers = numericFields(sheet);
  const fields = [
    ...[...sheet.fields.values()]
      .filter((field) => rows > 1 && !numbers.includes(field))
      .map((label) => spread(label, (_, row) => label.cells[row])),
    spread({ ...first.field, name: 'date' }, (date) => date),
    ...[...measures].map(([name, group]) =>
      spread(
        { ...group[0].field, name },
        (date, row) => group.find((it) => it.date === date)?.field.cells[row],
      ),
    ),
  ];
  for (const { field } of dated) sheet.fields.delete(field.name);
  const long = {
    ...sheet,
    rows: rows * dates.length,
    fields: new Map(fields.map((it) => [it.name, it])),
  };
  return [long, sheet];
}
