import { overwriteSpans, spanOf, type Span } from './span.js';
import { lines } from './words.js';

/** From the coarsest to the finest. */
const PARTS = ['decade', 'year', 'quarter', 'month', 'day', 'hour', 'minute', 'second'] as const;
const ALL_PARTS = [...PARTS, 'weekday'] as const;

/** A date or a time of day, with only the parts that are known. */
export type DateParts = Partial<Record<(typeof ALL_PARTS)[number], number>>;

export interface DateMention extends Span {
  /** The possible meanings: `3/4/2026` is in March or in April. */
  interpretations: DateParts[];
  /** The last day of `March 25–31`. */
  until?: DateParts;
  /** `March`, `Tuesday` and `Q3` select rows, but are not traced as figures. */
  isVague: boolean;
}

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const WEEKDAYS = 'sun mon tue wed thu fri sat'.split(' ');
const ORDINALS = ['first', 'second', 'third', 'fourth'];

const START = String.raw`(?<![\d.,$€£¥₩])`;
const END = String.raw`(?![\d%]|[.,]\d)`;
const YEAR = String.raw`(?<year>(?:19|20)\d\d)`;
const MONTH = String.raw`(?<month>1[0-2]|0?[1-9])`;
const ANY_DAY = String.raw`3[01]|[12]\d|0?[1-9]`;
const DAY = `(?<day>${ANY_DAY})`;
const TH = '(?:st|nd|rd|th)';
const NAME = lines`
  (?<name>Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?
  |Sep(?:t(?:ember)?)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b`;
const UNTIL = String.raw`(?: ?(?:[-–~]|to|부터|(?<=[Bb]etween \w+ \w+ )and) ?(?<until>${ANY_DAY})${TH}?(?![\d:월]|\.\d| ?${NAME.replace('?<name>', '?:')}))`;
const HOUR = String.raw`(?<hour>2[0-3]|[01]?\d)`;
const MERIDIEM = String.raw` ?(?<half>[AaPp])\.?[Mm]\b`;

/** Longer forms come first, and each match is hidden from the later patterns. */
const forms = [
  String.raw`(?<![\d.,]|[Bb]etween )${DAY}${TH}?(?=(?:, \d\d?)* and \d\d?${TH}? ${NAME})`,
  String.raw`(?<=(?<![Bb]etween )\b${NAME} \d\d?${TH}? and )${DAY}${TH}?(?=,? (?:respectively|were|was)\b|[,)]|$)`,
  String.raw`${START}${YEAR}(?<mark>[-/.]) ?${MONTH}\k<mark> ?${DAY}(?!\d)(?:T(?=\d))?`,
  String.raw`${START}(?<either>${ANY_DAY})/(?<or>${ANY_DAY})/${YEAR}${END}`,
  String.raw`${START}(?:${YEAR}년 ?)?${MONTH}월(?: ?${DAY}일?${UNTIL}?일)?`,
  String.raw`(?<![\d.,]|[Ii]n |\b${NAME.replace('?<name>', '?:')} (?:\d\d?,? )?)${YEAR},? ${NAME}(?: ${DAY}${END})?(?! \d)`,
  lines`
    ${START}${DAY}${TH}?(?:(?: ?[-–~] ?|(?<=(?:[Ff]rom|[Bb]etween) \w+) (?:to
    |and) )(?<until>${ANY_DAY})${TH}?)? (?:of )?${NAME}(?! \d\d?\b)(?:,? ${YEAR}${END})?`,
  String.raw`\b${NAME}\.? ${DAY}${TH}?${UNTIL}?(?:,? ${YEAR})?${END}`,
  String.raw`\b${NAME}(?:,| of)? ${YEAR}${END}`,
  String.raw`${START}${YEAR}-(?<month>1[0-2]|0[1-9])${END}`,
  String.raw`${START}(?:(?<half>오전|오후) ?)?${HOUR}시(?!간)(?: ?(?<minute>[0-5]?\d)분)?(?: ?(?<second>[0-5]?\d)초)?`,
  String.raw`${START}${HOUR}(?::(?<minute>[0-5]\d))?${MERIDIEM}`,
  String.raw`(?<!\d)${HOUR}:(?<minute>[0-5]\d)(?::(?<second>[0-5]\d)(?:\.\d+)?)?(?!\d)`,
  String.raw`(?<=\b(?:[Oo]n|[Bb]y|since|until) the )${DAY}${TH}\b(?! [a-z]+(?:ile|ay|eek|onth)\b)`,
].map((form) => new RegExp(form, 'g'));

const vagueForms = [
  String.raw`${START}${YEAR}(?:[- ]?Q|년 ?(?=\d분기))(?<quarter>[1-4])(?:분기)?`,
  String.raw`(?:\bQ(?<quarter>[1-4])\b|\b(?<ordinal>${ORDINALS.join('|')})[ -]quarter)(?:(?: of)? ${YEAR}${END})?`,
  String.raw`${START}(?<quarter>[1-4])분기`,
  String.raw`${START}(?<decade>(?:19|20)\d0)(?:'?s\b|년대)`,
  String.raw`\b(?!May (?:be|have|I|we)\b)${NAME}`,
  String.raw`\b(?<weekday>Sun|Mon|Tue|Wed|Thu|Fri|Sat)(?:(?:s|nes|rs|ur)?day)?\b|(?<koreanDay>[일월화수목금토])요일`,
].map((form) => new RegExp(form, 'g'));

const WEEKEND = /\b[Ww]eekend\b|주말/g;
const ISO =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d))?[\d.]* ?(?:Z|UTC|[-+][\d:]+)?)?$/;

/** Finds dates, except bare years and `3/31`, which only the data can tell from numbers. */
export function datesIn(text: string): DateMention[] {
  const dates: DateMention[] = [];
  let rest = text;
  for (const form of [...forms, ...vagueForms]) {
    const found = [...rest.matchAll(form)].map((match): DateMention => {
      const groups = match.groups ?? {};
      return {
        ...spanOf(match),
        interpretations: interpretationsOf(groups),
        until: groups.until ? interpretationsOf({ ...groups, day: groups.until })[0] : undefined,
        isVague: vagueForms.includes(form),
      };
    });
    for (const date of found) dates.push(date);
    rest = overwriteSpans(rest, found, '@');
  }
  for (const match of rest.matchAll(WEEKEND))
    dates.push({
      ...spanOf(match),
      interpretations: [{ weekday: 6 }, { weekday: 0 }],
      isVague: true,
    });
  return dates.sort((a, b) => a.start - b.start);
}

/** Reads a cell or a key that is only a date, and adds the derived parts, such as its weekday. */
export function dateOf(text: string): DateParts | undefined {
  const [, year, month, day, hour, minute, second] = ISO.exec(text) ?? [];
  if (year) {
    const time = hour ? { hour: +hour, minute: Number(minute), second: Number(second ?? 0) } : {};
    return withDerivedParts({ year: +year, month: Number(month), day: Number(day), ...time });
  }
  if (/^(?:19|20)\d\d년?$/.test(text)) return withDerivedParts({ year: Number.parseInt(text) });
  const titled = text.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
  const dates = datesIn(titled);
  if (dates.length === 0 || /[^\s,]/.test(overwriteSpans(titled, dates, ' '))) return undefined;
  return withDerivedParts(
    Object.assign({}, ...dates.map(({ interpretations }) => interpretations[0])) as DateParts,
  );
}

export function withDerivedParts(dateParts: DateParts): DateParts {
  const { year, month, day } = dateParts;
  if (year) dateParts.decade = year - (year % 10);
  if (month) dateParts.quarter = Math.ceil(month / 3);
  if (year && month && day)
    dateParts.weekday = new Date(Date.UTC(year, month - 1, day)).getUTCDay();
  return dateParts;
}

/** Both meanings of a date such as `3/4`: month first, and day first. */
export function eitherOrder(one: number, other: number): DateParts[] {
  return [
    { month: one, day: other },
    { month: other, day: one },
  ];
}

/** Whether `known` has every part that `stated` gives. */
export function hasParts(known: DateParts, stated: DateParts): boolean {
  for (const key in stated) {
    const part = key as keyof DateParts;
    if (stated[part] !== undefined && stated[part] !== known[part]) return false;
  }
  return true;
}

/**
 * Compares a date with `stated` on their common parts: negative if earlier, NaN if they share none.
 */
export function compareTo(stated: DateParts): (known: DateParts) => number {
  const parts = ALL_PARTS.filter((part) => stated[part] !== undefined);
  const values = parts.map((part) => stated[part] ?? NaN);
  return (known) => {
    let order = NaN;
    for (let at = 0; at < parts.length && !order; at++) {
      const value = known[parts[at] ?? 'year'];
      if (value !== undefined) order = value - (values[at] ?? NaN);
    }
    return order;
  };
}

/** Epoch milliseconds, for sorting and for spans. A missing part takes its first value. */
export function timeOf({ year = 2000, quarter = 1, month, day = 1, ...time }: DateParts): number {
  const { hour = 0, minute = 0, second = 0 } = time;
  return Date.UTC(year, (month ?? quarter * 3 - 2) - 1, day, hour, minute, second);
}

function interpretationsOf(groups: Record<string, string | undefined>): DateParts[] {
  const { name, either, or, half, ordinal, weekday, koreanDay } = groups;
  const dateParts: DateParts = {};
  for (const part of PARTS) if (groups[part]) dateParts[part] = Number(groups[part]);
  if (name) dateParts.month = MONTHS.indexOf(name.slice(0, 3).toLowerCase()) + 1;
  if (ordinal) dateParts.quarter = ORDINALS.indexOf(ordinal) + 1;
  if (weekday) dateParts.weekday = WEEKDAYS.indexOf(weekday.toLowerCase());
  if (koreanDay) dateParts.weekday = '일월화수목금토'.indexOf(koreanDay);
  if (half) dateParts.hour = ((dateParts.hour ?? 0) % 12) + (/p|오후/i.test(half) ? 12 : 0);
  if (!either) return [dateParts];
  return eitherOrder(Number(either), Number(or)).map((day) => ({ ...dateParts, ...day }));
}
