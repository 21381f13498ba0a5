import type { Citation } from '../../core/figure.js';
import type { Claim } from '../answer/claims.js';
import * as cues from '../answer/cues/index.js';
import { kindOf } from './columns.js';
import { calculate, type Operation } from './derivations.js';
import { showCalculation } from './describe.js';
import type { Finding } from './finding.js';
import { isTrueOf } from './fit.js';
import type { Match } from './matches.js';

/** A figure that is already traced, with its unrounded value in the unit that the answer used. */
export interface TracedFigure {
  claim: Claim;
  value: number;
  cells: Citation[];
  /** Absent if the figure came from unstructured text. */
  match?: Match;
}

/** A figure may be calculated only from this many of its nearest figures. */
const MAX_NEARBY_FIGURES = 6;

/**
 * Calculates a figure from nearby traced figures, which may come from different tables or from
 * text: "1,840 ms against a baseline of 210 ms, 8.8 times as long".
 */
export function derive(claim: Claim, traced: TracedFigure[]): Finding | undefined {
  const distanceOf = ({ claim: { sentence, amount } }: TracedFigure): number =>
    sentence === claim.sentence
      ? Math.abs(amount.start - claim.amount.start)
      : Number.MAX_SAFE_INTEGER;
  const levels = traced
    .filter((it) => it.claim.role !== 'change' && !it.claim.amount.isIdiom)
    .sort((a, b) => distanceOf(a) - distanceOf(b))
    .slice(0, MAX_NEARBY_FIGURES);
  const pairs = levels.flatMap((first) =>
    levels.filter((second) => isPair(claim, first, second)).map((second) => [first, second]),
  );

  for (const operation of operationsOf(claim)) {
    const choices = operation === 'sum' && levels.length > 2 ? [levels, ...pairs] : pairs;
    const terms = choices.find((choice) => gives(claim, operation, choice));
    if (!terms) continue;
    const calculation = showCalculation(
      operation,
      terms.map(({ value }) => value),
    );
    return { verdict: 'traced', cells: terms.flatMap(({ cells }) => cells), calculation };
  }
  return undefined;
}

function operationsOf(claim: Claim): Operation[] {
  const { role, clause, amount } = claim;
  const kind = kindOf(claim);
  if (kind === 'times') return ['times'];
  if (amount.unit?.isPoints) return ['difference'];
  if (kind === 'percent') return role === 'change' ? ['growth', 'difference'] : ['share', 'growth'];
  const operations = [
    (role === 'change' || role === 'either' || cues.REMAINDER.test(clause)) && 'difference',
    cues.TOTAL.test(clause) && 'sum',
    cues.RATIO.test(clause) && 'per',
  ] as const;
  return operations.filter((operation) => operation !== false);
}

/** Whether `first` can be the claim's own value and `second` its baseline. */
function isPair({ subjects }: Claim, first: TracedFigure, second: TracedFigure): boolean {
  const isBase = ({ claim: { role, period } }: TracedFigure): boolean =>
    role === 'base' || role === 'whole' || period === 'past' || period === 'last';
  const term = first.match?.derivation.terms[0];
  const isOwn = subjects.every(
    ({ named, strength }) =>
      strength !== 'firm' ||
      named.some(({ table, rows }) => term?.table !== table || rows.includes(term.rows[0] ?? -1)),
  );
  return first !== second && isOwn && !(isBase(first) && !isBase(second));
}

function gives(claim: Claim, operation: Operation, terms: TracedFigure[]): boolean {
  const kind = kindOf(claim);
  const kinds = new Set(terms.flatMap((it) => kindOf(it.claim) ?? []));
  const keepsKind = operation === 'difference' || operation === 'sum';
  const changesKind =
    kind !== undefined && !kinds.has(kind) && (kinds.size > 0 || kind === 'percent');
  if ((operation !== 'per' && kinds.size > 1) || (keepsKind && changesKind)) return false;

  const value =
    calculate(operation, terms) * (operation === 'growth' || operation === 'share' ? 100 : 1);
  const sign =
    claim.amount.sign ?? (claim.direction?.isJudgement ? undefined : claim.direction?.sign);
  const isWrongWay =
    sign && (operation === 'difference' || operation === 'growth') && value * sign < 0;
  return !isWrongWay && isTrueOf(claim.amount, value, { isRound: false, isOpen: false });
}
