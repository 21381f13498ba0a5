import { alone, matching, type Detector } from './spans.js';

/**
 * Visa, Mastercard, Amex, Diners, JCB, Discover and UnionPay. None starts with 1, as epoch times
 * do.
 */
const ISSUED = /^((4\d|5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[068]\d{12})$/;

export function passesLuhn(value: string): boolean {
  const sum = Array.from(value.replace(/\D/g, ''), Number)
    .reverse()
    .map((digit, place) => (place % 2 === 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0)))
    .reduce((total, digit) => total + digit);
  return sum % 10 === 0;
}

/**
 * Matches in a lookahead, so that a number just before the card cannot consume its first groups.
 */
const groupedCard = matching(
  /(?<![A-Za-z\d]|\d[-.])(?=((?:2[2-7]|[3-69]\d)\d\d([-–.]|[ \u00A0]{1,2})(?:\d{4}\2\d{4}\2\d{4}|\d{6}\2\d{4,5}))(?![A-Za-z\d]|[-.]\d))\d/dg,
  passesLuhn,
);
const plainCard = matching(alone(/\d{14,16}/), (value) => ISSUED.test(value) && passesLuhn(value));

/** Detects payment card numbers by their shape alone. */
export const cardDetectors: Detector[] = [groupedCard, plainCard];
