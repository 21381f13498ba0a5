import type { Citation } from '../../core/figure.js';
import type { Statement } from '../answer/claims.js';
import type { SourceData } from '../sources/index.js';
import type { Table } from '../sources/table.js';
import { compareTo, hasParts, type DateParts, type DateMention } from '../text/dates.js';
import { describeExtent } from './describe.js';
import { contradicted, quoted, untraced, type Finding } from './finding.js';
import { trendContradiction } from './trends.js';

/** Checks that a date is in the data, and that its clause's peak or trend is true. */
export function checkDate(
  date: DateMention,
  statement: Statement | undefined,
  data: SourceData,
): Finding | undefined {
  const contradiction = statement && trendContradiction(statement, data);
  if (contradiction) return contradicted(contradiction);
  if (date.isVague) return undefined;

  const ends = [date.interpretations, ...(date.until ? [[date.until]] : [])];
  const cells = ends.flatMap(
    (interpretations) =>
      interpretations.map((dateParts) => placeOf(dateParts, data)).find(Boolean) ?? [],
  );
  if (cells.length === ends.length) return { verdict: 'traced', cells };
  const table = data.tables.find(({ series }) => series);
  return untraced(table && describeExtent(table, table.rows));
}

function placeOf(stated: DateParts, { tables, texts }: SourceData): Citation | undefined {
  for (const { name, source, dates, cells } of tables.flatMap((it) => [
    ...(it.series ? [it.series] : []),
    ...it.dateColumns,
  ])) {
    const row = dates.findIndex((date) => date && hasParts(date, stated));
    if (row >= 0)
      return { source: source.name, step: source.step, column: name, value: cells[row] };
  }
  const series = tables.find((table) => covers(table, stated))?.series;
  if (series) return { source: series.source.name, step: series.source.step, column: series.name };

  // Text may give the day in one place, and the time in another.
  const { year, month, day, hour, minute, second } = stated;
  const [first, ...others] = [
    { year, month, day },
    { hour, minute, second },
  ]
    .filter((parts) => Object.values(parts).some((part) => part !== undefined))
    .map((parts) => texts.dates.find(({ dateParts }) => hasParts(dateParts, parts)));
  return first && others.every(Boolean) ? quoted(first).cells[0] : undefined;
}

/** Whether the date lies within a series. A time of day does not, if the series has only days. */
function covers({ series, rows }: Table, stated: DateParts): boolean {
  const [first, last] = [series?.dates[rows[0] ?? 0], series?.dates[rows.at(-1) ?? 0]];
  if (!first || !last || stated.weekday !== undefined) return false;
  const compare = compareTo(stated);
  return (
    (stated.hour === undefined || first.hour !== undefined) &&
    compare(first) <= 0 &&
    compare(last) >= 0
  );
}
