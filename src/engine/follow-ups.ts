import type { FollowUp } from '../catalog/trigger.js';
import type { Offer } from '../core/alert.js';
import { understood } from '../core/errors.js';
import { rendererFor, textForPeople, type Running } from './step/context.js';

/** Skips a follow-up whose templates read a failed step's output, or pass the run's limits. */
export async function offersOf(running: Running): Promise<Offer[]> {
  const offers: Offer[] = [];
  for (const followUp of running.run.skill.followUps) {
    try {
      offers.push(...(await offerOf(followUp, running)));
    } catch (error) {
      understood(error);
    }
  }
  return offers;
}

async function offerOf(
  { skill, label, if: condition, inputs, target }: FollowUp,
  running: Running,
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
