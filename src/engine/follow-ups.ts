import type { RenderedFollowUp } from '../core/alert.js';
import { expectedError } from '../core/errors.js';
import { rendererFor, textForPeople, type ActiveRun } from './step/context.js';

/** Skips a follow-up whose templates read a failed step's output, or exceed the run's limits. */
export async function followUpsOf(running: ActiveRun): Promise<RenderedFollowUp[]> {
  const render = rendererFor(running);
  const { scope, marked } = running.variables;
  const followUps: RenderedFollowUp[] = [];
  for (const { skill, label, if: condition, inputs, target } of running.run.skill.followUps) {
    try {
      if (condition && !(await render.holds(condition, scope))) continue;
      const text = label && (await textForPeople(render, label, { ...running, scope, marked }));
      followUps.push({
        skill,
        label: text ?? `/${skill}`,
        inputs: await render.fields(inputs, scope),
        target: target && (await render.text(target, scope)),
      });
    } catch (error) {
      expectedError(error);
    }
  }
  return followUps;
}
