/** What a number measures. Numbers of different kinds never match. */
export type Kind = 'money' | 'count' | 'percent' | 'times' | 'duration' | 'bytes' | 'other';

export interface Unit {
  kind: Kind;
  /** The unit's size in seconds, bytes or whole currency units. A KB has two: 1,000 and 1,024. */
  sizes?: number[];
  currency?: string;
  /** Percentage points: a difference between rates, never a growth. */
  isPoints?: boolean;
}

const DAY = 86_400;
const money = (currency: string): Unit => ({ kind: 'money', sizes: [1], currency });
const duration = (seconds: number): Unit => ({ kind: 'duration', sizes: [seconds] });

/** Patterns for the units that follow a number or end a column's name. */
const units: [string, Unit][] = [
  [
    String.raw`% ?p\b|%포인트|퍼센트 ?포인트|percentage[ -]points?|pp|p\.p\.`,
    { kind: 'percent', isPoints: true },
  ],
  ['%|percent|per cent|pct|퍼센트|프로(?![가-힣]{2})', { kind: 'percent' }],
  [String.raw`\$|(?:US )?dollars?|USD|달러`, money('$')],
  ['₩|won|KRW|원(?!인)', money('₩')],
  ['€|euros?|EUR|유로', money('€')],
  ['£|pounds?|GBP', money('£')],
  ['¥|yen|JPY|엔', money('¥')],
  ['₹|Rs|INR|CNY|RMB|CAD|AUD|NZD|CHF|HKD|SGD|TWD|BRL|MXN', { kind: 'money', sizes: [1] }],
  ['cents?', { kind: 'money', sizes: [0.01] }],
  [
    String.raw`[x×](?! ?\d)|fold|times(?= (?:as|the|that|more|higher|larger|what|its))|배`,
    { kind: 'times' },
  ],
  ['ms|millis(?:econds?)?|밀리초', duration(0.001)],
  ['s|secs?|seconds?|초(?!과)', duration(1)],
  ['mins?|minutes?|분(?!기)', duration(60)],
  ['h|hrs?|hours?|시간', duration(3600)],
  ['days?|일[간째]?', duration(DAY)],
  ['weeks?|주(?![문요차])', duration(7 * DAY)],
  ['months?|개월', duration(30.44 * DAY)],
  ['years?|년간?', duration(365.25 * DAY)],
  ['decades?', duration(3652.5 * DAY)],
  ['bytes?', { kind: 'bytes', sizes: [1] }],
  ...['K', 'M', 'G', 'T'].map((prefix, index): [string, Unit] => [
    `${prefix}i?B`,
    { kind: 'bytes', sizes: [1000 ** (index + 1), 1024 ** (index + 1)] },
  ]),
  [
    'kg|km|[km]wh|ha|tons?|tonnes?|lit(?:er|re)s?|miles?|°[cf]?|톤|킬로(?!바)|리터',
    { kind: 'other' },
  ],
  ['건|개|명|회|곳|점(?!유)|포인트|[장권통석]|상자|박스|대(?!비)|번(?!째)', { kind: 'count' }],
];

const patterns = units.map(
  ([words, unit]) => [new RegExp(`^(?:${words})(?:(?<![a-z])|(?![a-z]))`, 'i'), unit] as const,
);

/** The unit that a text starts with. */
export function unitAt(text: string): { unit: Unit; length: number } | undefined {
  for (const [pattern, unit] of patterns) {
    const length = pattern.exec(text)?.[0].length;
    if (length) return { unit, length };
  }
  return undefined;
}

/**
 * The factors that may convert a number in this unit to data with no stated unit: 12% is 12 or
 * 0.12.
 */
export function usualFactors(unit: Unit | undefined): number[] {
  if (unit?.kind === 'percent') return [1, 0.01];
  const sizes = unit?.sizes ?? [];
  return [1, ...sizes, ...(unit?.kind === 'duration' ? sizes.map((size) => size * 1000) : [])];
}
