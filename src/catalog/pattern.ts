import { RE2JS } from 're2js';
import { messageOf } from '../core/errors.js';
import type { Written } from './source-file.js';

/** A user's regular expression, if it is one. They run on RE2, so none can hang the bot. */
export function readPattern(written: Written | undefined): string | undefined {
  if (!written) return undefined;
  try {
    RE2JS.compile(written.text);
    return written.text;
  } catch (error) {
    written.error(
      `This is not an RE2 pattern (${messageOf(error)}). RE2 has no lookaround or backreferences.`,
    );
    return undefined;
  }
}

export function matchesWhole(pattern: string, text: string): boolean {
  return RE2JS.matches(pattern, text);
}
