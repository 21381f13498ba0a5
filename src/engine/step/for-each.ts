import type { Step } from '../../catalog/skill.js';
import { SkillrailError } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import { raiseLimit, type Limits } from '../../core/limits.js';
import { carryMarks } from '../../core/marks/carry.js';
import { count } from '../../core/wording.js';
import { itemKey, rendererFor, rerun, type StepContext } from './context.js';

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

/** The marked copy of a loop's items. */
export async function markedList(
  step: Step,
  context: Omit<StepContext, 'key'>,
  items: Json[],
): Promise<Json[]> {
  const { forEach } = step;
  if (!forEach) return items;
  const render = rendererFor(context, step);
  return carryMarks(items, await rerun(context, ({ scope }) => render.tree(forEach, scope)));
}

/** Gives the context of each item of a loop. `loop.key` is the loop's own key. */
export async function itemContexts(
  step: Step,
  loop: StepContext,
  items: Json[],
): Promise<(index: number) => StepContext> {
  const { scope, marked, key } = loop;
  const copies = await markedList(step, loop, items);
  return (index) => ({
    ...loop,
    scope: { ...scope, item: items[index] ?? null },
    marked: marked && { ...marked, item: copies[index] ?? null },
    key: itemKey(key, index),
  });
}
