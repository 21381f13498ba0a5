import { stepsOf, type Skill } from '../catalog/skill.js';
import type { StepFinished } from '../core/events.js';
import type { Json } from '../core/json.js';
import type { Journal } from '../store/journal/journal.js';
import { progressOf } from './loop/progress.js';
import type { StepValues } from './step/outputs.js';

export type Reply = { name: string; value: Json }[];

/** A `stop`'s message, or the skill's declared outputs, or else those of the last step that ran. */
export async function replyOf(skill: Skill, journal: Journal, copy?: 'marked'): Promise<Reply> {
  const read = async <Part extends 'outputs' | 'value'>(
    finished: StepFinished,
    part: Part,
  ): Promise<StepValues[Part]> =>
    copy && finished.marked
      ? (await journal.read<StepValues>(finished.marked))[part]
      : journal.read<StepValues[Part]>(finished[part] ?? finished.outputs);
  const done = stepsOf(skill.steps).flatMap((step) => {
    const { state } = journal;
    const [finished, loop] = [state.steps.get(step.id)?.finished, state.loops.get(step.id)];
    // A loop with failed items still has the results of the others.
    const hasResult =
      finished?.status === 'done' || (loop && progressOf(state, loop).done.length > 0);
    return finished && hasResult ? [{ step, finished }] : [];
  });

  const stop = done.find(({ step, finished }) => step.traits.flow === 'ends' && !finished.error);
  if (stop) return [{ name: 'message', value: await read(stop.finished, 'value') }];

  if (skill.outputs.length > 0) {
    const reply: Reply = [];
    for (const name of skill.outputs) {
      const source = done.findLast(({ step }) => step.outputs.includes(name));
      const outputs = source && (await read(source.finished, 'outputs'));
      if (outputs) reply.push({ name, value: outputs[name] ?? null });
    }
    return reply;
  }

  const last = done.at(-1);
  if (!last) return [];
  if (last.finished.value)
    return [{ name: last.step.id, value: await read(last.finished, 'value') }];
  const outputs = await read(last.finished, 'outputs');
  return Object.entries(outputs).map(([name, value]) => ({ name, value }));
}
