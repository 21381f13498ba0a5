import { sha256 } from '../../core/hash.js';

/** PostgreSQL cannot index a row of more than 2,700 bytes. */
export const LONGEST_KEY = 500;

/** Stands in an index for text of any length. Applied to its own result, it changes nothing. */
export function indexable(text: string): string {
  return text.length > LONGEST_KEY ? sha256(text) : text;
}
