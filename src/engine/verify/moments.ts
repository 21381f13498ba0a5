/** A date or a time of day, with only the parts that were written. */
export type Moment = Partial<Record<(typeof PARTS)[number], number>>;

export interface WrittenMoment {
  text: string;
  /** It may be any of these: `3/4/2026` is in March or in April. */
  readings: Moment[];
}

const PARTS = ['year', 'month', 'day', 'hour', 'minute', 'second'] as const;
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

const START = String.raw`(?<![\d.,])`;
const END = String.raw`(?![\d%]|[.,]\d)`;
const YEAR = String.raw`(?<year>(?:19|20)\d\d)`;
const MONTH = String.raw`(?<month>1[0-2]|0?[1-9])`;
const ANY_DAY = String.raw`3[01]|[12]\d|0?[1-9]`;
const DAY = `(?<day>${ANY_DAY})`;
const TH = '(?:st|nd|rd|th)?';
const NAME = String.raw`(?<name>Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t(?:ember)?)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b`;
const UNTIL = String.raw`(?: ?(?:[-–~]|to|부터) ?(?<until>${ANY_DAY})${TH}(?![\d:월]| ?${NAME.replace('?<name>', '?:')}))`;
const HOUR = String.raw`(?<hour>2[0-3]|[01]?\d)`;
const MERIDIEM = String.raw` ?(?<half>[AaPp])\.?[Mm]\b`;

/** The fuller forms come first, and each takes its text out of the later ones' way. */
const forms = [
  String.raw`${START}${YEAR}(?<mark>[-/.]) ?${MONTH}\k<mark> ?${DAY}(?!\d)T?`,
  String.raw`${START}(?<either>${ANY_DAY})/(?<or>${ANY_DAY})/${YEAR}${END}`,
  String.raw`${START}(?:${YEAR}년 ?)?${MONTH}월(?: ?${DAY}일?${UNTIL}?일)?`,
  String.raw`${START}${DAY}${TH}${UNTIL}? (?:of )?${NAME}(?:,? ${YEAR}${END})?`,
  String.raw`\b${NAME}\.? ${DAY}${TH}${UNTIL}?(?:,? ${YEAR})?${END}`,
  String.raw`\b${NAME},? ${YEAR}${END}`,
  String.raw`${START}${YEAR}-(?<month>1[0-2]|0[1-9])${END}`,
  String.raw`${START}(?:(?<half>오전|오후) ?)?${HOUR}시(?!간)(?: ?(?<minute>[0-5]?\d)분)?(?: ?(?<second>[0-5]?\d)초)?`,
  String.raw`${START}${HOUR}(?::(?<minute>[0-5]\d))?${MERIDIEM}`,
  String.raw`(?<!\d)${HOUR}:(?<minute>[0-5]\d)(?::(?<second>[0-5]\d)(?:\.\d+)?)?(?!\d)`,
].map((form) => new RegExp(form, 'g'));

/** The dates and times in a text, and the text without them. */
export function takeMoments(text: string): { moments: WrittenMoment[]; rest: string } {
  const moments: WrittenMoment[] = [];
  let rest = text;
  for (const form of forms) {
    for (const { 0: written, groups = {} } of rest.matchAll(form)) {
      const days = groups.until ? [groups.day, groups.until] : [groups.day];
      for (const day of days)
        moments.push({ text: written.replace(/T$/, ''), readings: readingsOf({ ...groups, day }) });
    }
    rest = rest.replace(form, ' ; ');
  }
  return { moments, rest };
}

/** `3/31`, which could as well be three out of thirty-one. */
export function eitherOrder(one: number, other: number): Moment[] {
  return [
    { month: one, day: other },
    { month: other, day: one },
  ];
}

/** Tells whether one of `known` has every part that a moment states. */
export function partOfAny(known: Moment[]): (moment: Moment) => boolean {
  // One index for each choice of parts, so that each question does not read all of `known`.
  const indexes = new Map<string, Set<string>>();
  return (moment) => {
    const parts = PARTS.filter((part) => moment[part] !== undefined);
    const keyOf = (one: Moment): string => parts.map((part) => one[part]).join();
    const index = indexes.get(parts.join()) ?? new Set(known.map(keyOf));
    indexes.set(parts.join(), index);
    return index.has(keyOf(moment));
  };
}

function readingsOf(groups: Record<string, string | undefined>): Moment[] {
  const { name, either, or, half } = groups;
  const moment: Moment = Object.fromEntries(
    PARTS.filter((part) => groups[part]).map((part) => [part, Number(groups[part])]),
  );
  if (name) return [{ ...moment, month: MONTHS.indexOf(name.slice(0, 3)) + 1 }];
  if (either) return eitherOrder(Number(either), Number(or)).map((day) => ({ ...moment, ...day }));
  if (moment.hour === undefined || !half) return [moment];
  return [{ ...moment, hour: (moment.hour % 12) + (/p|오후/i.test(half) ? 12 : 0) }];
}
