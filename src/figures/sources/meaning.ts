import { unitAt, type Unit } from '../text/units.js';
import { lines, stem, synonymsOf, wordsOf } from '../text/words.js';

/** What a column's name says about its numbers. */
export interface Meaning {
  /** Stems of the words that say what is measured: `sales` of `total_sales_last_week`. */
  words: string[];
  unit?: Unit;
  /** The period: 0 for now, 1 for "last", 2 for "previous". */
  age: number;
  /** The name marks the latest value, as `current` does. */
  isLatest: boolean;
  /** The column holds a difference or a growth rate, not a level. */
  isChange: boolean;
  /** The column is an id, a rank or a code, so it names rows and cannot be summed. */
  isKey: boolean;
  /** The column holds planned values, not actual ones. */
  isTarget: boolean;
  /** Set if the column is already an aggregate. */
  summary?: 'total' | 'average' | 'extreme';
}

const stems = (words: string): Set<string> => new Set(words.split(/\s+/).map(stem));

const PREVIOUS = stems(
  `previous prev prior before old earlier baseline first start initial ago ly lw h1 상반기 이전
  직전 기존 전주 전월 전년 전일`,
);
const LAST = stems('last yesterday 지난주 지난달 작년 어제');
const CURRENT = stems(
  `this current cur curr now today after end latest h2 하반기 이번 이번주 이번달 금주 금월 금년
  당월 당일 올해 현재 오늘`,
);
const PERIODS = stems('day week month quarter year period 주 달');
const CHANGE = stems(
  `change delta diff difference growth increase decrease gain wow mom yoy trend variance vs 증감
  증가 감소 변화 변동 성장 대비`,
);
export const TARGETS = ['target', 'budget'].flatMap((word) => synonymsOf(stem(word)));
const KEYS = stems(
  'id uid code no rank port pid zip version status week hour month day quarter 번호 순위 주차',
);
const RATES = stems(
  `rate ratio share margin utilization utilisation uptime availability accuracy occupancy ctr cvr
  비율 비중 점유`,
);
const COUNTERS = stems('count cnt num number n qty quantity headcount 수 건수 수량 개수 횟수 인원');
const MONEY = stems(
  `revenue amount amt price cost spend spent mrr arr gmv profit income fee salary budget balance
  expenses ltv aov arpu payout payroll wages earnings savings proceeds funds rent debt owed fare
  capex opex ebitda cac 급여 인건비 매출 금액 비용 가격 단가 수익 이익 예산 지출 원가`,
);
const COUNT_NOUNS = new Set(
  `orders units users customers tickets issues visits visitors signups items requests errors
  failures restarts sessions incidents alerts accounts transactions purchases clicks views seats
  calls pods deploys bugs people employees subscribers open closed 미해결 미처리 티켓 주문
  방문자 고객 사용자 가입자 회원 판매량`.split(/\s+/),
);
/** Plurals that do not imply a count, since they may be money or measurements. */
const AMBIGUOUS_PLURALS = new Set(
  `sales refunds returns payments charges bookings billings donations losses gains dues discounts
  credits taxes receipts deposits assets bonuses tips commissions values results totals days
  weeks months years`.split(/\s+/),
);
const MORE_IS_BETTER = stems(
  `orders units users customers signups visitors conversion score rating downloads uptime 주문
  방문자 가입자 전환 점수`,
);
const LESS_IS_BETTER = stems(
  `cost spend expenses error latency churn failure refund incident restart duration downtime wait
  defects bugs bounce late overdue complaints cancelled returns 대기 불량 반품 이탈 비용 오류
  지연`,
);
const SUMMARIES = [
  ['total', stems('total sum overall 합계 총 전체')],
  ['average', stems('avg average mean median 평균')],
  ['extreme', stems('max min maximum minimum peak highest lowest 최대 최소 최고 최저')],
] as const;
const FILLERS = stems('value val values data rows result results output y of in per the by');
const COUNT_MARKS = stems('count cnt num number n 수 건수 개수 횟수');
const NO_MEASURE = [
  PREVIOUS,
  LAST,
  CURRENT,
  CHANGE,
  COUNT_MARKS,
  FILLERS,
  ...SUMMARIES.map(([, it]) => it),
];
/** After a word such as `duration`, `min` means minutes and not minimum. */
const MINUTES = /(?<=(?:duration|time|wait|delay|mttr)[ _(]*)min(?![a-z])/i;
/** Scales written in a column's name: `예산_만원`, `revenue_usd_m`, `Sales ($K)`. */
const SCALES: [RegExp, number][] = [
  [/백만(?= ?원)|(?<=[$₩€£]|(?:usd|eur|gbp|krw)[_ ])m(?![a-z])|(?<!per[_ ])millions/i, 1e6],
  [/천(?= ?원)|(?<=[$₩€£]|(?:usd|eur|gbp|krw)[_ ])k(?![a-z])|thousands/i, 1e3],
  [/만(?= ?원)/, 1e4],
  [/억(?= ?원)/, 1e8],
];
/** Affixes to split off, since Korean names have no spaces: 전주매출, 매출증감률. */
const KOREAN_AFFIX = new RegExp(
  lines`
    지난 ?[주달]|이번 ?[주달]|전[주월년일]|금[주월년]|당[월일]|[상하]반기|오늘|어제|현재|직전
    |작년|올해|이전|평균|합계|대비|증감[률율]?|금액|수량|건수|횟수`,
  'g',
);

export function meaningOf(name: string): Meaning {
  const [mark, scale] = scaleIn(name) ?? [];
  const meaning = unscaledMeaningOf(mark ? name.replace(mark, '') : name);
  return scale ? { ...meaning, unit: { kind: 'money', ...meaning.unit, sizes: [scale] } } : meaning;
}

export function scaleIn(name: string): (typeof SCALES)[number] | undefined {
  return SCALES.find(([pattern]) => pattern.test(name));
}

function unscaledMeaningOf(name: string): Meaning {
  const written = wordsOf(
    name
      .replace(MINUTES, ' minutes ')
      .replace(KOREAN_AFFIX, (affix) => ` ${affix.replace(' ', '')} `),
  );
  const all = written.map(stem);
  const has = (words: Set<string>): boolean => all.some((word) => words.has(word));
  const isDated = [PREVIOUS, LAST, CURRENT].some(has);
  const isKey =
    !isDated &&
    !has(COUNTERS) &&
    KEYS.has(written.at(-1) ?? '') &&
    !name.endsWith('.no') &&
    !written.includes('per');
  const statedUnit = name.includes('%') ? unitAt('%') : /[$₩€£]/.exec(name)?.map(unitAt)[0];
  const unitWord = isKey ? undefined : written.findLast((word) => isUnit(word, isDated));
  return {
    words: all.filter(
      (word, index) =>
        isMeasure(word) &&
        !(isDated && (PERIODS.has(word) || /^\d+[dwmy]?$/.test(word))) &&
        (written[index] !== unitWord || all.length === 1),
    ),
    unit:
      (statedUnit ?? unitAt(unitWord ?? ''))?.unit ??
      (/\([a-z]{1,3}\)$/.test(name)
        ? { kind: 'other' }
        : impliedUnit(
            written,
            name
              .split('.')
              .map(wordsOf)
              .findLast((key) => key.some(isMeasure)) ?? [],
          )),
    // `last_week` is past, and `last` or `last_order` is the latest.
    age: has(PREVIOUS) ? 2 : has(LAST) && (has(PERIODS) || !all.includes('last')) ? 1 : 0,
    isLatest: has(CURRENT) || all.includes('last'),
    isChange: has(CHANGE),
    isTarget: all.some((word) => TARGETS.includes(word)),
    isKey,
    summary: SUMMARIES.find(([, words]) => has(words))?.[0],
  };
}

/** Whether this word, after a number, makes it a count: "35 orders". */
export function isCountNoun(word: string): boolean {
  return COUNT_NOUNS.has(word.toLowerCase());
}

/** 1 if more of the measure is better, -1 if less is, and 0 if the name does not tell. */
export function polarityOf({ words, unit }: Meaning): number {
  if (unit?.kind === 'duration' || words.some((word) => LESS_IS_BETTER.has(word))) return -1;
  return unit?.kind === 'money' ||
    unit?.kind === 'percent' ||
    words.some((word) => MORE_IS_BETTER.has(word))
    ? 1
    : 0;
}

function isMeasure(word: string): boolean {
  return !NO_MEASURE.some((words) => words.has(word) || words.has(stem(word)));
}

/** Whether a word in a column's name is a unit. None is in `sales_last_week` or `deals_won`. */
function isUnit(word: string, isDated: boolean): boolean {
  if (/^(?:won|min|x|s|h|day|week|month|year|주)$/.test(word)) return false;
  const found = unitAt(word);
  return found?.length === word.length && !(isDated && PERIODS.has(stem(word)));
}

function impliedUnit(written: string[], lastKey: string[]): Unit | undefined {
  const all = written.map(stem);
  const has = (words: Set<string>): boolean => all.some((word) => words.has(word));
  if (
    (has(RATES) && !written.some((word) => word.startsWith('rating'))) ||
    written.some((word) => /[율률]$/.test(word))
  )
    return { kind: 'percent' };
  if (has(COUNTERS) || written.some((word) => /.수$/.test(word))) return { kind: 'count' };
  if (has(MONEY) || written.some((word) => /.[액료비금]$/.test(word))) return { kind: 'money' };
  const isMeasureOf = all.some((word) => /^(?:valu|tim|scor|siz|per|growth|chang)$/.test(word));
  const isPlural = lastKey.some(
    (word) => /^[a-z]{3,}(?<![sui])s$/.test(word) && !AMBIGUOUS_PLURALS.has(word),
  );
  return (isPlural || written.some(isCountNoun)) && !isMeasureOf ? { kind: 'count' } : undefined;
}

export function lastKeyOf(path: string): string {
  return path.slice(path.lastIndexOf('.') + 1);
}
