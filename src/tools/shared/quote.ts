import type { Secrets } from '../../core/secrets.js';
import { shorten, singleLine, startOf } from '../../core/text.js';

const LONGEST_DETAIL = 400;
const LONGEST_VALUE = 80;

/**
 * Formats a service's text for an error. Redacts before truncating, so no partial secret remains.
 */
export function quote(text: string, secrets: Secrets): string {
  return shorten(singleLine(secrets.redactText(text)).replace(/\.$/, ''), LONGEST_DETAIL);
}

/** Formats a rejected argument for an error. */
export function quoteValue(value: string): string {
  return JSON.stringify(startOf(value, LONGEST_VALUE));
}
