import { firstIndex } from '../../core/collections.js';
import { DAY_MS } from '../../core/duration.js';
import type { Subject } from '../answer/subjects.js';
import type { TimeFrame } from '../answer/times.js';
import type { NamedRows } from '../sources/names.js';
import type { Series } from '../sources/series.js';
import type { Table } from '../sources/table.js';
import { compareTo, type DateParts } from '../text/dates.js';

/**
 * The rows common to all subjects, in table order. If there are none, the narrowest subject's rows.
 */
export function rowsOf(subjects: Subject[], table: Table): number[] {
  const [narrowest, ...others] = subjects
    .map(({ named }) => rowsNamed(named, table))
    .sort((a, b) => a.length - b.length);
  if (!narrowest) return table.rows;
  const sets = others.map((rows) => new Set(rows));
  const shared = narrowest.filter((row) => sets.every((rows) => rows.has(row)));
  return shared.length > 0 ? shared : narrowest;
}

/**
 * The rows selected by all subjects but `one`: for "North's desks" without "desks", North's rows.
 */
export function rowsWithout(one: Subject, subjects: Subject[], table: Table): number[] {
  const others = subjects.filter((subject) => subject !== one);
  return rowsOf(others, table);
}

export function rowsNamed(names: NamedRows[], table: Table): number[] {
  const own = names.filter((named) => named.table === table);
  if (own.length < 2) return own[0]?.rows ?? [];
  const rows = new Set(own.flatMap((named) => named.rows));
  return table.rows.filter((row) => rows.has(row));
}

/**
 * Filters rows by date. A date that the table cannot compare (a day, against weekdays) keeps all.
 */
export function rowsWithin(
  { on, since, until, isWeek }: TimeFrame,
  rows: number[],
  table: Table,
): number[] {
  const columns = table.series ? [table.series] : table.dateColumns;
  if (columns.length === 0 || !(on ?? since ?? until)) return rows;
  if (isWeek && on && table.series)
    return weekFrom(rowsWithin({ on }, rows, table)[0], rows, table.series);
  const [days, first, last] = [
    on?.map(compareTo),
    since && compareTo(since),
    until && compareTo(until),
  ];
  const holds = (date: DateParts | undefined): boolean =>
    date !== undefined &&
    (!days || days.some((day) => !day(date))) &&
    !(first && first(date) < 0) &&
    !(last && last(date) > 0);
  const near = table.series
    ? rowsNear(on?.length === 1 ? on[0] : undefined, rows, table.series)
    : rows;
  return near.filter((row) => columns.some(({ dates }) => holds(dates[row])));
}

function weekFrom(first: number | undefined, rows: number[], { times }: Series): number[] {
  const start = times[first ?? -1] ?? NaN;
  return rows.filter(
    (row) => (times[row] ?? NaN) >= start && (times[row] ?? NaN) < start + 7 * DAY_MS,
  );
}

/** Narrows a sorted series by binary search, when the date has a year and a month. */
function rowsNear(date: DateParts | undefined, rows: number[], { dates }: Series): number[] {
  const isDay =
    date?.year !== undefined && date.month !== undefined && dates[rows[0] ?? 0]?.year !== undefined;
  if (!isDay) return rows;
  const compare = compareTo({ year: date.year, month: date.month, day: date.day });
  const firstWhere = (holds: (order: number) => boolean): number =>
    firstIndex(rows, (row) => holds(compare(dates[row] ?? {})));
  return rows.slice(
    firstWhere((order) => order >= 0),
    firstWhere((order) => order > 0),
  );
}
