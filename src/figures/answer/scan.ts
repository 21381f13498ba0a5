import type { SourceData } from '../sources/index.js';
import type { NameMention } from '../sources/names.js';
import type { Amount } from '../text/amounts.js';
import { datesIn, eitherOrder, hasParts, type DateParts, type DateMention } from '../text/dates.js';
import { figuresInText } from '../text/figures.js';
import { overwriteSpans, spanOf, type Span } from '../text/span.js';
import { unitAt } from '../text/units.js';
import { lines, meaningsOf, stem, WORD } from '../text/words.js';
import { isCue, isDirectionWord } from './cues/index.js';

/** Adjacent words that match a column's name, each stem weighted by how closely it matches. */
export interface WordMention extends Span {
  stems: Map<string, number>;
}

/** The figures, dates, row names and column words found in a sentence, not yet interpreted. */
export interface Scan {
  text: string;
  /**
   * The text in lower case, at the same offsets, with figures as #, dates as @ and row names as §.
   * "Core has 41" is "§§§§ has ##".
   */
  skeleton: string;
  amounts: Amount[];
  dates: DateMention[];
  codes: Span[];
  names: NameMention[];
  words: WordMention[];
}

/** Numbers that are not figures: ranks ("top 3"), standards ("RFC 7231") and idioms ("24/7"). */
const NO_FIGURE = new RegExp(
  lines`
    (?:\b(?:top|bottom|step|no\.) |#|(?:상위|하위) ?)(?:10|[1-9])(?![\d%]|[.,]\d)[개곳명]?
    |\b(?:top|bottom) (?:two|three|four|five|ten)\b|(?<=\bthe )(?:two|three|four|five
    |[2-5])(?= (?:[a-z]+est|most|least)\b)|(?<![\d.,])(?:10|[1-9])(?:(?:st|nd|rd|th)\b|위|순위
    |번째|단계)|\b(?:RFC|ISO|IEEE|PEP|OAuth|SOC|TLS|HTTP\/) ?[\d.]+|\^\d|\bO\(1\)|\b24[/x]7\b`,
  'gi',
);
const NAME_PREFIX = /([A-Za-z]{2,}-|(?<![#\w])#)\d$/;
const URL = /https?:\/\/\S+/g;
const BARE_DATE = new RegExp(
  lines`
    (?<![\d.,$€£¥₩/])(?:(?<year>(?:19|20)\d\d)년?|(?<one>\d\d?)(?:\/
    |(?<=\d\d)-(?=\d\d))(?<other>\d\d?)|(?<!(?:최근|지난|평균|약) ?)(?<day>\d\d?)일(?![간째]
    | ?동안| ?연속| ?만에))(?![\d%/]|[.,]\d)`,
  'g',
);
const BEFORE_YEAR = /\b(?:in|since|until|during|early|late|mid-?) ?$/i;
const DATE_SEPARATOR = /^(?:,? ?|,? at |,? on | ?\()$/;
const SYNONYM = 0.6;
/** A participle outweighs a noun: "32 occupied beds" is the column `occupied`, not `beds`. */
const PARTICIPLE = 2;

export function scan(text: string, data: SourceData): Scan {
  const isCommon = (word: string): boolean =>
    isCue(word) || data.words.has(stem(word)) || datesIn(word).length > 0;
  const names = data.names.in(text, isCommon);
  const written = figuresInText(overwriteSpans(text.replace(URL, blank), names, '§'), {
    skip: NO_FIGURE,
    moreDates: (rest) => bareDatesIn(rest, data),
  });
  // The number in `INC-1042` or `#482` is part of an id. `SHA-256` is checked as an id only if the
  // data has the same prefix.
  const prefixOf = ({ start }: Span): string | undefined =>
    NAME_PREFIX.exec(text.slice(Math.max(0, start - 16), start + 1))?.[1];
  const amounts = written.amounts.filter((amount) => !prefixOf(amount));
  const isId = (prefix: string | undefined): boolean =>
    prefix === '#' || (prefix !== undefined && data.texts.includes(prefix));
  const codes = [...written.codes, ...written.amounts.filter((amount) => isId(prefixOf(amount)))];
  const dates = joinDates(written.dates, text);

  let skeleton = text.replace(/[#@§]/g, ' ').replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  skeleton = overwriteSpans(skeleton, names, '§');
  skeleton = overwriteSpans(skeleton, dates, '@');
  skeleton = overwriteSpans(
    skeleton,
    amounts.map(({ phrase }) => phrase),
    '#',
  );
  const words = wordsIn(skeleton, data);
  skeleton = skeleton.replace(WORD, (word) =>
    data.words.has(stem(word)) && isDirectionWord(word) ? 'x'.repeat(word.length) : word,
  );
  return { text, skeleton, amounts, dates, codes, names, words };
}

function blank(text: string): string {
  return ' '.repeat(text.length);
}

/**
 * Reads `2021`, `3/31` and `31일` as dates if the data has those dates. Otherwise they stay numbers.
 */
function bareDatesIn(text: string, data: SourceData): DateMention[] {
  const isInTables = (stated: DateParts): boolean =>
    data.tables.some(({ dateColumns }) =>
      dateColumns.some(({ dates }) => dates.some((date) => date && hasParts(date, stated))),
    );
  const isKnown = (stated: DateParts): boolean =>
    isInTables(stated) || data.texts.dates.some(({ dateParts }) => hasParts(dateParts, stated));

  return [...text.matchAll(BARE_DATE)].flatMap((match) => {
    const { year, one, other, day } = match.groups ?? {};
    const span = spanOf(match);
    const interpretations: DateParts[] = one
      ? eitherOrder(Number(one), Number(other))
      : [year ? { year: Number(year) } : { day: Number(day) }];
    const isYear = (): boolean =>
      match[0].endsWith('년') ||
      BEFORE_YEAR.test(text.slice(Math.max(0, span.start - 8), span.start)) ||
      (!unitAt(text.slice(span.end).trimStart()) && interpretations.some(isInTables));
    const known = year ? (isYear() ? interpretations : []) : interpretations.filter(isKnown);
    return known.length > 0
      ? [{ ...span, interpretations: known.slice(0, 1), isVague: false }]
      : [];
  });
}

/** Merges adjacent dates that add parts to each other: "Tuesday, 4 March at 14:00" is one date. */
function joinDates(dates: DateMention[], text: string): DateMention[] {
  const joined: DateMention[] = [];
  for (const date of dates) {
    const last = joined.at(-1);
    const [more = {}] = date.interpretations;
    const adds = last?.interpretations.every((derivation) =>
      Object.keys(more).every((part) => !(part in derivation)),
    );
    if (!last || !adds || !DATE_SEPARATOR.test(text.slice(last.end, date.start))) {
      joined.push({ ...date });
      continue;
    }
    last.end = date.end;
    last.interpretations = last.interpretations.map((derivation) => ({ ...derivation, ...more }));
    last.isVague &&= date.isVague;
  }
  return joined;
}

function wordsIn(skeleton: string, data: SourceData): WordMention[] {
  const mentions: WordMention[] = [];
  for (const match of skeleton.matchAll(WORD)) {
    const { stems, isExact } = meaningsOf(match[0], data.words);
    if (stems.length === 0 || (!isExact && isDirectionWord(match[0]))) continue;
    const { start, end } = spanOf(match);
    const last = mentions.at(-1);
    const mention =
      last && last.end + 1 >= start ? last : { start, end, stems: new Map<string, number>() };
    if (mention !== last) mentions.push(mention);
    mention.end = end;
    for (const word of stems)
      mention.stems.set(word, (isExact ? 1 : SYNONYM) * (match[0].endsWith('ed') ? PARTICIPLE : 1));
  }
  return mentions;
}
