import { sha256 } from '../../core/hash.js';

/** PostgreSQL cannot index a row of more than 2,700 bytes. */
export const LONGEST_KEY = 500;

/** Hashes text that is too long to index. Applying it twice changes nothing. */
export function indexable(text: string): string {
  return text.length > LONGEST_KEY ? sha256(text) : text;
}
