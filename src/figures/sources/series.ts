import { timeOf, type DateParts } from '../text/dates.js';
import { isUnique, type Label } from './label.js';

export interface DateColumn extends Label {
  dates: (DateParts | undefined)[];
}

export interface Series extends DateColumn {
  /** Each row's sort key in time. */
  times: number[];
  /** Each row's line (its labels, joined). `previous` is the row before it in the same line. */
  lines: string[];
  previous: (number | undefined)[];
}

/** Makes a series if the table has dates and no unique label. Sorts `rows` by time, in place. */
export function seriesOf(
  dateColumns: DateColumn[],
  labels: Label[],
  rows: number[],
): Series | undefined {
  const [first, ...others] = dateColumns;
  if (!first || rows.length < 2 || labels.some((label) => isUnique(label, rows))) return undefined;
  // Merges `year` and `month`, or `date` and `time`. Of `start` and `end`, the first wins.
  const dates = first.dates.map((date, row) =>
    others.length > 0
      ? (Object.assign({}, ...others.map((it) => it.dates[row]), date) as DateParts)
      : date,
  );
  // With no year, as in Nov, Dec, Jan, only the order of the rows tells which came first.
  const seen = new Map<string | undefined, number>();
  const times = Array.from(dates, (date, row) => {
    if (!date) return -Number.MAX_VALUE;
    const cell = first.cells[row];
    if (date.year === undefined && !seen.has(cell)) seen.set(cell, seen.size);
    return date.year === undefined ? (seen.get(cell) ?? 0) : timeOf(date);
  });
  rows.sort((a, b) => (times[a] ?? 0) - (times[b] ?? 0));

  const lines = Array.from(dates, (_, row) => labels.map(({ cells }) => cells[row]).join('\n'));
  const latest = new Map<string | undefined, number>();
  const previous: Series['previous'] = Array.from(dates, () => undefined);
  for (const row of rows) {
    previous[row] = latest.get(lines[row]);
    latest.set(lines[row], row);
  }
  return { ...first, dates, times, lines, previous };
}
