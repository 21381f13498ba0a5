import { stepsOf, type Skill } from '../catalog/skill.js';
import type { Json, JsonObject } from '../core/json.js';
import type { Journal } from '../store/journal.js';
import { progressOf } from './loop/progress.js';

export type Reply = { name: string; value: Json }[];

/** The skill's declared outputs, or else those of the last step that ran. */
export async function replyOf(skill: Skill, journal: Journal): Promise<Reply> {
  const done = stepsOf(skill.steps).flatMap((step) => {
    const { state } = journal;
    const [finished, loop] = [state.steps.get(step.id)?.finished, state.loops.get(step.id)];
    // A loop with failed items still has the results of the others.
    const hasResult =
      finished?.status === 'done' || (loop && progressOf(state, loop).done.length > 0);
    return finished && hasResult ? [{ step, finished }] : [];
  });

  if (skill.outputs.length > 0) {
    const reply: Reply = [];
    for (const name of skill.outputs) {
      const source = done.findLast(({ step }) => step.outputs.includes(name));
      if (source)
        reply.push({
          name,
          value: (await journal.read<JsonObject>(source.finished.outputs))[name] ?? null,
        });
    }
    return reply;
  }

  const last = done.at(-1);
  if (!last) return [];
  if (last.finished.value)
    return [{ name: last.step.id, value: await journal.read(last.finished.value) }];
  return Object.entries(await journal.read<JsonObject>(last.finished.outputs)).map(
    ([name, value]) => ({ name, value }),
  );
}
