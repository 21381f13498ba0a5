import type { Claim } from '../answer/claims.js';
import * as cues from '../answer/cues/index.js';
import type { SourceData } from '../sources/index.js';
import type { Series } from '../sources/series.js';
import type { Table } from '../sources/table.js';
import { stem, synonymsOf } from '../text/words.js';
import { earlierValues } from './baselines.js';
import { kindOf } from './columns.js';
import { termOf, type Derivation, type Term } from './derivations.js';
import { restOf, mentionedRows } from './row-sets.js';
import { rowsWithin } from './rows.js';
import { hasFixedRows, type Scope } from './scope.js';

const STREAK = /#+ (?:straight|consecutive|\w+ (?:in a row|running)|연속)/;
const ROW_NOUNS = ['row', 'record', 'entry', 'item', 'result', '곳'].map(stem);

/** Counts of rows and lengths of time: "3 regions", "2 of the 4 teams rose", "over 7 days". */
export function countsOf(claim: Claim, scope: Scope, data: SourceData): Derivation[] {
  const { table, rows } = scope;
  const kind = kindOf(claim);
  if (table.isRecord || claim.role === 'from' || claim.role === 'to') return [];
  if (table.series && STREAK.test(claim.clause)) return streaksOf(claim, scope);
  if (kind === 'duration') return table.series ? spansOf(claim, scope, table.series) : [];
  if ((kind && kind !== 'count') || !(namesRows(claim, table) || mayCountRows(claim, scope, data)))
    return [];

  const pools = [
    ...new Set([
      rows,
      rowsWithin(claim.when, rows, table),
      ...(hasFixedRows(scope) ? [] : [table.rows]),
    ]),
  ];
  const qualifying =
    claim.role === 'whole' ? [] : pools.flatMap((pool) => rowsThatQualify(claim, scope, pool));
  const others = [mentionedRows(claim, scope), restOf(claim, scope)].filter(
    ({ length }) => length > 0,
  );
  const sets = [...(qualifying.length > 0 ? qualifying : pools), ...others];
  // Counts distinct labels too: "4 regions" in a table with a row per region and product.
  const distinct = table.labels
    .filter(({ words }) => isNoun(claim, words))
    .flatMap(({ cells }) =>
      sets.map((set) => [...new Map(set.map((row) => [cells[row], row])).values()]),
    );
  return [...distinct, ...sets].map((set) =>
    derivationOf({ how: 'count', table, rows: set, value: set.length }),
  );
}

/** Whether the noun after the figure names the table's rows, as "regions" does in "3 regions". */
export function namesRows(claim: Claim, { isRecord, words, labels, columns }: Table): boolean {
  const nouns = [...ROW_NOUNS, ...words, ...labels.flatMap((label) => label.words)];
  return (
    !isRecord &&
    isNoun(
      claim,
      nouns.filter((noun) => !columns.some((it) => it.words.includes(noun))),
    )
  );
}

/**
 * Without such a noun, a figure counts rows only if nothing else in the claim suggests a measure.
 */
function mayCountRows(
  { words, amount, role, noun }: Claim,
  scope: Scope,
  { lists }: SourceData,
): boolean {
  const isOneRow = hasFixedRows(scope) && scope.rows.length === 1 && scope.table.columns.length > 0;
  return (
    !isOneRow &&
    words.size === 0 &&
    !amount.bound &&
    role !== 'change' &&
    (!noun || lists.length === 1)
  );
}

function isNoun({ noun }: Claim, words: string[]): boolean {
  return noun !== undefined && synonymsOf(stem(noun)).some((word) => words.includes(word));
}

/**
 * For each column, the rows that moved in the claimed direction or pass the sentence's threshold.
 */
function rowsThatQualify(
  { sentence, amount, direction }: Claim,
  scope: Scope,
  pool: number[],
): number[][] {
  const { table } = scope;
  const threshold = sentence.amounts.find((it) => it.bound && it !== amount);
  const sign = threshold?.bound ?? direction?.sign;
  if (!sign) return [];
  return table.columns.flatMap((column) => {
    const [base] = earlierValues({}, { ...scope, isDated: true }, column);
    const start = threshold?.value ?? (column.isChange ? 0 : undefined);
    if (column.after || (start === undefined && !base)) return [];
    const cell = termOf(table, column);
    const moveOf = (row: number): number =>
      (cell([row])?.value ?? NaN) - (start ?? base?.([row])?.value ?? NaN);
    return [pool.filter((row) => Math.sign(moveOf(row)) === sign)];
  });
}

/** A series' length, with and without its last step, and any "last 3 days" that fits inside it. */
function spansOf(
  { amount, lead }: Claim,
  { table, rows, named }: Scope,
  { times, dates }: Series,
): Derivation[] {
  const [seconds = 1] = amount.unit?.sizes ?? [];
  const isWindow = cues.RECENT.test(`${lead.replaceAll('#', '')}#`);
  return [...new Set([rows, named])].flatMap((span) => {
    const [first = 0, last = 0] = [span[0], span.at(-1)];
    const steps = span.filter(
      (row, at) => at > 0 && times[row] !== times[span[at - 1] ?? 0],
    ).length;
    const length = dates[first]?.year
      ? ((times[last] ?? 0) - (times[first] ?? 0)) / 1000 / seconds
      : steps;
    const whole = (length * (steps + 1)) / steps;
    return [length, whole, ...(isWindow && amount.value <= whole ? [amount.value] : [])]
      .filter(Number.isFinite)
      .map((value) => derivationOf({ how: 'span', table, rows: span, value }));
  });
}

/** The lengths of the runs in which a column only rose, or only fell: "3 straight weeks". */
function streaksOf({ direction }: Claim, { table, columns, named }: Scope): Derivation[] {
  const streaks = columns.flatMap(({ values }) => {
    const runs: number[][] = [[]];
    for (const [at, row] of named.entries()) {
      const move = Math.sign((values[row] ?? NaN) - (values[named[at - 1] ?? -1] ?? NaN));
      if (move === direction?.sign) runs.at(-1)?.push(row);
      else runs.push([]);
    }
    return runs.filter(({ length }) => length > 1);
  });
  return streaks.map((rows) => derivationOf({ how: 'span', table, rows, value: rows.length }));
}

function derivationOf(term: Term): Derivation {
  return { operation: 'value', terms: [term], value: term.value };
}
