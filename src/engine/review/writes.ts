import { stepsOf, type Step } from '../../catalog/skill.js';
import { readsOf } from '../../catalog/step-reads.js';
import { isWrite } from '../step/planned-cleanup.js';
import type { StepContext } from '../step/context.js';

/** The later writes that carry this step's text, as it is or through `render` and code steps. */
export function writesCarrying(draft: Step, { engine, run: { skill } }: StepContext): string[] {
  const carriers = new Set([draft.id]);
  const writes: string[] = [];
  for (const step of stepsOf([...skill.steps, ...skill.finally])) {
    if (![...readsOf(skill, step).steps].some((id) => carriers.has(id))) continue;
    if (step.kind === 'render' || step.kind === 'code') carriers.add(step.id);
    else if (isWrite(step, engine.tools)) writes.push(step.id);
  }
  return writes;
}
