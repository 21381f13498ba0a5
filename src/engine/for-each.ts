import { SkillrailError } from '../core/errors.js';
import type { Json } from '../core/json.js';
import { raiseLimit, type Limits } from '../core/limits.js';
import { count } from '../core/wording.js';

export function itemsOf(list: Json, { for_each_items: most }: Limits): Json[] {
  if (!Array.isArray(list)) {
    throw new SkillrailError('invalid_input', '"for_each" did not give a list.', {
      fix: 'Name a list. If its step may be skipped, add "| default([])".',
    });
  }
  if (list.length <= most) return list;
  const message = `"for_each" has ${count(list.length, 'item')}, over the limit of ${count(most, 'item')}.`;
  throw new SkillrailError('limit_exceeded', message, { fix: raiseLimit('for_each_items') });
}
