import type { Secrets } from '../core/secrets.js';

const LONGEST_DETAIL = 400;

/** A service's words, for an error. Redacted before they are cut, so that no part of a secret is left. */
export function quote(text: string, secrets: Secrets): string {
  const line = secrets.redactText(text).replace(/\s+/g, ' ').trim().replace(/\.$/, '');
  return line.length > LONGEST_DETAIL ? `${line.slice(0, LONGEST_DETAIL)}…` : line;
}
