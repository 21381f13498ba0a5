import type { Secrets } from '../../core/secrets/index.js';
import { shorten, singleLine, startOf } from '../../core/text.js';

const MAX_DETAIL_LENGTH = 400;
const MAX_VALUE_LENGTH = 80;

/** Quotes a service in an error. Redacts before truncating, so no partial secret remains. */
export function quote(text: string, secrets: Secrets): string {
  return shorten(singleLine(secrets.redactText(text)).replace(/\.$/, ''), MAX_DETAIL_LENGTH);
}

/** Formats a rejected argument for an error. */
export function quoteValue(value: string): string {
  return JSON.stringify(startOf(value, MAX_VALUE_LENGTH));
}
