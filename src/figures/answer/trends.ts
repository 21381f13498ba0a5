import type { Amount } from '../text/amounts.js';
import { overwriteSpans, isIn, spanOf, type Span } from '../text/span.js';
import type { Clauses } from './clauses.js';
import * as cues from './cues/index.js';
import { weightsOf, type Weights } from './measures.js';
import type { Role } from './roles.js';
import type { Scan } from './scan.js';

/**
 * A direction word: "rose", "fewer", "unchanged". A comparison ("fewer") may be between rows; any
 * other direction is over time.
 */
export interface Direction extends Span {
  sign: 1 | 0 | -1;
  isComparison: boolean;
  /** The sign means better or worse, not up or down: a cost that "improved" fell. */
  isJudgement?: boolean;
  /** The sign applies only if the figure is a change: in "added 43 accounts", 43 may be a level. */
  isOfChange?: boolean;
}

/** A ranking phrase: "the most", "its second lowest", "the largest drop". */
export interface Rank extends Span {
  order: 1 | -1;
  place: number;
  /** The order means better or worse: the "best" cost is the lowest. */
  isJudgement: boolean;
  /** Set when changes are ranked: `sign` is -1 for "the largest drop", and 0 for any direction. */
  ofChange?: { sign: number };
  /** The column words in the rank's clause: "orders" in "the most orders, with $4,200". */
  words: Weights;
  /** An earlier date limits the ranking: "in March it peaked at 9.1". */
  isWithinDate: boolean;
}

export function directionsIn({ skeleton }: Scan): Direction[] {
  let rest = skeleton;
  const found = cues.DIRECTIONS.flatMap(({ pattern, ...direction }) => {
    const spans = [...rest.matchAll(pattern)].map(spanOf);
    rest = overwriteSpans(rest, spans, ' ');
    return spans.map((span) => ({ ...span, ...direction }));
  });
  return found.filter((cue) => isAsserted(cue, skeleton)).sort((a, b) => a.start - b.start);
}

export function ranksIn(
  { skeleton, words, dates }: Scan,
  clauses: Clauses,
  directions: Direction[],
): Rank[] {
  return [...cues.RANKS, ...cues.JUDGEMENTS].flatMap((entry) =>
    [...skeleton.matchAll(entry.pattern)]
      .map(spanOf)
      .filter(
        (span) => isAsserted(span, skeleton) && !cues.TOP.test(clauses.text(clauses.around(span))),
      )
      .map((span): Rank => {
        const clause = clauses.around(span);
        const lead = skeleton.slice(clause.start, span.start);
        const isOfChange =
          cues.RANK_OF_CHANGE.test(skeleton.slice(span.start, clause.end)) ||
          cues.RANK_AFTER_CHANGE.test(lead);
        const direction = directions.find((cue) => isIn(cue, clause) && !cue.isComparison);
        return {
          ...span,
          order: entry.order,
          words: weightsOf(
            words.filter(
              (it) => isIn(it, clause) && !clauses.between(undefined, it).endsWith(' per '),
            ),
          ),
          isWithinDate:
            dates.some(({ end }) => end <= span.start) && !/[가-힣]/.test(clauses.text(span)),
          place: placeIn(lead.slice(-8) + clauses.text(span)),
          isJudgement: cues.JUDGEMENTS.some((judgement) => judgement === entry),
          ofChange: isOfChange ? { sign: direction?.sign ?? 0 } : undefined,
        };
      }),
  );
}

export function directionOf(
  amount: Amount,
  role: Role,
  directions: Direction[],
  clauses: Clauses,
): Direction | undefined {
  if (amount.sign && role === 'change')
    return { ...amount.phrase, sign: amount.sign, isComparison: true };
  const own = directions.filter((cue) => isIn(cue, clauses.around(amount)));
  const next = own.find(({ start }) => start >= amount.end);
  const last = own.findLast(({ end }) => end <= amount.start);
  const isNextClose = next && /^\S*(?: \S+)? ?$/.test(clauses.between(amount, next));
  if (next && (!last || (isNextClose && role === 'change'))) return next;
  if (last) return last;

  // Takes the direction from a neighbouring clause: "fell by 15, or 26.8%", "rose to 73, and Core
  // to 41", "13건(21.7%) 증가".
  const before = clauses.around(amount, -1);
  const lead = clauses.leadUpTo(amount);
  const isSameSubject =
    !cues.TOTAL.test(lead) && (!lead.includes('§') || ['to', 'from', 'change'].includes(role));
  const inherited = directions.findLast((cue) => isIn(cue, before));
  const isAfterFigure = clauses.text(before).includes('#');
  if (
    inherited &&
    clauses.isContinuation(amount) &&
    isSameSubject &&
    (role !== 'level' || !isAfterFigure)
  )
    return inherited;
  return directions.find(
    (cue) =>
      cue.start >= amount.end &&
      role !== 'level' &&
      /^[#(), 와과]*(?:으?로 )?$/.test(clauses.between(amount, cue)),
  );
}

/** The figure that a rank describes: the nearest one with the same subject. */
export function rankedFigureOf(
  rank: Rank,
  amounts: Amount[],
  roles: Role[],
  clauses: Clauses,
): Amount | undefined {
  const stated = amounts.filter((amount, index) => {
    const role = roles[index];
    if (role === 'from' || role === 'base')
      return /^ (?:of |at )?$/.test(clauses.between(rank, amount));
    return role !== 'whole';
  });
  const clause = clauses.around(rank);
  const next = stated.find(({ start }) => start >= rank.end);
  const last = stated.findLast(({ end }) => end <= rank.start);
  const own = [next, last].find((amount) => amount && isIn(amount, clause));
  if (own) return own;

  const isNamed = clauses.text(clause).includes('§');
  const lead = next && isIn(next, clauses.around(rank, 1)) ? clauses.leadUpTo(next) : undefined;
  // The rank describes the 73 in "Web has the most, at 73", but not the 12 in "Web has the most
  // engineers, and closed 12".
  const follows =
    lead !== undefined && !/§|^[\s,]*(?:and|but|while|though|although|then)\b/.test(lead);
  if (follows && (isNamed || !last || /^[\s,]*(?:at |with |\()?$/.test(lead))) return next;
  const isFronted = last && !clauses.between(undefined, last).includes('§') && last === amounts[0];
  return !isNamed || isFronted ? last : undefined;
}

function isAsserted({ start, end }: Span, skeleton: string): boolean {
  return (
    !cues.NEGATED_BEFORE.test(skeleton.slice(Math.max(0, start - 40), start)) &&
    !cues.NEGATED_AFTER.test(skeleton.slice(end))
  );
}

function placeIn(words: string): number {
  const place = cues.PLACE.exec(words)?.slice(1).find(Boolean) ?? '1';
  return Number(place) || (/second|두/.test(place) ? 2 : 3);
}
