import type { FollowUp } from '../catalog/trigger.js';
import type { Offer } from '../core/alert.js';
import { understood } from '../core/errors.js';
import { rendererFor, textForPeople, type ActiveRun } from './step/context.js';

/** Skips a follow-up whose templates read a failed step's output, or exceed the run's limits. */
export async function followUpsOf(running: ActiveRun): Promise<Offer[]> {
  const followUps: Offer[] = [];
  for (const followUp of running.run.skill.followUps) {
    try {
      followUps.push(...(await renderFollowUp(followUp, running)));
    } catch (error) {
      understood(error);
    }
  }
  return followUps;
}

async function renderFollowUp(
  { skill, label, if: condition, inputs, target }: FollowUp,
  running: ActiveRun,
): Promise<Offer[]> {
  const render = rendererFor(running);
  const { scope, marked } = running.variables;
  if (condition && !(await render.holds(condition, scope))) return [];
  return [
    {
      skill,
      label: label
        ? await textForPeople(render, label, { ...running, scope, marked })
        : `/${skill}`,
      inputs: await render.fields(inputs, scope),
      target: target && (await render.text(target, scope)),
    },
  ];
}
