import { LanguageError } from '../runtime/errors.js';

/**
 * A placeholder for a value while the author's SQL or code is scanned. Values are kept outside that
 * text, so data can never be mistaken for a hole.
 */
export const HOLE = '\0';

export function joinWithHoles(parts: string[]): string {
  if (parts.some((part) => part.includes(HOLE))) {
    throw new LanguageError('The text holds a NUL character.', 0, 'Remove it.');
  }
  return parts.join(HOLE);
}
