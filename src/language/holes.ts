import { LanguageError } from './errors.js';

/**
 * Stands for a value while the author's SQL or code is scanned. Values are kept beside that text
 * and never in it, so no data can pass for a hole.
 */
export const HOLE = '\0';

export function joinWithHoles(parts: string[]): string {
  if (parts.some((part) => part.includes(HOLE))) {
    throw new LanguageError('The text holds a NUL character.', 0, 'Remove it.');
  }
  return parts.join(HOLE);
}
