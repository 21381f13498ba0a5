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

export function groupNames(pattern: string): string[] {
  return Object.keys(RE2JS.compile(pattern).namedGroups());
}

/** The named groups that took part in the first match anywhere in the text; undefined with no match. */
export function search(pattern: string, text: string): Record<string, string> | undefined {
  const matcher = RE2JS.compile(pattern).matcher(text);
  if (!matcher.find()) return undefined;
  const groups = groupNames(pattern).map((name) => [name, matcher.group(name)] as const);
  return Object.fromEntries(groups.filter((group): group is [string, string] => !!group[1]));
}
