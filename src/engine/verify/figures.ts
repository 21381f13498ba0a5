import { amountsIn, type Amount } from './amounts.js';
import { partOfAny, takeMoments, type WrittenMoment } from './moments.js';

interface Figures {
  amounts: Amount[];
  moments: WrittenMoment[];
  /** Versions and addresses, which are right only digit for digit. */
  dotted: string[];
}

const DOTTED = /(?<![\d.])\d+(?:\.\d+){2,}/g;
const WORD = /[A-Za-z\d]+/g;
/** A hash such as `9fceb02`, or a class of status such as `5xx`. */
const NAME = /^(?!\d+e\d{1,2}$)(?:\d+[A-Za-z]+\d|\dxx$)/;
const DURATION = /\b(?:\d+(?:\.\d+)?(?:ms|[dhms])){2,4}\b/g;
const LIST_NUMBER = /^([ \t>#*_]*)(?:\(?(\d{1,3})[.)](?=[\s*_])|\| *(\d{1,3}) *(?=\|))/gm;
const RANK =
  /(?:\b(?:top|bottom|step|no\.) |#|(?:상위|하위) ?)(?:10|[1-9])(?![\d%]|[.,]\d)|(?<![\d.,])(?:10|[1-9])(?:(?:st|nd|rd|th)\b|위|순위|번째|단계)/gi;
const FLOAT_ERROR = 1e-12;

/** How many figures an answer states. */
export function countFigures(answer: string): number {
  const { amounts, moments, dotted } = claimsIn(answer);
  return amounts.length + moments.length + dotted.length;
}

/** The figures of `answer`, as it writes them, that nothing in `given` accounts for. */
export function unsupportedFigures(answer: string, given: string): string[] {
  const claimed = claimsIn(answer);
  // In JSON, the number after a line break would read as part of a name: n42.
  const known = figuresIn(given.replace(/\\[nrt]/g, ' '));
  const values = Float64Array.from(
    known.amounts.flatMap(({ value, factors }) => factors.map((factor) => value * factor)),
  ).sort();
  const isKnownMoment = partOfAny([
    ...known.moments.flatMap(({ readings }) => readings),
    ...known.amounts.flatMap((amount) => amount.moments),
  ]);
  const isKnownAmount = ({ value, slack, factors, moments: asDates }: Amount): boolean =>
    factors.some((by) => holdsNear(values, value * by, slack * by)) || asDates.some(isKnownMoment);

  const unsupported = [
    ...claimed.amounts.filter((amount) => !isKnownAmount(amount)),
    ...claimed.moments.filter(({ readings }) => !readings.some(isKnownMoment)),
  ].map(({ text }) => text);
  const dotted = new Set(known.dotted);
  const misquoted = claimed.dotted.filter((text) => !dotted.has(text));
  return [...new Set([...unsupported, ...misquoted])];
}

function claimsIn(answer: string): Figures {
  return figuresIn(withoutListNumbers(answer), (text) => text.replace(RANK, ' '));
}

function figuresIn(text: string, sift = (rest: string): string => rest): Figures {
  const { moments, rest } = takeMoments(text.normalize('NFKC'));
  const numbers = rest
    .replace(DOTTED, ' ')
    .replace(DURATION, (duration) => duration.replace(/[a-z](?=\d)/g, '$& '))
    .replace(WORD, (word) => (NAME.test(word) ? ' ' : word));
  return { moments, dotted: rest.match(DOTTED) ?? [], amounts: amountsIn(sift(numbers)) };
}

/** Only numbers that count up from 1: a line that starts "42. " states a figure. */
function withoutListNumbers(text: string): string {
  const expected = new Set([1]);
  return text.replace(LIST_NUMBER, (whole, lead: string, item?: string, row?: string) => {
    const number = Number(item ?? row);
    if (!expected.has(number)) return whole;
    expected.add(number + 1);
    return lead;
  });
}

function holdsNear(sorted: Float64Array, value: number, slack: number): boolean {
  const reach = slack + value * FLOAT_ERROR;
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? Infinity) < value - reach) low = middle + 1;
    else high = middle;
  }
  return Number.isFinite(value) && (sorted[low] ?? Infinity) <= value + reach;
}
