import type { Claim } from '../answer/claims.js';
import * as cues from '../answer/cues/index.js';
import type { TimeFrame } from '../answer/times.js';
import type { Column } from '../sources/column.js';
import type { NamedRows } from '../sources/names.js';
import type { Series } from '../sources/series.js';
import { hasParts, type DateParts } from '../text/dates.js';
import { mayCompare } from './columns.js';
import { fixed, termOf, type TermOf } from './derivations.js';
import { rowsOf, rowsWithin } from './rows.js';
import { isLongSeries, type Scope } from './scope.js';

/** The possible baselines of a change, or of a word such as "rose" or "fewer". */
export function baselinesOf(claim: Claim, scope: Scope, column: Column): TermOf[] {
  const { table } = scope;
  const comparedWith = namedRows(claim.comparedWith, claim, scope, column);
  if (comparedWith.length > 0) return comparedWith;
  const earlier = earlierValues(claim.when, scope, column);
  if (earlier.length > 0 && claim.direction?.isComparison === false) return earlier;

  const isNamedBeside = ({ words, after, isTarget }: Column): boolean =>
    (isTarget && earlier.length === 0 && claim.role === 'change') ||
    (!after &&
      words.some((word) => claim.sentence.words.has(word) && !column.words.includes(word)));
  return [
    ...table.columns
      .filter((it) => isNamedBeside(it) && mayCompare(it, column))
      .map((beside) => termOf(table, beside)),
    ...(cues.AVERAGE.test(claim.clause)
      ? [fixed(termOf(table, column, 'mean'), table.rows)]
      : earlier),
    ...(claim.role === 'level' ? [] : namedRows(claim.others, claim, scope, column)),
  ];
}

/** The largest other row, the baseline of "Web leads by 32" and "the gap between Core and Web". */
export function bestOfOthers({ table, rows }: Scope, column: Column): TermOf {
  const valueOf = (row: number): number => column.values[row] ?? -Infinity;
  const field = (rows.length > 1 ? rows : table.rows).filter((row) => !Number.isNaN(valueOf(row)));
  const leaders = field.sort((a, b) => valueOf(b) - valueOf(a)).slice(0, 2);
  return (own) =>
    termOf(
      table,
      column,
    )(own.length > 1 ? [] : leaders.filter((row) => row !== own[0]).slice(0, 1));
}

/** Baselines at an earlier time: the previous period's column, or earlier rows of a series. */
export function earlierValues(when: TimeFrame, scope: Scope, column: Column): TermOf[] {
  const { table, named } = scope;
  const { series } = table;
  const before = column.before ? [termOf(table, column.before)] : [];
  const cell = termOf(table, column);
  if (table.isSequence)
    return [...before, ([row = 0, more]) => cell(more === undefined ? [row - 1] : [])];
  if (!series) return before;

  const timeOf = ([row = 0]: number[]): number => series.times[row] ?? 0;
  const since =
    (start: number[]): TermOf =>
    (rows) =>
      timeOf(start) < timeOf(rows) ? cell(sameLine(rows, start, series)) : undefined;
  const atTimeOf = (row: number | undefined): number[] => sameTime(row, named, series);
  if (when.against) {
    const others = rowsWithin({ on: [when.against] }, named, table);
    return [(rows) => cell(sameLine(rows, others, series))];
  }
  if (when.since) {
    // "Since March" may compare with March's first day, its last day, or the whole month.
    const start = rowsWithin({ on: [when.since] }, named, table);
    return [atTimeOf(start[0] ?? scope.rows[0]), atTimeOf(start.at(-1)), start].map(since);
  }
  const step: TermOf = (rows) => cell(stepBefore(rows, when.on?.[0], named, series));
  const isTrend = !scope.isDated || isLongSeries(scope);
  return [...before, step, ...(isTrend ? [since(atTimeOf(named[0]))] : [])];
}

/**
 * Baselines from other named rows. The subject's other labels and its date still apply, so North's
 * desks are compared with North's chairs.
 */
export function namedRows(
  names: NamedRows[],
  { when }: Claim,
  { table, subjects }: Scope,
  column: Column,
): TermOf[] {
  return names
    .filter((named) => named.table === table)
    .map((named): TermOf => {
      const others = subjects.filter((subject) => subject.named[0]?.label !== named.label);
      const rows = rowsOf([...others, { named: [named], strength: 'firm' }], table);
      const term = termOf(table, column)(table.series ? rowsWithin(when, rows, table) : rows);
      return (own) => (own[0] === term?.rows[0] ? undefined : term);
    });
}

/** Keeps the `others` that have the same labels as the one row in `rows`. Several rows keep all. */
function sameLine(rows: number[], others: number[], { lines }: Series): number[] {
  return rows.length > 1 ? others : others.filter((it) => lines[it] === lines[rows[0] ?? 0]);
}

/**
 * The previous step of a series, as large as `rows`: a row, a date, or a period such as a month.
 */
function stepBefore(
  rows: number[],
  period: DateParts | undefined,
  all: number[],
  series: Series,
): number[] {
  const previous = series.previous[rows[0] ?? -1];
  if (previous === undefined) return [];
  if (rows.length === 1) return [previous];
  if (series.times[rows[0] ?? 0] === series.times[rows.at(-1) ?? 0])
    return sameTime(previous, all, series);
  if (!period) return [];

  const { year, quarter, month, day } = series.dates[previous] ?? {};
  const earlier = {
    year,
    quarter: period.quarter && quarter,
    month: period.month && month,
    day: period.day && day,
  };
  return all.filter((row) => hasParts(series.dates[row] ?? {}, earlier));
}

function sameTime(row: number | undefined, rows: number[], { times }: Series): number[] {
  return row === undefined ? [] : rows.filter((it) => times[it] === times[row]);
}
