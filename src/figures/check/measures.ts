import * as cues from '../answer/cues/index.js';
import { polarityOf } from '../sources/meaning.js';
import { stem, WORD } from '../text/words.js';
import { describeDerivation } from './describe.js';
import type { Match } from './matches.js';

/** Groups of measure words. A word from one group never describes a column from another. */
const FAMILIES = [
  'customers clients users visitors signups subscribers employees headcount applicants 고객 사용자 방문자 가입자',
  'orders purchases transactions bookings 주문 거래',
  'errors failures incidents bugs restarts crashes 오류 장애',
  'revenue 매출',
  'profit 이익',
  'expenses costs 비용 지출',
  'refunds 환불',
].map((words) => new Set(words.split(' ').map(stem)));

/**
 * Catches the wrong measure: "312 customers" for orders, "profit" for revenue, or "lost $500" for
 * money earned.
 */
export function measureContradiction({ claim, scope, derivation }: Match): string | undefined {
  const { column } = derivation.terms[0];
  if (!column || derivation.operation !== 'value') return undefined;
  const isLoss = /\blost $/.test(claim.lead) && !claim.words.has(stem('churned'));
  if (isLoss && derivation.value > 0 && polarityOf(column) > 0 && !column.isChange)
    return describeDerivation(derivation);

  // A column that the claim names is accepted, whatever its other words are.
  if (column.words.some((word) => claim.words.has(word))) return undefined;
  const rowNouns = [...scope.table.words, ...scope.table.labels.flatMap(({ words }) => words)];
  const lead = claim.lead.includes('#') ? [] : (claim.lead.match(WORD) ?? []);
  const said = (claim.noun ? [claim.noun] : lead).map(stem);
  const [stated, held] = [said.filter((word) => !rowNouns.includes(word)), column.words].map(
    (words) => FAMILIES.filter((family) => words.some((word) => family.has(word))),
  );
  const isOther = stated?.length && held?.length && !stated.some((family) => held.includes(family));
  return isOther ? describeDerivation(derivation) : undefined;
}

/** Catches a sum or count of a truncated result that is presented as the total. */
export function truncationContradiction({ claim, derivation }: Match): string | undefined {
  const [{ table, rows, value }] = derivation.terms;
  const isOfAll = table.isRecord ? value === table.truncatedAt : rows.length === table.truncatedAt;
  return isOfAll && derivation.operation === 'value' && cues.TOTAL.test(claim.clause)
    ? `there are more rows than these ${table.truncatedAt}, so the total is not known`
    : undefined;
}
