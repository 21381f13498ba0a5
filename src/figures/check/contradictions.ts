import { isThroughout, type Claim } from '../answer/claims.js';
import * as cues from '../answer/cues/index.js';
import type { Column } from '../sources/column.js';
import { polarityOf } from '../sources/meaning.js';
import { baselinesOf } from './baselines.js';
import { formula, termOf, type Derivation } from './derivations.js';
import { describeDerivation } from './describe.js';
import { isTrueOf, valuesOf } from './fit.js';
import type { Match } from './matches.js';
import { truncationContradiction, measureContradiction } from './measures.js';
import { rankContradiction } from './ranks.js';
import { isLongSeries } from './scope.js';

/** The largest relative change that still counts as "unchanged". */
const FLAT = 0.05;
/** Columns with these names hold decreases as positive numbers. */
const FALLS = /decreas|declin|drop|delet|remov|lost|churn|refund|감소/i;

/**
 * Why the wording is wrong although the figure's value is in the data. Undefined if it is right.
 */
export function findContradiction(match: Match, earlier: Match[]): string | undefined {
  const partner = partnerOf(match, earlier);
  return (
    signContradiction(match) ??
    measureContradiction(match) ??
    truncationContradiction(match) ??
    (partner ? pairContradiction(match, partner) : directionContradiction(match, earlier)) ??
    everyRowContradiction(match) ??
    rankContradiction(match)
  );
}

/** Whether the change from `before` to `now` has the direction of `sign`. */
export function agrees(sign: number, now: number, before: number): boolean {
  return sign === 0
    ? Math.abs(now - before) <= Math.abs(before) * FLAT
    : Math.sign(now - before) === sign;
}

/**
 * The claimed direction. "Improved" has one only if the column's name tells which way is better.
 */
function signOf({ claim: { direction }, derivation }: Match): number | undefined {
  const { column } = derivation.terms[0];
  if (!direction?.isJudgement) return direction?.sign;
  return (column && direction.sign * polarityOf(column)) || undefined;
}

function isChange({ claim, derivation: { operation, terms } }: Match): boolean {
  if (operation === 'value') return claim.role === 'change' || Boolean(terms[0].column?.isChange);
  return (
    ['difference', 'growth', 'times'].includes(operation) && !cues.REMAINDER.test(claim.clause)
  );
}

/**
 * Catches a wrong sign: "rose by 15" for a fall, "-3" for a gain, or a loss stated as a plain
 * amount.
 */
function signContradiction(match: Match): string | undefined {
  const { claim, derivation } = match;
  const { operation, terms } = derivation;
  const mayBeLoss = signOf(match) === -1 || cues.LOSS.test(claim.clause) || operation === 'growth';
  const said = claim.amount.sign ?? (isChange(match) ? signOf(match) : mayBeLoss ? undefined : 1);
  const value = operation === 'times' ? derivation.value - 1 : derivation.value;
  const isWrong =
    said !== undefined &&
    value * said < 0 &&
    !(operation === 'value' && FALLS.test(terms[0].column?.name ?? ''));
  return isWrong ? describeDerivation(derivation) : undefined;
}

function partnerOf({ claim }: Match, earlier: Match[]): Match | undefined {
  const partner = earlier.find((it) => it.claim.amount === claim.partner);
  const isSameSubject = partner?.claim.subjects[0]?.named[0] === claim.subjects[0]?.named[0];
  return partner?.claim.role !== 'level' || isSameSubject ? partner : undefined;
}

/** In "from 56 to 41", both figures must measure the same thing, and 56 must be the earlier. */
function pairContradiction(match: Match, partner: Match): string | undefined {
  const [from, to] = match.claim.role === 'from' ? [match, partner] : [partner, match];
  const [[start], [end]] = [from.derivation.terms, to.derivation.terms];
  const { labels, series } = end.table;
  const [first = 0, last = 0] = [start.rows[0], end.rows[0]];
  const isInOrder =
    start.table !== end.table ||
    (start.column?.after
      ? start.column.after === end.column &&
        labels.every(({ cells }) => cells[first] === cells[last])
      : !series || (series.times[first] ?? 0) < (series.times[last] ?? 0));
  const sign = signOf(match) ?? signOf(partner);
  const [now, before] = start.table === end.table ? [to.derivation, from.derivation] : [to, from];
  if (isInOrder && (sign === undefined || agrees(sign, now.value, before.value))) return undefined;
  return `${describeDerivation(from.derivation)}, and ${describeDerivation(to.derivation)}`;
}

/** Checks the direction beside a level: "Core rose to 41", "up from 56", "at 41, Core is ahead". */
function directionContradiction(match: Match, earlier: Match[]): string | undefined {
  const { claim, scope, derivation } = match;
  const [{ column, rows, how, table }] = derivation.terms;
  const sign = signOf(match);
  if (
    sign === undefined ||
    !column ||
    derivation.operation !== 'value' ||
    isChange(match) ||
    !movesLevel(claim, column)
  )
    return undefined;

  const now = column.after ?? column;
  const changes = baselinesOf(claim, scope, now).flatMap(
    (base) => formula('difference', termOf(table, now, how), base)(rows) ?? [],
  );
  const [change] = changes;
  if (!change) {
    const stored = claim.direction?.isComparison ? undefined : storedChange(match, now);
    return stored && stored.value * sign < 0 ? describeDerivation(stored) : undefined;
  }
  // An earlier figure may be the baseline: "It was 38 in 1950, and has risen to 60." In a long
  // series, so may any earlier row.
  const said = earlier
    .map((it) => it.derivation.terms[0])
    .filter((it) => table.series && it.column === column);
  const starts = isLongSeries(scope) ? scope.named.slice(0, scope.named.indexOf(rows[0] ?? 0)) : [];
  const isTrue =
    changes.some(({ terms: [it, base] }) => base && agrees(sign, it.value, base.value)) ||
    [...said.map((it) => it.value), ...starts.map((row) => column.values[row] ?? NaN)].some(
      (start) => agrees(sign, derivation.value, start),
    );
  return isTrue ? undefined : describeDerivation(change);
}

/** Whether the claim's direction describes this level, and has a baseline to be checked against. */
function movesLevel(
  { role, rank, amount, direction, comparedWith, clause }: Claim,
  column: Column,
): boolean {
  if (
    role === 'whole' ||
    direction?.isOfChange ||
    rank?.ofChange ||
    (amount.bound && role !== 'to')
  )
    return false;
  if (column.after) return true;
  const hasBaseline = !direction?.isComparison || comparedWith.length > 0 || cues.THAN.test(clause);
  return role !== 'from' && role !== 'base' && hasBaseline;
}

/** The row's value in a column of changes, if exactly one such column belongs to `column`. */
function storedChange({ derivation }: Match, column: Column): Derivation | undefined {
  const [{ table, rows }] = derivation.terms;
  const [stored, another] = table.columns.filter(
    (it) => it.isChange && it.words.every((word) => column.words.includes(word)),
  );
  return stored && !another && rows.length === 1
    ? formula('value', termOf(table, stored))(rows)
    : undefined;
}

/** A claim about several rows must hold for each: "Core and Web have 41", "it stayed below 1". */
function everyRowContradiction({
  claim,
  scope,
  formula: measure,
  derivation,
}: Match): string | undefined {
  const [term, base] = derivation.terms;
  const isListed = scope.subjects.some(
    ({ named, strength }) =>
      strength === 'firm' && named.length > 1 && new Set(named).size === scope.rows.length,
  );
  const isBetweenRows = base?.column === term.column;
  if (term.rows.length > 1 || claim.rank || isBetweenRows || !(isListed || isThroughout(claim)))
    return undefined;

  const holds = (other: Derivation): boolean =>
    valuesOf(claim, other).some((value) =>
      isTrueOf(claim.amount, value, { isRound: true, isOpen: true }),
    );
  const exception = scope.rows.map((row) => measure([row])).find((other) => other && !holds(other));
  return exception && describeDerivation(exception);
}
