import { allSteps, type ModelStep, type Skill, type Step } from '../../../catalog/compile/index.js';
import { readsIn, readsOf } from '../../../catalog/step-reads.js';
import { inspect, type Expression, type Template } from '../../../language/index.js';

/** The steps whose outputs an expression of `step` reads. An item comes from the step's list. */
export function stepsReadBy(skill: Skill, step: Step, expression: Expression): string[] {
  const readsItem = inspect(expression).references.some(({ path }) => path[0] === 'item');
  return [...readsIn(skill, [expression]).steps, ...(readsItem ? readsOf(skill, step).steps : [])];
}

/** These steps and those that their results derive from, in order. The search ends at a tool step. */
export function stepsBehind(skill: Skill, ids: string[]): Step[] {
  const wanted = new Set(ids);
  const steps = allSteps(skill);
  for (const step of steps.toReversed()) {
    if (!wanted.has(step.id) || step.kind === 'tool') continue;
    for (const id of stepsReadIn(skill, step)) wanted.add(id);
  }
  return steps.filter(({ id }) => wanted.has(id));
}

/** The ids and output names of this step, and of the later steps that its result reaches. */
export function namesReachedBy(skill: Skill, { id }: Step): string[] {
  const carriers = new Set([id]);
  const names: string[] = [];
  for (const step of allSteps(skill)) {
    if (step.id !== id && !stepsReadIn(skill, step).some((read) => carriers.has(read))) continue;
    names.push(step.id, ...step.outputs);
    carriers.add(step.id);
  }
  return names;
}

/** The values that a model step's context includes, and then its prompt. */
export function shownBy({ context, prompt }: ModelStep): (Expression | Template)[] {
  return [...context.flatMap((item) => ('value' in item ? [item.value] : [])), prompt];
}

function stepsReadIn(skill: Skill, step: Step): string[] {
  const given = step.kind === 'model' ? shownBy(step) : [];
  return [...readsOf(skill, step).steps, ...readsIn(skill, given).steps];
}
