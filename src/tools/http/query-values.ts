import { SkillrailError } from '../../core/errors.js';
import type { ToolContext } from '../../core/tool.js';

/** Marks the position of a value while the author's query is parsed. */
export const SLOT = '\0';
const NUMBER_OR_DATE = /^(\d+(\.\d+)?|\d{4}-\d\d-\d\d)$/;

/** A search language in which values go between quotes. */
export interface SearchSyntax {
  /** Matches each quoted string. */
  strings: RegExp;
  /** Escapes a value for use inside a string. `before` is the query up to that string. */
  quoted(value: string, before: string): string;
  /** A correct query, to show in error messages. */
  example: string;
}

/** Inserts the values into the query, so that none can end its string or add a clause. */
export function withValues(
  query: string,
  pattern: NonNullable<ToolContext['patterns']>[string] | undefined,
  syntax: SearchSyntax,
): string {
  if (!pattern?.values.length) return query;
  const written = pattern.parts.join(SLOT);
  assertNoBackslashBeforeValue(written, syntax.example);
  const strings = [...written.matchAll(syntax.strings)];
  const values = pattern.values.values();
  return written.replaceAll(SLOT, (_, at: number) => {
    const value = values.next().value ?? '';
    const around = strings.find(({ index, 0: text }) => index < at && at < index + text.length);
    if (around) return syntax.quoted(value, written.slice(0, around.index));
    if (NUMBER_OR_DATE.test(value)) return value;
    throw valueRefusal('is outside quotes, and is not a number or a date', syntax.example);
  });
}

/** Rejects a backslash just before a value, because it would cancel the value's escaping. */
export function assertNoBackslashBeforeValue(written: string, example: string): void {
  if (written.replaceAll('\\\\', '').includes(`\\${SLOT}`))
    throw valueRefusal('follows a backslash', example);
}

export function valueRefusal(fault: string, example: string): SkillrailError {
  return new SkillrailError(
    'denied',
    `A value in the query ${fault}, so it could change the query.`,
    {
      fix: `Write the query in the skill, with values in double quotes: ${example}.`,
    },
  );
}
