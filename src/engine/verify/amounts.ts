import { eitherOrder, type Moment } from './moments.js';

/** A number as it was written, without its sign: prose says "fell 70%" for -0.7. */
export interface Amount {
  text: string;
  value: number;
  /** How far the true number may be from `value`, if it was rounded to be written so. */
  slack: number;
  /** `value` times one of these may be how the data holds it: 0.01 for a percentage. */
  factors: number[];
  /** The dates that it could be part of instead, as in `the 25th`. */
  moments: Moment[];
}

const englishScales: [RegExp, number][] = [
  [/^(?:[kK]| thousand)\b/, 1e3],
  [/^(?:M|mn| million)\b/, 1e6],
  [/^(?:B|bn| billion)\b/, 1e9],
  [/^(?:T| trillion)\b/, 1e12],
];
const koreanDigits: Record<string, number> = { 십: 10, 백: 100, 천: 1000 };
const koreanGroups: Record<string, number> = { 만: 1e4, 억: 1e8, 조: 1e12 };

const units: [RegExp, number[]][] = [
  [/^ ?(?:%|percent|per cent|pp\b|퍼센트|프로(?![가-힣]{2}))/, [0.01]],
  [/^[ -]?(?:s\b|secs?\b|seconds?\b|초)/, [1000]],
  ...['K', 'M', 'G', 'T'].map((prefix, index): [RegExp, number[]] => [
    new RegExp(`^ ?${prefix}i?B\\b`, 'i'),
    [1000 ** (index + 1), 1024 ** (index + 1)],
  ]),
];

const HEDGE_BEFORE =
  /(?:\b(?:about|around|roughly|approximately|nearly|almost|over|under|more than|less than|close to)|(?<!\d)~|≈|(?<![가-힣])(?:약|대략|거의)) ?[$€£¥₩]?$/i;
const HEDGE_AFTER = /^(?:\+|여|[^\s\d]{0,3} ?(?:가량|정도|이상|남짓|가까이|넘))/;
const RANGE = /^ ?(?:[-–~]|to) ?[$€£¥₩]?$/;
const NEARBY = 24;

// After a comma or a bracket, commas part a list's items: [100,200] is two numbers, [1,200 units] one.
const GROUPED = String.raw`\d{1,3}(?:,\d{3})+`;
const DIGITS = String.raw`(?:(?<![,[])${GROUPED}(?!\d)|(?<=\[)${GROUPED}(?= ?[A-Za-z가-힣])|\d+)(?:\.\d+)?`;
const CURRENCY = 'USD|KRW|EUR|GBP|JPY|CNY|RMB|INR|CAD|AUD|NZD|CHF|HKD|SGD|TWD|BRL|MXN|Rs';
const KOREAN = String.raw`(?:${DIGITS}(?:[십백천][만억조]?|[만억조]))(?: ?${DIGITS}(?:[십백천][만억조]?|[만억조])){0,8}(?:${DIGITS}| ${DIGITS}(?= ?[원명건개]|\s?달러))?`;
const NUMBER = new RegExp(
  String.raw`(?:(?<![A-Za-z\d])|(?<=${CURRENCY}|\bx))(?:${KOREAN}|${DIGITS}(?:e[-+]?\d+)?|(?<!\.)\.\d+)`,
  'g',
);
const KOREAN_TERM = /([\d.]+)([십백천]?)([만억조]?)/g;

export function amountsIn(text: string): Amount[] {
  const amounts: Amount[] = [];
  let previousEnd = 0;
  for (const { 0: written, index } of text.matchAll(NUMBER)) {
    const end = index + written.length;
    const before = text.slice(Math.max(0, index - NEARBY), index);
    const amount = readAmount(written, before, text.slice(end, end + NEARBY));
    const previous = amounts.at(-1);
    if (previous) relate(previous, text.slice(previousEnd, index), amount);
    amounts.push(amount);
    previousEnd = end;
  }
  return amounts;
}

function readAmount(written: string, before: string, after: string): Amount {
  const [scaleText, scale] = scaleOf(before, after);
  const rest = after.slice(scaleText.length);
  const [unit, factors = []] = units.find(([pattern]) => pattern.test(rest)) ?? [];
  const digits = readDigits(written.replace(/[, ]/g, ''));
  const value = digits.value * scale;
  const isHedged = HEDGE_BEFORE.test(before) || HEDGE_AFTER.test(rest);
  return {
    text: written + scaleText + (unit?.exec(rest)?.[0] ?? ''),
    value,
    slack: slackOf(value, digits.place * scale, isHedged),
    factors: [1, ...factors],
    moments: [
      ...(/^(?:일|st\b|nd\b|rd\b|th\b)/.test(after) ? [{ day: value }] : []),
      ...(/^\d{4}$/.test(written) ? [{ year: value }] : []),
    ],
  };
}

function scaleOf(before: string, after: string): [string, number] {
  // Without a currency, an m is minutes.
  if (/[$€£]$/.test(before) && /^m\b/.test(after)) return ['m', 1e6];
  const [pattern, scale = 1] = englishScales.find(([known]) => known.test(after)) ?? [];
  return [pattern?.exec(after)?.[0] ?? '', scale];
}

/** `place` is what the last written digit counts in: 100 for `4.52만`. */
function readDigits(digits: string): { value: number; place: number } {
  const placeOf = (number: string): number => 10 ** -(number.split('.')[1]?.length ?? 0);
  const [mantissa = '', exponent] = digits.split('e');
  if (exponent) return { value: Number(digits), place: placeOf(mantissa) * 10 ** Number(exponent) };

  let [closed, open, place] = [0, 0, 1];
  for (const [, number = '', digit = '', group = ''] of digits.matchAll(KOREAN_TERM)) {
    const [within, groupSize] = [koreanDigits[digit] ?? 1, koreanGroups[group]];
    open += Number(number) * within;
    place = placeOf(number) * within * (groupSize ?? 1);
    if (groupSize) [closed, open] = [closed + open * groupSize, 0];
  }
  return { value: closed + open, place };
}

/** Zeros at the end are rounding after "about", or from 1,000 up with two digits kept. */
function slackOf(value: number, place: number, isHedged: boolean): number {
  let roundTo = place;
  while (place >= 1 && value > 0 && value % (roundTo * 10) === 0) roundTo *= 10;
  if (isHedged) return Math.max(place / 2, Math.min(roundTo, value / 10));
  const secondDigit = 10 ** (Math.floor(Math.log10(value)) - 1);
  return Math.max(place, value >= 1000 ? Math.min(roundTo, secondDigit) : 0) / 2;
}

/** In `10–20%` and `3~5만`, the first number borrows from the second. `3/31` may be a date. */
function relate(first: Amount, between: string, second: Amount): void {
  if (between === '/') {
    const days = eitherOrder(first.value, second.value);
    for (const { moments } of [first, second]) moments.push(...days);
  } else if (between.length < NEARBY && RANGE.test(between)) {
    const scale = second.value / Number.parseFloat(second.text.replaceAll(',', '')) || 1;
    first.factors.push(...second.factors.map((factor) => factor * scale));
  }
}
