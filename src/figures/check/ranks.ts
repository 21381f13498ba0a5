import { groupBy } from '../../core/collections.js';
import * as cues from '../answer/cues/index.js';
import type { Rank } from '../answer/trends.js';
import type { Column } from '../sources/column.js';
import { polarityOf } from '../sources/meaning.js';
import { earlierValues } from './baselines.js';
import { bestNamed } from './columns.js';
import { formula, termOf, type Formula, type Derivation } from './derivations.js';
import { describeDerivation } from './describe.js';
import type { Match } from './matches.js';
import { rowsWithin, rowsWithout } from './rows.js';

/** The entries of a ranking, each a set of rows. */
type Competitors = number[][];

const PLACES = ['', '', 'second ', 'third '];

/** Why the claimed rank is wrong. Undefined if any reasonable way of ranking confirms it. */
export function rankContradiction(match: Match): string | undefined {
  const { claim, scope, derivation } = match;
  const { rank } = claim;
  const [{ column }] = derivation.terms;
  if (!rank || !column) return undefined;
  // Neither of these can be ranked: "Core peaked at 50" only reads a `max` column, and "its
  // highest" needs a history that the table lacks.
  const isOwnPeak = column.summary === 'extreme' && scope.subjects.length > 0;
  if (isOwnPeak || (!scope.table.series && cues.OWN_RECORD.test(claim.clause))) return undefined;

  const polarity = rank.isJudgement && !rank.ofChange ? polarityOf(column) : 1;
  const orders = polarity === 0 ? [rank.order, -rank.order] : [rank.order * polarity];
  let contradiction: string | undefined;
  for (const competitors of competitorSetsOf(match, rank)) {
    for (const measure of measuresOf(match, rank, column)) {
      for (const order of orders) {
        const reason = contradictionIn(competitors, measure, order, match, rank);
        if (!reason) return undefined;
        contradiction ??= reason;
      }
    }
  }
  return contradiction;
}

function contradictionIn(
  competitors: Competitors,
  measure: Formula,
  order: number,
  { claim, derivation }: Match,
  { place, ofChange }: Rank,
): string | undefined {
  // The largest drop is the most negative change, and rises are not ranked among drops.
  const sizeOf = ({ value }: Derivation): number =>
    !ofChange ? value : ofChange.sign ? value * ofChange.sign : Math.abs(value);
  const counts = (it: Derivation | undefined): it is Derivation =>
    it !== undefined && (!ofChange?.sign || sizeOf(it) > 0);
  const own = measure(derivation.terms[0].rows);
  if (counts(own)) {
    // Counts without keeping the derivations, which for a long table would strain garbage
    // collection.
    const isAhead = (it: Derivation | undefined): boolean =>
      counts(it) && (sizeOf(it) - sizeOf(own)) * order > 0;
    const ahead = competitors.filter((rows) => isAhead(measure(rows))).length;
    if (ahead >= place - 1 && ahead < place - 1 + claim.listed) return undefined;
  }
  const standings = competitors.map(measure).filter(counts);
  const holder = standings.sort((a, b) => (sizeOf(b) - sizeOf(a)) * order)[place - 1];
  const title = `${PLACES[place] ?? ''}${order > 0 ? 'largest' : 'smallest'}${ofChange ? ' such change' : ''}`;
  return `it is not the ${title}${holder ? `, since ${describeDerivation(holder)}` : ''}`;
}

/** The formulas to rank by, which may differ from the figure's: "Web grew the most, to 73". */
function measuresOf(
  { claim, scope, derivation, formula: stated }: Match,
  rank: Rank,
  column: Column,
): Formula[] {
  const { table } = scope;
  const current = { ...scope, columns: table.columns.filter(({ after }) => !after), isDated: true };
  const named = rank.words.size > 0 ? (bestNamed([current], rank.words)[0]?.columns ?? []) : [];
  const isOwnColumn = named.length === 0 || named.includes(column) || column.after !== undefined;
  const isChange = derivation.terms.length > 1 || column.isChange;
  if (isOwnColumn && (rank.ofChange ? isChange : claim.role !== 'change')) return [stated];

  const columns = isOwnColumn ? [column] : named;
  const levelOf = (it: Column): Formula => formula('value', termOf(table, it));
  // "Web has the most, up 13" ranks the level, not the change.
  if (!rank.ofChange) return [...columns.map(levelOf), ...(isChange ? [stated] : [])];
  const changes = columns.flatMap((it) => {
    const [base] = earlierValues({}, current, it);
    return base
      ? [formula('difference', termOf(table, it), base), formula('growth', termOf(table, it), base)]
      : [];
  });
  return [...changes, ...table.columns.filter((it) => it.isChange).map(levelOf)];
}

/**
 * The possible rankings: among all rows, among rows with the subject's other labels, and in a
 * series among its other dates.
 */
function competitorSetsOf(
  { claim: { when, dateRange, clause }, scope, derivation }: Match,
  rank: Rank,
): Competitors[] {
  const { table, subjects, named } = scope;
  const { series } = table;
  const isGroup = derivation.terms[0].rows.length > 1;
  const alone = (rows: number[]): Competitors => rows.map((row) => [row]);
  const byName = (isGroup || series || subjects.length > 1 ? subjects : []).map(
    (subject): Competitors => {
      const rows = rowsWithin(series ? when : {}, rowsWithout(subject, subjects, table), table);
      return [...groupBy(rows, (row) => subject.named[0]?.label.cells[row]).values()];
    },
  );
  if (!series)
    return isGroup ? byName : [alone(table.rows), ...(named.length > 1 ? [alone(named)] : byName)];

  const parts = Object.keys({ year: true, ...when.on?.[0] });
  const periodOf = (row: number): string => JSON.stringify(series.dates[row], parts);
  const window = rowsWithin(
    { ...dateRange, on: rank.isWithinDate ? when.on : undefined },
    named,
    table,
  );
  const inTime = isGroup
    ? [...groupBy(named, periodOf).values()]
    : alone(window.length > 1 ? window : named);
  const [overTime, others] = [[inTime], byName].map((fields) =>
    fields.filter(({ length }) => length > 1),
  );
  // "Pro was the biggest in Q2" ranks products, and "Pro peaked in Q2" ranks quarters.
  const isAmongRows = scope.isDated && others?.length && !cues.OVER_TIME.test(clause);
  return [...(isAmongRows ? [] : (overTime ?? [])), ...(others ?? [])];
}
