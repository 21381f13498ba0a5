import { isThroughout, type Claim } from '../answer/claims.js';
import * as cues from '../answer/cues/index.js';
import type { Column } from '../sources/column.js';
import type { Series } from '../sources/series.js';
import { readTerms } from '../text/number-words.js';
import { rowsNamed, rowsWithin } from './rows.js';
import { hasFixedRows, type Scope } from './scope.js';

/** In a longer table, a round number that names no row would match some row by chance. */
const SHORT_TABLE_ROWS = 50;
const DISTINCTIVE_DIGITS = 3;
/** The fraction of a series that counts as its start or its end. */
const END_SHARE = 0.1;

/**
 * The sets of rows that a claim may be about: single rows, and groups to add up. `mayHold` filters
 * the cells of a long column cheaply.
 */
export function rowSetsOf(
  claim: Claim,
  scope: Scope,
  column: Column,
  mayHold: (value: number) => boolean,
): number[][] {
  const top = cues.TOP.exec(claim.clause);
  if (top && !hasFixedRows(scope) && scope.rows.length > 1) {
    const order = cues.BOTTOM.test(top[0]) ? -1 : 1;
    const chosen = leaders(scope.rows, column, order, readTerms(top[1] ?? top[2] ?? '').value);
    return [chosen, ...chosen.map((row) => [row])];
  }
  const rest = restOf(claim, scope);
  const alone = [...rowsAlone(claim, scope, column, mayHold), ...rest.slice(0, SHORT_TABLE_ROWS)];
  const groups = new Set([...groupsOf(claim, scope), rest]);
  return [...alone.map((row) => [row]), ...groups].filter((rows) => rows.length > 0);
}

/** Whether the claim is about all its rows together, so that no single cell can match it. */
export function isAboutAll(claim: Claim, scope: Scope, column: Column): boolean {
  const { clause, rank, role, amount } = claim;
  const { table, rows, subjects, isDated } = scope;
  if (
    rows.length < 2 ||
    rank ||
    isThroughout(claim) ||
    subjects.some(({ strength }) => strength === 'either')
  )
    return false;
  const isAverage = cues.AVERAGE.test(clause) || cues.MEDIAN.test(clause);
  if (isAverage && !isDated && role !== 'change' && !cues.FIRST.test(clause)) return true;
  if (cues.SHARE.test(clause)) return false;
  if (table.series) return cues.TOTAL.test(clause) && !isRunningTotal(column, rows);

  // "Revenue was $5,000", with no row named, is the total.
  const isAddable =
    (column.unit?.kind === 'money' || column.unit?.kind === 'count') && !column.summary;
  const isGeneral =
    claim.isGeneral &&
    claim.words.size > 0 &&
    table.labels.length > 0 &&
    isAddable &&
    !amount.bound &&
    !cues.RANGE.test(clause);
  return (
    isGeneral || cues.TOTAL.test(clause) || (cues.OVERALL.test(clause) && subjects.length === 0)
  );
}

/** The rows that the sentence names, for this figure or any other. */
export function mentionedRows({ others }: Claim, { table, subjects }: Scope): number[] {
  return rowsNamed([...others, ...subjects.flatMap(({ named }) => named)], table);
}

/** The rows meant by "the other three" or "excluding Core". */
export function restOf(claim: Claim, scope: Scope): number[] {
  if (!cues.OTHERS.test(claim.clause)) return [];
  const mentioned = new Set(mentionedRows(claim, scope));
  return everyRow(claim, scope).filter((row) => !mentioned.has(row));
}

function groupsOf(claim: Claim, scope: Scope): number[][] {
  const { table, rows, subjects } = scope;
  const { series, totalRow } = table;
  if (!series && subjects.some(({ strength }) => strength === 'either')) return [];
  const dated = series ? latestOf(claim, rows, series) : [rowsWithin(claim.when, rows, table)];
  const own = [rows, ...dated].filter(({ length }) => length > 1 || rows.length > 1);
  if (hasFixedRows(scope)) return own;
  return [
    ...own,
    ...(subjects.length > 0 || !series ? [everyRow(claim, scope)] : []),
    totalRow === undefined ? [] : [totalRow],
    cues.TOTAL.test(claim.clause) ? mentionedRows(claim, scope) : [],
  ];
}

function everyRow({ when }: Claim, { table }: Scope): number[] {
  return table.series ? rowsWithin(when, table.rows, table) : table.rows;
}

function rowsAlone(
  claim: Claim,
  scope: Scope,
  column: Column,
  mayHold: (value: number) => boolean,
): number[] {
  const isOfNoRow =
    claim.hasUnknownName &&
    scope.subjects.length === 0 &&
    /^\p{Lu}\p{Ll}+$/u.test(scope.table.labels[0]?.cells[0] ?? '');
  if (isOfNoRow || isAboutAll(claim, scope, column)) return [];
  const rows = rowsAtEnd(claim, scope) ?? scope.rows;
  if (rows.length <= SHORT_TABLE_ROWS) return rows;

  const notable = [1, -1].flatMap((order) => leaders(rows, column, order, claim.rank?.place ?? 1));
  const isDistinctive =
    claim.amount.precision >= DISTINCTIVE_DIGITS ||
    scope.isDated ||
    rows !== scope.rows ||
    claim.rank;
  const matching = isDistinctive ? rows.filter((row) => mayHold(column.values[row] ?? NaN)) : [];
  return [
    ...new Set([
      ...notable,
      ...rows.slice(0, 1),
      ...rows.slice(-1),
      ...matching.slice(0, SHORT_TABLE_ROWS),
    ]),
  ];
}

/** The rows meant by "it started at" or "the latest is". */
function rowsAtEnd(
  { clause, role, rank }: Claim,
  { table, rows, isDated }: Scope,
): number[] | undefined {
  const { series } = table;
  if (!series || isDated || role === 'change' || rank) return undefined;
  const edge = Math.ceil(rows.length * END_SHARE) - 1;
  const timeOf = (row: number | undefined): number => series.times[row ?? 0] ?? 0;
  if (cues.FIRST.test(clause) && role !== 'to')
    return rows.filter((row) => timeOf(row) <= timeOf(rows[edge]));
  if (!cues.LATEST.test(clause) || role === 'from' || role === 'base') return undefined;
  return rows.filter((row) => timeOf(row) >= timeOf(rows.at(-1 - edge)));
}

/** The rows of a series' last date, and the rows of "the last 3 days". */
function latestOf({ clause, sentence }: Claim, rows: number[], { times }: Series): number[][] {
  const end = times[rows.at(-1) ?? 0] ?? 0;
  const spans = (cues.RECENT.test(clause) ? sentence.amounts : []).flatMap(({ value, unit }) =>
    unit?.kind === 'duration' ? (unit.sizes ?? []).map((seconds) => seconds * value * 1000) : [],
  );
  const last = rows.slice(rows.findLastIndex((row) => times[row] !== end) + 1);
  return [
    ...(last.length > 1 ? [last] : []),
    ...spans.map((ms) => rows.filter((row) => (times[row] ?? 0) > end - ms)),
  ];
}

/**
 * The `size` rows with the largest values (smallest if `order` is -1), found without a full sort.
 */
function leaders(rows: number[], { values }: Column, order: number, size: number): number[] {
  const best: number[] = [];
  const scoreOf = (row: number | undefined): number =>
    row === undefined ? -Infinity : (values[row] ?? NaN) * order;
  for (const row of rows) {
    if (!(scoreOf(row) > scoreOf(best[size - 1]))) continue;
    best.splice(best.findLastIndex((it) => scoreOf(it) >= scoreOf(row)) + 1, 0, row);
    best.length = Math.min(best.length, size);
  }
  return best;
}

/** A long series that only grows may be a running total, whose every cell is a total. */
function isRunningTotal({ values, words }: Column, rows: number[]): boolean {
  const isLikely = rows.length > SHORT_TABLE_ROWS || words.some((word) => /^cum|누적/.test(word));
  return (
    isLikely && rows.every((row, at) => (values[row] ?? 0) >= (values[rows[at - 1] ?? row] ?? 0))
  );
}
