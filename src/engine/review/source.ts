import { stepsOf, type ModelStep, type Skill, type Step } from '../../catalog/skill.js';
import { readsIn, readsOf } from '../../catalog/step-reads.js';
import type { RunScope } from '../../gateway/call.js';
import { oversightOf } from '../../gateway/oversight.js';
import type { Expression } from '../../language/index.js';

/** What must be done again to revise a write or a text. */
export interface Source {
  model: ModelStep;
  /** The steps since then that are worked out from its answer, in order. */
  derived: Step[];
}

/** The nearest model step whose answer reaches this step through render and code steps alone. */
export function sourceOf(run: RunScope, step: Step): Source | undefined {
  const { skill, journal } = run;
  // An item or a member of a `parallel` shares its source with others, which may have used it already.
  const position = skill.steps.indexOf(step);
  if (step.forEach || position === -1) return undefined;

  const earlier = stepsOf(skill.steps.slice(0, position));
  const read = readsOf(skill, step).steps;
  const source = earlier
    .filter((candidate) => candidate.kind === 'model')
    .filter(({ id }) => journal.state.steps.get(id)?.finished?.status === 'done')
    .map((model) => ({ model, derived: derivedFrom(run, model, earlier) }))
    .findLast(({ model, derived }) => [model, ...derived].some(({ id }) => read.has(id)));
  if (!source || source.model.forEach) return undefined;

  // What one reviewer has sent is not for another to change.
  const isSettled = [source.model, ...source.derived].some((one) => oversightOf(run, one).review);
  return isSettled ? undefined : source;
}

/** A `stop` is among them, so that a revision cannot slip past a check on the first answer. */
function derivedFrom({ skill }: RunScope, model: ModelStep, steps: Step[]): Step[] {
  const derived: Step[] = [];
  for (const step of steps.slice(steps.indexOf(model) + 1)) {
    if (step.kind !== 'render' && step.kind !== 'code' && step.kind !== 'stop') continue;
    const values = readsOf(skill, step).steps;
    const conditions = readsIn(skill, conditionsOf(skill, step)).steps;
    if ([model, ...derived].some(({ id }) => values.has(id) || conditions.has(id)))
      derived.push(step);
  }
  return derived;
}

/** A step's own `if`, after that of the `parallel` that it is in. */
export function conditionsOf(skill: Skill, step: Step): Expression[] {
  const group = skill.steps.find(
    (stage) => stage.kind === 'parallel' && stage.steps.includes(step),
  );
  return [group?.if, step.if].filter((condition) => condition !== undefined);
}
