import { amountsIn, type Amount } from './amounts.js';
import { datesIn, type DateMention } from './dates.js';
import { overwriteSpans, spanOf, type Span } from './span.js';

interface TextFigures {
  amounts: Amount[];
  dates: DateMention[];
  /** Versions, addresses and long ids, which must match digit for digit. */
  codes: Span[];
}

const CODE = /(?<![\d.])(?:\d+(?:\.\d+){2,}|\d{16,}(?![\d.]\d))/g;
/**
 * Names with digits: a hash (`9fceb02`) or a status class (`5xx`), but not `2h30m` or `240x400`.
 */
const NAME =
  /(?<![A-Za-z\d])(?!(?:\d+e\d\d?|\d+(?:x[\d.]+)+[a-z]*|(?:[\d.]{1,12}(?:ms|[dhms])){2,4})\b)(?:\d+[A-Za-z]+\d[A-Za-z\d]*|\dxx\b)/g;
const DURATION_UNIT = /(?<=\d)[dhm](?=\d)/g;

interface Options {
  /**
   * Matches digits that are not figures. Dates are found first, so "May 1st" is not taken for a
   * rank.
   */
  skip?: RegExp;
  /** Finds further dates in the text that `datesIn` left. */
  moreDates?: (rest: string) => DateMention[];
}

/** Every number and date in a text. */
export function figuresInText(text: string, { skip, moreDates }: Options = {}): TextFigures {
  const named = datesIn(text);
  const dated = overwriteSpans(text, named, '@');
  const undated = skip ? dated.replace(skip, (skipped) => '§'.repeat(skipped.length)) : dated;
  const codes = [...undated.matchAll(CODE)].map(spanOf);
  const rest = overwriteSpans(undated, [...codes, ...[...undated.matchAll(NAME)].map(spanOf)], ' ');
  const bare = moreDates?.(rest) ?? [];
  return {
    amounts: amountsIn(overwriteSpans(rest, bare, '@').replace(DURATION_UNIT, ' ')),
    dates: [...named, ...bare].sort((a, b) => a.start - b.start),
    codes,
  };
}
