import { spanOf, type Span } from './span.js';
import type { Unit } from './units.js';
import { lines } from './words.js';

/** A number as it was written, before its unit and hedges are read. */
export interface Numeral extends Span {
  value: number;
  /** The place value of the last digit: 100 for `4.52만`. */
  place: number;
  unit?: Unit;
  /** A word such as "two" or "half", which is as often an idiom as a figure. */
  isIdiom?: boolean;
}

const numbered = (words: string, from: number, step = 1): [string, number][] =>
  words.split(' ').map((word, index) => [word, from + index * step]);

const values = new Map([
  ...numbered('zero one two three four five six seven eight nine ten eleven twelve', 0),
  ...numbered('thirteen fourteen fifteen sixteen seventeen eighteen nineteen', 13),
  ...numbered('twenty thirty forty fifty sixty seventy eighty ninety', 20, 10),
  ...numbered('일 이 삼 사 오 육 칠 팔 구', 1),
  ...numbered('한 두 세 네 다섯 여섯 일곱 여덟 아홉', 1),
  ...numbered('열 스물 서른 마흔 쉰 예순 일흔 여든 아흔', 10, 10),
  ['스무', 20],
]);
/** Words that multiply the digit before them: "two hundred". */
const places = new Map(Object.entries({ dozen: 12, hundred: 100, 십: 10, 백: 100, 천: 1000 }));
/** Words that multiply everything since the previous such word: "two hundred thousand". */
const groups = new Map(
  Object.entries({ thousand: 1e3, million: 1e6, billion: 1e9, 만: 1e4, 억: 1e8, 조: 1e12 }),
);

const ONES = 'one|two|three|four|five|six|seven|eight|nine';
const TEENS = 'ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen';
const TENS = '(?:twen|thir|for|fif|six|seven|eigh|nine)ty';
const BELOW_100 = String.raw`(?:${TENS}(?:[ -](?:${ONES})\b)?|${TEENS}|${ONES})\b`;
const SCALE = String.raw`(?:dozen|hundred|thousand|million|billion)\b`;
const ENGLISH = lines`
  \b(?:zero\b|(?<=per )${SCALE}|(?:${BELOW_100}
  |a(?= ${SCALE}))(?: ${SCALE}(?:(?: and)? ${BELOW_100})?){0,6})`;
const NATIVE_ONES = '한|두|세|네|다섯|여섯|일곱|여덟|아홉';
const NATIVE = `(?:열|스물|스무|서른|마흔|쉰|예순|일흔|여든|아흔)(?: ?(?:${NATIVE_ONES}))?|${NATIVE_ONES}`;
const SINO = '(?:[일이삼사오육칠팔구]?[십백천만억] ?){1,8}[일이삼사오육칠팔구]?';
/** A Korean numeral needs a counter word after it, or it may be part of another word. */
const COUNTER =
  '(?:[건개명곳배팀원번회]|달러|퍼센트)(?:$|[^가-힣]|[은는이가을를의으로에입인였예도만나뿐과와보])';
/** In a header, "(만 원)" is a unit. */
const HEADER_UNIT = '(?:백만|[천만억]) ?원[):]';
const KOREAN = `(?<![가-힣]|#)(?!${HEADER_UNIT})(?:${NATIVE}|${SINO})(?<! )(?= ?${COUNTER})`;
const WORDS = new RegExp(`${ENGLISH}|${KOREAN}`, 'gi');
const ODDS = new RegExp(String.raw`\b(${ONES}) in (?:every )?(${BELOW_100})`, 'gi');
const TERM = new RegExp(
  String.raw`\d+(?:\.\d+)?|[a-z]+|${[...values.keys()].sort((a, b) => b.length - a.length).join('|')}|[십백천만억조]`,
  'g',
);
const MAX_IDIOM_VALUE = 12;

const TIMES: Unit = { kind: 'times' };
const PERCENT: Unit = { kind: 'percent' };
const proportions: [RegExp, number, number, Unit][] = [
  [
    /\b(?:doubled|doubling|twice(?= (?:as|the|that|what|its))|double(?= (?:the|that|what|its)))\b/gi,
    2,
    0.4,
    TIMES,
  ],
  [/\b(?:tripled|tripling|triple(?= (?:the|that|what|its)))\b/gi, 3, 0.6, TIMES],
  [/\bquadrupled\b/gi, 4, 0.8, TIMES],
  [/\bhalved\b/gi, 0.5, 0.1, TIMES],
  [
    /(?<!(?:first|second|latter|last|and a|the|this)[ -])\bhalf\b(?![ -](?:an?|hour|year|time)\b)|절반/gi,
    50,
    10,
    PERCENT,
  ],
  [/\b(?:a|one)[ -]third\b(?= of|[,.]|$)/gi, 100 / 3, 7, PERCENT],
  [/\btwo[ -]thirds\b/gi, 200 / 3, 7, PERCENT],
  [/\b(?:a|one)[ -]quarter\b(?= of|[,.]|$)/gi, 25, 5, PERCENT],
  [/\bthree[ -]quarters\b(?= of)/gi, 75, 5, PERCENT],
];

/** Finds "doubled", "half" and "two thirds". Each may be off by about a tenth. */
export function proportionsIn(text: string): Numeral[] {
  return proportions.flatMap(([pattern, value, place, unit]) =>
    [...text.matchAll(pattern)].map((match) => ({
      ...spanOf(match),
      value,
      place,
      unit,
      isIdiom: true,
    })),
  );
}

/** Finds odds such as "one in ten", as percentages. */
export function oddsIn(text: string): Numeral[] {
  return [...text.matchAll(ODDS)].map((match) => {
    const [part = 1, whole = 1] = match.slice(1).map((word) => readTerms(word.toLowerCase()).value);
    const value = (100 * part) / whole;
    return {
      ...spanOf(match),
      value,
      place: Math.min(value / 5, 100 / whole),
      unit: PERCENT,
      isIdiom: true,
    };
  });
}

export function numberWordsIn(text: string): Numeral[] {
  return [...text.matchAll(WORDS)].map((match) => {
    const { value, place } = readTerms(match[0].toLowerCase());
    return { ...spanOf(match), value, place, isIdiom: value <= MAX_IDIOM_VALUE };
  });
}

/** Reads `two hundred and five`, `마흔한` and `4만 5천` alike. */
export function readTerms(text: string): { value: number; place: number } {
  let [closed, open, digit, place] = [0, 0, 0, 1];
  for (const [term] of text.replaceAll(',', '').matchAll(TERM)) {
    const [within, group] = [places.get(term), groups.get(term)];
    if (within) [open, digit, place] = [open + (digit || 1) * within, 0, place * within];
    else if (group) {
      closed += (open + digit || 1) * group;
      [open, digit, place] = [0, 0, place * group];
    } else {
      digit += values.get(term) ?? (Number(term) || 0);
      place = 10 ** -(term.split('.')[1]?.length ?? 0);
    }
  }
  // A number in words is exact: "a hundred" has the same tolerance as "100".
  return { value: closed + open + digit, place: /\d/.test(text) ? place : 1 };
}
