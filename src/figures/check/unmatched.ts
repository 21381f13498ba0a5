import type { Claim } from '../answer/claims.js';
import * as cues from '../answer/cues/index.js';
import type { SourceData } from '../sources/index.js';
import { isCountNoun } from '../sources/meaning.js';
import { stem } from '../text/words.js';
import { kindOf } from './columns.js';
import { namesRows } from './counts.js';
import { describeDerivation, describeTerm } from './describe.js';
import { contradicted, untraced, type Finding } from './finding.js';
import { valuesOf } from './fit.js';
import { candidatesIn, cellWith } from './matches.js';
import { isAboutAll } from './row-sets.js';
import type { Scope } from './scope.js';

const MAX_CORRECTIONS = 3;

/**
 * The finding for a number that matched nothing. Undefined for an idiom ("two things stand out").
 */
export function explainUnmatched(
  claim: Claim,
  scopes: Scope[],
  data: SourceData,
): Finding | undefined {
  const { amount, subjects, words } = claim;
  const counted = scopes.filter(({ table }) => namesRows(claim, table));
  // "There are five teams" is a count that can be checked, and "two teams stand out" is not.
  const isCount = counted.some(
    ({ table }) =>
      amount.value > table.rows.length || claim.direction || cues.ALL.test(claim.clause),
  );
  const relevant = isCount ? counted : scopes.filter((scope) => isAboutScope(claim, scope, data));
  const isPronoun = amount.value === 1 && (subjects.length === 0 || words.size === 0);
  if (amount.isIdiom && !isCount && (relevant.length === 0 || counted.length > 0 || isPronoun))
    return undefined;

  const expected = relevant
    .flatMap((scope) => candidatesIn(claim, scope, data))
    .map(({ derivation }) => derivation)
    .filter(
      (derivation) =>
        isCount !== Boolean(derivation.terms[0].column) && valuesOf(claim, derivation).length > 0,
    )
    .filter(({ operation }) => operation !== 'share' || kindOf(claim) === 'percent');
  const elsewhere = relevant.length > 0 ? cellWith(amount.value, data) : undefined;
  const facts = [
    ...new Set(expected.slice(0, MAX_CORRECTIONS).map(describeDerivation)),
    ...(elsewhere ? [`that number is ${describeTerm(elsewhere.terms[0])}`] : []),
  ];
  return facts.length > 0 ? contradicted(facts.join('; ')) : untraced();
}

/** Whether the claim is about this table's contents, in which case stray text cannot confirm it. */
export function isAboutScope(claim: Claim, scope: Scope, data: SourceData): boolean {
  const { noun, words, lead, rank, clause } = claim;
  // In "per 1,000 people", the number is part of a unit.
  if (lead.endsWith(' per ')) return false;
  if (scope.columns.some((column) => column.words.some((word) => words.has(word)))) return true;
  const hasUnit = scope.columns.some(({ unit }) => unit && unit.kind === claim.amount.unit?.kind);
  if (
    noun &&
    !hasUnit &&
    /^(?!points$)[a-z]/.test(noun) &&
    !data.words.has(stem(noun)) &&
    !isCountNoun(noun)
  )
    return false;

  const isNamed =
    scope.subjects.length > 0 || scope.isDated || (rank !== undefined && !scope.table.isRecord);
  return scope.columns.some(
    (column) =>
      !column.isKey && (isNamed || (isAboutAll(claim, scope, column) && !cues.RATIO.test(clause))),
  );
}
