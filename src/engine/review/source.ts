import { allSteps, isWrite, stepsOf, type Skill, type Step } from '../../catalog/skill.js';
import { readsIn, readsOf } from '../../catalog/step-reads.js';
import type { RunScope } from '../../gateway/call.js';
import { stepApprovalOf } from '../../gateway/step-approval.js';
import type { Expression } from '../../language/index.js';
import type { ActiveRun } from '../step/context.js';
import { kindOf, type StepKind } from '../step/kind.js';

export type Revise = NonNullable<StepKind['revise']>;

/** What must be done again to revise a write or a text. */
export interface Source {
  /** The step that can revise its result, such as a model's. */
  answer: Step;
  revise: Revise;
  /** The later pure steps that depend on the answer, in order. */
  derived: Step[];
}

/** The nearest revisable step whose result reaches this step through pure steps alone. */
export function sourceOf({ engine, run }: ActiveRun, step: Step): Source | undefined {
  const { skill, journal } = run;
  // Loops and `parallel` members are not revised: others may already have used the same answer.
  const position = skill.steps.indexOf(step);
  if (step.forEach || position === -1) return undefined;

  const earlier = stepsOf(skill.steps.slice(0, position));
  const read = readsOf(skill, step).steps;
  const source = earlier
    .filter(({ id }) => journal.state.steps.get(id)?.finished?.status === 'done')
    .flatMap((answer) => {
      const { revise } = kindOf(engine, answer);
      return revise ? { answer, revise, derived: derivedFrom(run, answer, earlier) } : [];
    })
    .findLast(({ answer, derived }) => [answer, ...derived].some(({ id }) => read.has(id)));
  if (!source || source.answer.forEach) return undefined;

  // A step that had its own review is not changed by a later one.
  const isSettled = [source.answer, ...source.derived].some(
    (one) => stepApprovalOf(run, one).review,
  );
  return isSettled ? undefined : source;
}

/** Includes steps that end the run, so that a revision passes the same checks as the first answer. */
function derivedFrom({ skill }: RunScope, answer: Step, steps: Step[]): Step[] {
  const derived: Step[] = [];
  for (const step of steps.slice(steps.indexOf(answer) + 1)) {
    if (!step.traits.pure) continue;
    const values = readsOf(skill, step).steps;
    const conditions = readsIn(skill, conditionsOf(skill, step)).steps;
    if ([answer, ...derived].some(({ id }) => values.has(id) || conditions.has(id)))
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

/** The later writes that carry this step's text, as it is or through pure steps. */
export function writesCarrying(skill: Skill, draft: Step): string[] {
  const carriers = new Set([draft.id]);
  const writes: string[] = [];
  for (const step of allSteps(skill)) {
    if (![...readsOf(skill, step).steps].some((id) => carriers.has(id))) continue;
    if (step.traits.pure) carriers.add(step.id);
    else if (isWrite(step)) writes.push(step.id);
  }
  return writes;
}
