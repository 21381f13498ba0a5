import type { Claim } from '../answer/claims.js';
import type { Column } from '../sources/column.js';
import { meaningOf, scaleIn } from '../sources/meaning.js';
import type { Amount } from '../text/amounts.js';
import { usualFactors, type Unit } from '../text/units.js';
import { kindOf } from './columns.js';
import type { Operation, Derivation, Term } from './derivations.js';

export const FLOAT_ERROR = 1e-12;
/** A number with at least this many digits may be truncated instead of rounded. */
const MIN_TRUNCATED_DIGITS = 4;
/** A bound must be within this factor of the value, so "over 40" does not match 400 by chance. */
const MAX_BOUND_RATIO = 1.25;

interface MatchOptions {
  /** Trailing zeros may be rounding: 12,000 may stand for 12,400. */
  isRound: boolean;
  /** A bound matches at any distance: "over 40" is true of 400. */
  isOpen: boolean;
}

/** Whether an amount, given its rounding and hedge, is true of a value in the same unit. */
export function isTrueOf(
  amount: Amount,
  value: number,
  { isRound, isOpen }: MatchOptions,
): boolean {
  const excess = Math.abs(value) - amount.value;
  const error = amount.value * FLOAT_ERROR;
  if (amount.bound) {
    const reach = isOpen
      ? Infinity
      : Math.max(amount.tolerance, amount.value * (MAX_BOUND_RATIO - 1));
    return excess * amount.bound >= -error && Math.abs(excess) <= reach;
  }
  const tolerance = isRound ? amount.roundTolerance : amount.tolerance;
  const isTruncated =
    amount.precision >= MIN_TRUNCATED_DIGITS &&
    amount.tolerance < 0.5 &&
    excess > 0 &&
    excess < 2 * amount.tolerance;
  return Math.abs(excess) <= tolerance + error || isTruncated;
}

/** The derivation's value in the claim's unit, once for each possible conversion. */
export function valuesOf(claim: Claim, { operation, terms, value }: Derivation): number[] {
  return factorsOf(claim, operation, terms[0]).map((factor) => value / factor);
}

/** The factors that may convert the claim's number to the data's unit. Empty if the units clash. */
export function factorsOf(claim: Claim, operation: Operation, term?: Term): number[] {
  const { unit: stated, value } = claim.amount;
  const kind = kindOf(claim);
  if (operation === 'times') return kind === 'times' ? [1] : [];
  if (operation === 'growth' || operation === 'share' || operation === 'portion') {
    if (kind === 'percent') return stated?.isPoints ? [] : [0.01];
    return !kind && !Number.isInteger(value) && value < 1 ? [1] : [];
  }

  if (term?.how === 'span') return [1];

  const column = term?.column;
  const dataUnit = term && unitOf(term);
  const isPoints =
    operation === 'difference' &&
    dataUnit?.kind === 'percent' &&
    /^(?:point|pt)s$/.test(claim.noun ?? '');
  if (kind === 'percent' || isPoints)
    return column &&
      operation !== 'per' &&
      (operation === 'value' || dataUnit || column.words.length === 0)
      ? percentFactors(column, dataUnit)
      : [];
  if (kind && dataUnit && kind !== dataUnit.kind) return [];
  if (stated?.currency && dataUnit?.currency && stated.currency !== dataUnit.currency) return [];
  const sizes = dataUnit?.sizes;
  // The scale may be in a table cell's header: "Sales ($K): 42".
  const [, scale] = /: +$/.test(claim.lead) ? (scaleIn(claim.lead) ?? []) : [];
  if (scale) return [1, scale / (sizes?.[0] ?? 1)];
  if (!stated?.sizes || !sizes) return usualFactors(stated);
  return stated.sizes.flatMap((size) => sizes.map((dataSize) => size / dataSize));
}

/** A term's unit. In `{ metric: "revenue", value: 4200 }`, it comes from the row's name. */
function unitOf({ how, column, table, rows }: Term): Unit | undefined {
  if (how === 'count') return { kind: 'count' };
  if (!column || column.unit || column.words.length > 0 || column.isChange || rows.length > 1)
    return column?.unit;
  return table.labels.map(({ cells }) => meaningOf(cells[rows[0] ?? 0] ?? '').unit).find(Boolean);
}

/** Data may hold 12.5% as 12.5 or as 0.125. */
function percentFactors(
  { least, most, isWhole, isChange, name }: Column,
  dataUnit: Unit | undefined,
): number[] {
  if (dataUnit && dataUnit.kind !== 'percent') return [];
  const largest = Math.max(most, -least);
  const isRate = isChange || dataUnit !== undefined;
  const isFraction = largest <= 1 || (isRate && !isWhole && !/pct|percent|%/.test(name));
  // A `bounce_rate` of 0.42 is 42%, and never 0.42%.
  const isOnlyFraction =
    dataUnit !== undefined &&
    largest <= 1 &&
    /rat(?:e|io)|share/i.test(name) &&
    !/pct|percent|%/i.test(name);
  return [
    ...((isRate || largest <= 100) && !isOnlyFraction ? [1] : []),
    ...(isFraction ? [0.01] : []),
  ];
}
