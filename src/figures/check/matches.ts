import { isThroughout, type Claim } from '../answer/claims.js';
import * as cues from '../answer/cues/index.js';
import type { Column } from '../sources/column.js';
import type { SourceData } from '../sources/index.js';
import { countsOf } from './counts.js';
import { formula, termOf, type Formula, type Derivation } from './derivations.js';
import { factorsOf, isTrueOf, valuesOf } from './fit.js';
import { formulasOf } from './formulas.js';
import { rowSetsOf } from './row-sets.js';
import type { Scope } from './scope.js';

/** A derivation that a claim's wording allows, with the scope and formula that made it. */
export interface Candidate {
  claim: Claim;
  scope: Scope;
  formula: Formula;
  derivation: Derivation;
}

/** A candidate that equals the claim's number. `value` is unrounded, in the claim's unit. */
export interface Match extends Candidate {
  value: number;
}

export function candidatesIn(claim: Claim, scope: Scope, data: SourceData): Candidate[] {
  const counts = countsOf(claim, scope, data).map((derivation) => ({
    claim,
    scope,
    formula: () => derivation,
    derivation,
  }));
  return [...scope.columns.flatMap((column) => candidatesFrom(column, claim, scope)), ...counts];
}

/**
 * The candidates that equal the claim's number: cells before calculations, exact before rounded.
 */
export function matchesAmong(candidates: Candidate[], scopes: Scope[], data: SourceData): Match[] {
  const amount = candidates[0]?.claim.amount;
  if (!amount) return [];
  // "12,000" is not taken as 12,400 rounded if another cell holds exactly 12,000.
  const isRound = amount.roundTolerance > amount.tolerance && !cellWith(amount.value, data);
  const isOnlyColumn = scopes.flatMap(({ columns }) => columns).length === 1;

  const matches = candidates.filter(mayMeetBound).flatMap((candidate) => {
    const { claim, derivation } = candidate;
    const isOpen = isOnlyColumn && !claim.rank && derivation.operation === 'value';
    return valuesOf(claim, derivation)
      .filter((value) => isTrueOf(amount, value, { isRound, isOpen }))
      .map((value) => ({ ...candidate, value }));
  });
  const missOf = ({ derivation, value }: Match): number =>
    (derivation.terms.length > 1 ? 2 : 0) + (Math.abs(value) === amount.value ? 0 : 1);
  return matches.sort((a, b) => missOf(a) - missOf(b));
}

/** The first cell that holds exactly this value. */
export function cellWith(value: number, { tables }: SourceData): Derivation | undefined {
  for (const table of tables) {
    for (const column of table.columns) {
      const row = column.values.indexOf(value);
      if (row >= 0) return formula('value', termOf(table, column))([row]);
    }
  }
  return undefined;
}

function candidatesFrom(column: Column, claim: Claim, scope: Scope): Candidate[] {
  const formulas = formulasOf(claim, scope, column);
  if (formulas.length === 0) return [];
  const factors = factorsOf(claim, 'value', termOf(scope.table, column)(scope.rows.slice(0, 2)));
  const options = { isRound: false, isOpen: false };
  const mayHold = (value: number): boolean =>
    factors.some((factor) => isTrueOf(claim.amount, value / factor, options));
  const rowSets = rowSetsOf(claim, scope, column, mayHold);
  return formulas.flatMap((measure) =>
    rowSets.flatMap((rows) => {
      const derivation = measure(rows);
      return derivation ? [{ claim, scope, formula: measure, derivation }] : [];
    }),
  );
}

/**
 * Keeps sums from satisfying a bound by accident: added up, any series is "over 90", and any two
 * teams "both have more than 50".
 */
function mayMeetBound({ claim, scope, derivation }: Candidate): boolean {
  const [{ rows, how }] = derivation.terms;
  if (!claim.amount.bound || rows.length === 1 || how === 'count' || how === 'span') return true;
  const isStraySum = how === 'sum' && scope.table.series && !cues.TOTAL.test(claim.clause);
  return !isStraySum && !isThroughout(claim);
}
