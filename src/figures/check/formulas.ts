import type { Claim } from '../answer/claims.js';
import * as cues from '../answer/cues/index.js';
import type { Column } from '../sources/column.js';
import { baselinesOf, bestOfOthers, namedRows } from './baselines.js';
import { kindOf, mayCompare } from './columns.js';
import {
  countOf,
  fixed,
  formula,
  termOf,
  type Formula,
  type Operation,
  type TermOf,
} from './derivations.js';
import { rowsWithin, rowsWithout } from './rows.js';
import type { Scope } from './scope.js';

/** Limits the columns that are paired, since among many some pair would give any number. */
const MAX_PAIRED_COLUMNS = 8;

/** The calculations on a column that the claim's wording allows. */
export function formulasOf(claim: Claim, scope: Scope, column: Column): Formula[] {
  const { role, amount, clause } = claim;
  const kind = kindOf(claim);
  if (role === 'change') {
    // With no baseline in the data, a rate may itself be the change, as may "+120" in `additions`.
    const isLone =
      (kind === 'percent' || amount.sign !== undefined) && !column.before && !scope.table.series;
    const isStored = column.isChange || column.least < 0 || isLone || kind === 'times';
    return [...(isStored ? levels(claim, scope, column) : []), ...changes(claim, scope, column)];
  }
  const isShare = kind === 'percent' && cues.SHARE.test(clause);
  // If the table has a rate column, "Pro converts at 8%" is that rate, not Pro's share of users.
  const isRate =
    !isShare &&
    !/#+ of|전체/.test(clause) &&
    scope.columns.some(({ unit, isChange }) => unit?.kind === 'percent' && !isChange);
  const mayBeShare =
    column.unit?.kind !== 'percent' &&
    (kind === 'percent' || amount.value < 1) &&
    !(isRate && claim.words.size === 0);
  // An unknown verb may describe a change: "it knocked 15 off its backlog".
  const mayBeChange =
    role === 'either' ||
    (role === 'level' &&
      !isShare &&
      (kind === 'percent' ||
        (claim.lead.includes('§') && !cues.isOnlyFiller(claim.lead) && !claim.isPlain)));
  return [
    ...levels(claim, scope, column),
    ...(mayBeShare ? shares(claim, scope, column) : []),
    ...(mayBeChange ? changes(claim, scope, column) : []),
    ...(isShare || column.isChange || column.isKey ? [] : acrossColumns(claim, scope, column)),
  ];
}

function levels({ clause }: Claim, { table }: Scope, column: Column): Formula[] {
  const [isMedian, isMean] = [cues.MEDIAN.test(clause), cues.AVERAGE.test(clause)];
  const isOverall = cues.OVERALL.test(clause);
  const ways = [
    isMedian && 'median',
    (isMean || isOverall) && 'mean',
    (!(isMedian || isMean) || isOverall || cues.TOTAL.test(clause)) && 'sum',
  ] as const;
  return ways
    .filter((how) => how !== false)
    .map((how) => formula('value', termOf(table, column, how)));
}

/**
 * Shares of all rows, of the rows with some of the subject's labels or its date, or of another row.
 */
function shares(claim: Claim, scope: Scope, column: Column): Formula[] {
  const { when, words, others } = claim;
  const { table, subjects, named } = scope;
  const fields = [table.rows, named, ...subjects.map((one) => rowsWithout(one, subjects, table))];
  const wholes = [...new Set(fields)].flatMap((rows) => [rows, rowsWithin(when, rows, table)]);
  const shareOf = (part: TermOf, whole: number[], least: number): Formula => {
    const share = formula('share', part, fixed(part, whole));
    return (rows) => (rows.length >= least && rows.length < whole.length ? share(rows) : undefined);
  };
  const cell = termOf(table, column);
  return [
    ...[...new Set(wholes)].flatMap((whole) => [
      shareOf(cell, whole, 1),
      ...(words.size === 0 ? [shareOf(countOf(table), whole, 2)] : []),
    ]),
    ...namedRows(others, claim, scope, column).map((other) => formula('share', cell, other)),
  ];
}

function changes(claim: Claim, scope: Scope, column: Column): Formula[] {
  const { clause, direction, comparedWith, amount } = claim;
  if (column.isChange || column.isKey) return [];
  const how = cues.AVERAGE.test(clause) && !direction?.isComparison ? 'mean' : 'sum';
  const isGap =
    cues.GAP.test(clause) &&
    direction?.isComparison !== false &&
    comparedWith.length === 0 &&
    !amount.sign;
  const bases = [
    ...baselinesOf(claim, scope, column),
    ...(isGap ? [bestOfOthers(scope, column)] : []),
  ];
  const operations: Operation[] = ['difference', 'growth', 'times'];
  return bases.flatMap((base) =>
    operations.map((it) => formula(it, termOf(scope.table, column, how), base)),
  );
}

/** Calculations across a row's columns: a price per order, a margin, a remainder, or a total. */
function acrossColumns(claim: Claim, { table, columns }: Scope, column: Column): Formula[] {
  const { clause, sentence } = claim;
  const isNamed = ({ words }: Column): boolean => words.some((word) => sentence.words.has(word));
  const beside = table.columns.filter(
    (it) => it !== column && !it.isKey && !it.isChange && !it.after === !column.after,
  );
  const near =
    beside.length < MAX_PAIRED_COLUMNS
      ? beside
      : beside.filter(isNamed).slice(0, MAX_PAIRED_COLUMNS);
  const alike = near.filter((it) => mayCompare(it, column));

  const cell = termOf(table, column);
  const cellsOf = (some: Column[]): TermOf[] => some.map((it) => termOf(table, it));
  const eitherWay = (operation: Operation, some: Column[]): Formula[] =>
    cellsOf(some).flatMap((other) => [
      formula(operation, cell, other),
      formula(operation, other, cell),
    ]);
  const topic = claim.isPlain ? `${claim.heading} ${clause}` : clause;
  const isRatio = cues.RATIO.test(topic);
  const isRemainder = cues.REMAINDER.test(topic);

  if (kindOf(claim) === 'percent') {
    const isOfBefore = column.before && /#+ of/.test(clause);
    return [
      ...eitherWay(
        'share',
        isRatio || claim.subjects.length > 0 || cues.OVERALL.test(clause)
          ? alike
          : alike.filter(isNamed),
      ),
      ...cellsOf(isOfBefore && column.before ? [column.before] : []).map((it) =>
        formula('share', cell, it),
      ),
      // A margin is (revenue − cost) ÷ revenue, which is the growth from revenue to cost, unsigned.
      ...cellsOf(isRemainder ? alike : []).map((cost) => formula('growth', cost, cell)),
      ...(alike.length > 0 && table.rows.length === 1
        ? [formula('portion', cell, ...cellsOf(alike))]
        : []),
      // A win rate is won ÷ (won + lost).
      ...cellsOf(isRatio ? alike : []).map((other) => formula('portion', cell, other)),
    ];
  }
  // "800 reviews" may be the sum of `reviews.positive` and `reviews.negative`.
  const equals = claim.words.size > 0 ? alike.filter((it) => columns.includes(it)) : [];
  const totals = claim.words.size > 0 ? [alike.filter(isNamed)] : [alike];
  const addends = [equals, ...(cues.TOTAL.test(clause) ? totals : [])];
  return [
    ...eitherWay('per', isRatio ? near : []),
    ...eitherWay('difference', isRemainder ? alike : []),
    ...addends
      .filter(({ length }) => length > 0)
      .map((others) => formula('sum', cell, ...cellsOf(others))),
  ];
}
