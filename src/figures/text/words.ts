/** Each line is a group of synonyms, in English and Korean. */
const SYNONYMS = [
  'amount amt value worth spent 금액',
  'revenue sales amount income turnover gmv earned 매출 수익 판매액 금액',
  'orders purchases transactions 주문 거래',
  'units quantity qty 수량 판매량',
  'cost spend spent expenses bill 비용 지출 원가 집행',
  'balance due owed owes 잔액 미수금',
  'profit earnings 이익',
  'price priced 가격 단가',
  'salary payroll wages pay 급여 인건비 연봉',
  'refunds returns 환불 반품',
  'customers clients buyers accounts 고객',
  'users members 사용자 회원 이용자',
  'headcount employees staff 인원 직원',
  'visitors visits traffic 방문 방문자',
  'views pageviews 조회',
  'clicks 클릭',
  'downloads installs 다운로드 설치',
  'signups sign registrations 가입 가입자',
  'subscribers 구독 구독자',
  'churned lost cancelled canceled 이탈 해지 취소',
  'new added won gained 신규',
  'active 활성',
  'open unresolved outstanding backlog 미해결 미결 미처리 열린',
  'hires hired 채용',
  'applicants applications 지원 지원자',
  'interviews 면접',
  'offers 오퍼',
  'calls 호출 통화',
  'runs 실행',
  'shipments deliveries shipped 배송 출고',
  'bookings reservations 예약',
  'reviews 리뷰',
  'sessions 세션',
  'enrolled 등록 수강',
  'received 접수',
  'closed resolved completed finished done 수료 해결 종료 완료 처리',
  'tickets issues inquiries 티켓 이슈 문의',
  'errors failures failed 오류 에러 실패',
  'bugs defects 버그 결함 불량',
  'requests 요청',
  'responses answered replies 응답',
  'latency 지연',
  'duration 소요',
  'restarts 재시작',
  'deploys deployments releases 배포',
  'incidents outages 장애',
  'conversion 전환',
  'score rating 점수 평점',
  'overdue late delayed 연체 지연',
  'memory 메모리',
  'stock inventory hand 재고',
  'target goal quota plan 목표 계획',
  'budget allocated 예산 배정',
  'teams 팀',
  'departments 부서',
  'regions 지역',
  'products items 제품 상품 품목',
  'stores branches 지점 매장',
  'services 서비스',
  'pods 파드',
  'north 북부',
  'south 남부',
  'east 동부',
  'west 서부',
];

export const PARTICLE =
  '(?:에서|에게|으로|보다|부터|까지|입니다|이었[가-힣]*|였[가-힣]*|이고|이며|이다|[은는이가을를의와과도만로에인])';
const KOREAN_ENDING = new RegExp(`(?<=[가-힣]{2}|^팀)(?:건수|[수액율률된]|들)?${PARTICLE}{0,2}$`);
export const WORD = /[가-힣]+|(?:(?![가-힣])[\p{L}\p{M}\d])+/gu;

const MIN_SHARED_PREFIX = 5;

const synonyms = new Map<string, string[]>();
for (const group of SYNONYMS.map((line) => line.split(' ').map(stem)))
  for (const word of group) synonyms.set(word, [...(synonyms.get(word) ?? []), ...group]);

/** The words of a key such as `openBefore` or `매출(원)`, in lower case. */
export function wordsOf(name: string): string[] {
  return (
    name
      .replace(/(?<=[\p{Ll}\d])(?<![KMGT]i)(?=\p{Lu})/gu, ' ')
      .toLowerCase()
      .match(WORD) ?? []
  );
}

/** A light stemmer: enough to match `orders` with `order_count`, and `매출액은` with `매출`. */
export function stem(word: string): string {
  if (/[가-힣]/.test(word)) return word.replace(/^총(?=..)/, '').replace(KOREAN_ENDING, '');
  return word
    .toLowerCase()
    .replace(/(?<=..)ies$/, 'y')
    .replace(/(?<=...)(?:(?<!s)s|(?<=([gmnpt]))\1(?:ed|ing)|ed|ing)$/, '')
    .replace(/(?<=...)e$/, '');
}

/** A stem's synonyms, including the stem itself. */
export function synonymsOf(wordStem: string): string[] {
  return synonyms.get(wordStem) ?? [wordStem];
}

/**
 * The `known` stems that a word may mean: its own, or else its synonyms, or else stems with the
 * same prefix (`responded` for `responses`). A Korean word is also tried with its ending cut off.
 */
export function meaningsOf(
  word: string,
  known: Set<string>,
): { stems: string[]; isExact: boolean } {
  const own = stem(word);
  const starts = /[가-힣]/.test(own)
    ? Array.from(own.slice(1), (_, cut) => own.slice(0, own.length - cut))
    : [];
  const forms = [own, ...starts];
  const exact = forms.find((form) => known.has(form));
  if (exact) return { stems: [exact], isExact: true };
  const alike = forms.flatMap(synonymsOf).filter((it) => known.has(it));
  const sharesPrefix = (other: string): boolean => {
    const length = Math.min(own.length, other.length, MIN_SHARED_PREFIX + 1);
    return (
      length >= MIN_SHARED_PREFIX && !/\d/.test(other) && own.startsWith(other.slice(0, length))
    );
  };
  return { stems: alike.length > 0 ? alike : [...known].filter(sharesPrefix), isExact: false };
}

/** Matches any of these whole words. Korean words need no boundary, since endings are joined on. */
export function anyOf(english: string, korean?: string, flags = ''): RegExp {
  return new RegExp(String.raw`\b(?:${english})\b${korean ? `|${korean}` : ''}`, flags);
}

/** A template tag for a pattern over several lines. It drops each line break and its indent. */
export function lines(pieces: TemplateStringsArray, ...patterns: string[]): string {
  return String.raw(pieces, ...patterns).replace(/\n */g, '');
}
