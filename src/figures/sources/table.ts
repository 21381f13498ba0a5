import type { Source } from '../../core/figure.js';
import { datesOf, isTotal, numbersOf } from './cells.js';
import { columnOf, linkColumns, type Column } from './column.js';
import { isSequence, isUnique, keyLabelOf, labelOf, type Label } from './label.js';
import { lastKeyOf, meaningOf } from './meaning.js';
import { seriesOf, type DateColumn, type Series } from './series.js';
import type { Sheet } from './sheets.js';

export interface Table {
  /** Stems of the table's name. */
  words: string[];
  source: Source;
  /** This is the one-row table that holds all single values. */
  isRecord: boolean;
  /** How many labels are needed to identify a row. */
  identifyingLabels: number;
  /** Row indexes, in time order for a series. The totals row is left out. */
  rows: number[];
  totalRow?: number;
  /** The number of rows that were read, if the data says that there are more. */
  truncatedAt?: number;
  columns: Column[];
  labels: Label[];
  dateColumns: DateColumn[];
  /** Present if dates, and not labels, distinguish the rows. */
  series?: Series;
  /** The rows are numbered periods in rising order, such as "Sprint 21". */
  isSequence: boolean;
}

export function tableOf(sheet: Sheet): Table | undefined {
  const fields = [...sheet.fields.values()];
  const [first] = fields;
  if (!first) return undefined;
  const columns: Column[] = [];
  const labels: Label[] = [];
  const dateColumns: DateColumn[] = [];
  for (const field of fields) {
    const dates = datesOf(field);
    const numbers = dates ? undefined : numbersOf(field, sheet.rows);
    if (dates) dateColumns.push({ ...labelOf(field), dates });
    else if (numbers) columns.push(columnOf(field, sheet, numbers));
    else labels.push(labelOf(field));
  }
  linkColumns(columns);

  const all = Array.from({ length: sheet.rows }, (_, row) => row);
  const totalRow = [0, sheet.rows - 1].find(
    (row) => sheet.rows > 2 && [...labels, ...dateColumns].some(({ cells }) => isTotal(cells[row])),
  );
  const rows = all.filter((row) => row !== totalRow);
  const series = seriesOf(dateColumns, labels, rows);

  const words = meaningOf(lastKeyOf(sheet.name)).words;
  const keys = columns.filter(({ isKey }) => isKey && sheet.rows > 1).map(keyLabelOf);
  const identifyingLabels = labels[0] && isUnique(labels[0], rows) ? 1 : 2;
  return {
    words,
    source: first.source,
    isRecord: sheet.name === '' && sheet.rows === 1,
    identifyingLabels,
    rows,
    totalRow,
    columns,
    labels: [...labels, ...keys],
    dateColumns,
    series,
    isSequence: !series && [...labels, ...keys].some((label) => isSequence(label, rows)),
  };
}
