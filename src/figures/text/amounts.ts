import { numberWordsIn, oddsIn, proportionsIn, readTerms, type Numeral } from './number-words.js';
import { overwriteSpans, spanOf, type Span } from './span.js';
import { unitAt, type Unit } from './units.js';
import { lines } from './words.js';

/**
 * A number with its sign, unit and hedge. `value` is unsigned, as prose says "fell 70%" for -0.7.
 */
export interface Amount extends Span {
  value: number;
  sign?: 1 | -1;
  unit?: Unit;
  /** How far the true number may be from `value`, given the digits written: 0.05 for 12.3. */
  tolerance: number;
  /** The tolerance if trailing zeros are rounding too: 500 for 45,000. */
  roundTolerance: number;
  /** 1 after "more than", and -1 after "under". */
  bound?: 1 | -1;
  /** The bound is claimed to have always held: "never exceeded". */
  isNever?: boolean;
  /** The number of significant digits. */
  precision: number;
  isIdiom?: boolean;
  /** The span including the hedge: "about 45,000". */
  phrase: Span;
}

const scales: [RegExp, number][] = [
  [/^(?:[kK]| thousand)\b/, 1e3],
  [/^(?:M|mn| million)\b/, 1e6],
  [/^(?:B|bn| billion)\b/, 1e9],
  [/^(?:T| trillion)\b/, 1e12],
];

const ABOUT = String.raw`about|around|roughly|approximately|approx\.|nearly|almost|close to|some`;
const ABOVE =
  'no (?:fewer|less) than|topp(?:ed|ing)|over|above|more than|greater than|longer than|at least|exceed(?:s|ed|ing)?|surpass(?:es|ed|ing)?';
const BELOW =
  '(?:never|not) (?:exceed(?:ed)?|(?:rose|went|got|rise|go) (?:above|over))|no more than|under|below|less than|fewer than|shorter than|at most';
const HEDGE_BEFORE = new RegExp(
  lines`
    (?:\b(?:(?:just|slightly|well|a little) )?(?:${ABOUT}|(?<above>${ABOVE})|(?<below>${BELOW})) 
    |(?<![\d가-힣%] ?)~|≈ ?|(?<![가-힣])(?:약|대략|거의) ?)$`,
  'i',
);
const HEDGE_AFTER = new RegExp(lines`
    ^(?:(?<above>\+(?!\d)|[을를이가]? ?(?:이상|남짓|초과(?![가-힣])|(?<=[을를] )초과|넘[가-힣]*))
    |(?<below> ?(?:미만|이하))| ?(?:가량|정도|가까이|안팎|내외|수준))`);
const RANGE = /^ ?(?:[-–~]|to) ?$/;
const NEARBY = 32;

// Digits grouped by commas. After a comma or a bracket, `DIGITS` reads commas as separators:
// [100,200] is two numbers, but [1,200 units] is one.
const GROUPED = String.raw`\d{1,3}(?:,\d{3})+`;
const DIGITS = String.raw`(?:(?<![,[])${GROUPED}(?!\d)|(?<=\[)${GROUPED}(?= ?[A-Za-z가-힣])|\d+)(?:\.\d+)?`;
const CODES = 'USD|KRW|EUR|GBP|JPY|CNY|RMB|INR|CAD|AUD|NZD|CHF|HKD|SGD|TWD|BRL|MXN|Rs';
const KOREAN = lines`
  (?:${DIGITS}(?:[십백천][만억조]?|[만억조]))(?: ?${DIGITS}(?:[십백천][만억조]?
  |[만억조])){0,8}(?:${DIGITS}| ${DIGITS}(?= ?[원명건개]|\s?달러))?`;
const NUMBER = new RegExp(
  String.raw`(?:(?<![A-Za-z\d])|(?<=${CODES}|(?<![A-Za-z])[xv]))(?:${KOREAN}|${DIGITS}(?:e[-+]?\d+)?|(?<!\.)\.\d+)`,
  'g',
);
const SIGN = String.raw`(?<![^\s(:|[=,"/])[-+–]|[▲▼↑↓] ?`;
const PREFIX = new RegExp(
  String.raw`(?<sign>${SIGN})?(?:(?:US)?(?<currency>[$€£¥₩₹]|(?:${CODES}) ?)(?<inner>-)?)?$`,
);
/**
 * Units that are quoted as part of the figure, as in "12%". Other units stay words of the sentence.
 */
const JOINED = /^(?: ?(?:%|percent|per cent|[가-힣])|[^ -])/;

export function amountsIn(text: string): Amount[] {
  const digits = [...text.matchAll(NUMBER)].map((match) => readDigits(match, text));
  const rest = overwriteSpans(text, digits, '#');
  const proportions = [...proportionsIn(rest), ...oddsIn(rest)];
  const amounts = [
    ...digits,
    ...proportions,
    ...numberWordsIn(overwriteSpans(rest, proportions, '#')),
  ]
    .sort((a, b) => a.start - b.start)
    .map((numeral) => readAround(numeral, text));

  return amounts.map((amount, index) => {
    const next = amounts[index + 1];
    const isRange =
      next && RANGE.test(text.slice(amount.end, Math.min(next.start, amount.end + NEARBY)));
    return isRange ? inheritUnit(amount, next, text) : amount;
  });
}

function readDigits(match: RegExpExecArray, text: string): Numeral {
  const { start, end } = spanOf(match);
  const [mantissa = '', exponent = 0] = match[0].split('e');
  const { value, place } = readTerms(mantissa.replace(/^\./, '0.'));
  const after = text.slice(end, end + NEARBY);
  // "$5m" is millions, but "5m" is minutes.
  const isMillions = /[$€£]/.test(text.charAt(start - 1)) && /^m\b/.test(after);
  const [pattern, size = 1] = isMillions
    ? [/^m/, 1e6]
    : (scales.find(([it]) => it.test(after)) ?? []);
  const scale = size * 10 ** Number(exponent);
  const suffix = pattern?.exec(after)?.[0] ?? '';
  return { start, end: end + suffix.length, value: value * scale, place: place * scale };
}

function readAround(numeral: Numeral, text: string): Amount {
  const { value, place, isIdiom } = numeral;
  const before = (at: number): string => text.slice(Math.max(0, at - NEARBY), at);
  const prefix = PREFIX.exec(before(numeral.start));
  const { sign, inner, currency } = prefix?.groups ?? {};
  const start = numeral.start - (prefix?.[0].length ?? 0);

  const after = text.slice(numeral.end, numeral.end + NEARBY);
  const gap = /^여?[ -]?/.exec(after)?.[0] ?? '';
  // In "24 won, 16 lost", "won" is a verb and not the currency.
  const isVerb = value < 1000 && /^ won\b/.test(after);
  const suffix = numeral.unit || isVerb ? undefined : unitAt(after.slice(gap.length));
  const end = numeral.end + (suffix && JOINED.test(after) ? gap.length + suffix.length : 0);

  const early = HEDGE_BEFORE.exec(before(start));
  const late = HEDGE_AFTER.exec(text.slice(end, end + NEARBY));
  const [above, below] = ['above', 'below'].map(
    (side) => early?.groups?.[side] ?? late?.groups?.[side],
  );
  const isHedged = Boolean(early ?? late) || gap.startsWith('여');
  const roundTo = roundingOf(value, place);
  const tolerance = isHedged ? Math.max(place / 2, Math.min(roundTo, value / 10)) : place / 2;
  const mark = inner ?? sign;
  return {
    start,
    end,
    value,
    sign: mark === undefined ? undefined : /[+▲↑]/.test(mark) ? 1 : -1,
    unit: numeral.unit ?? (currency ? unitAt(currency) : suffix)?.unit,
    tolerance,
    roundTolerance: Math.max(
      tolerance,
      value >= 1000 ? Math.min(roundTo, secondDigit(value)) / 2 : 0,
    ),
    bound: above ? 1 : below ? -1 : undefined,
    isNever: /^(?:never|not) /i.test(early?.[0] ?? ''),
    precision: value > 0 ? Math.floor(Math.log10(value / roundTo) + 1e-9) + 1 : 1,
    isIdiom,
    phrase: { start: start - (early?.[0].length ?? 0), end: end + (late?.[0].length ?? 0) },
  };
}

/** The place value of the last non-zero digit: 1,000 for 45,000. */
function roundingOf(value: number, place: number): number {
  let roundTo = place;
  while (place >= 1 && value > 0 && value % (roundTo * 10) === 0) roundTo *= 10;
  return roundTo;
}

function secondDigit(value: number): number {
  return 10 ** (Math.floor(Math.log10(value)) - 1);
}

/** In `10–20%` and `3~5만`, the first number takes its unit and scale from the second. */
function inheritUnit(first: Amount, second: Amount, text: string): Amount {
  if (!/\d$/.test(text.slice(first.start, first.end))) return first;
  const written = /[\d,.]+/.exec(text.slice(second.start, second.end))?.[0].replaceAll(',', '');
  const scale = first.value < Number(written) ? second.value / Number(written) : 1;
  return {
    ...first,
    value: first.value * scale,
    tolerance: first.tolerance * scale,
    roundTolerance: first.roundTolerance * scale,
    unit: first.unit ?? second.unit,
  };
}
