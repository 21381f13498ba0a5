import { SkillrailError } from '../../core/errors.js';
import type { Inspection, ToolContext } from '../../core/tool.js';
import { quoteValue } from '../shared/quote.js';

/** Excludes wildcards, lists, remote clusters, date math, exclusions and system indices. */
const PLAIN_NAME = /^[\p{L}\p{N}][\p{L}\p{N}._-]*$/u;

export function isPlainName(value: string): boolean {
  return PLAIN_NAME.test(value);
}

/** Refuses a value that would widen the author's index pattern. */
export async function inspectIndex(
  { index }: { index: string },
  { patterns }: ToolContext,
): Promise<Inspection> {
  const { parts = [index], values = [] } = patterns?.index ?? {};
  const spellsAll =
    index.split(',').includes('_all') && !parts.some((part) => part.includes('_all'));
  const widening = values.find((value) => spellsAll || !isPlainName(value));
  if (widening === undefined) return {};
  throw new SkillrailError(
    'denied',
    `The value ${quoteValue(widening)} could widen the index pattern.`,
    {
      fix: 'A value starts with a letter or a digit, and may also hold ".", "_" and "-". Write wildcards and lists in the skill: logs-{{ service }}-*.',
    },
  );
}
