import type { Claim } from '../answer/claims.js';
import type { Quote, TextIndex } from '../sources/texts.js';
import type { Amount } from '../text/amounts.js';
import { usualFactors } from '../text/units.js';
import { stem, WORD } from '../text/words.js';
import { kindOf } from './columns.js';
import { FLOAT_ERROR } from './fit.js';

/** Limits the occurrences examined, since a log may repeat a number thousands of times. */
const MAX_OCCURRENCES = 200;
/** A shorter number would match one of thousands of ids by chance. */
const ID_DIGITS = 5;

/**
 * Finds a number in unstructured text. If the claim is about a table, the text must use the number
 * in the same way: "the last 30 days" does not make "Core has 30" true.
 */
export function quoteOf(claim: Claim, texts: TextIndex, isAboutTable: boolean): Quote | undefined {
  const { value, roundTolerance, unit, precision } = claim.amount;
  let first: Quote | undefined;
  let read = 0;
  for (const factor of usualFactors(unit)) {
    const reach = (roundTolerance + value * FLOAT_ERROR) * factor;
    for (const { quote, amount } of texts.between(value * factor - reach, value * factor + reach)) {
      if (++read > MAX_OCCURRENCES) break;
      if (isUsedAlike(claim, amount, quote)) return quote;
      first ??= quote;
    }
  }
  if (isAboutTable) return undefined;
  return first ?? (precision >= ID_DIGITS ? texts.find(String(value), texts.ids) : undefined);
}

/** Whether the text uses the number as the claim does. "Orders over $250" is not "250 orders". */
function isUsedAlike(claim: Claim, { unit, bound }: Amount, quote: Quote): boolean {
  const kind = kindOf(claim);
  if (kind && unit && kind !== unit.kind) return false;
  if (kind === 'duration' && unit) return true;
  if (bound) return bound === claim.amount.bound || !claim.isPlain;
  return (quote.around().match(WORD) ?? []).some((word) => claim.neighbours.includes(stem(word)));
}
