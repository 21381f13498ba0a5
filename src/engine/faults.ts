import { stepsOf, type Skill, type Step } from '../catalog/skill.js';
import type { RunError } from '../core/errors.js';
import { hasWritten } from '../gateway/approvals.js';
import type { RunScope } from '../gateway/call.js';
import { isUndoing } from './finally/owed.js';
import type { Engine } from './step/context.js';

/** The error of a step that names what the config no longer has. */
export function faultOf({ id, fault }: Step): RunError | undefined {
  if (!fault) return undefined;
  const message = `The config has changed since the run began, and this step can no longer run. ${fault}`;
  return { code: 'not_configured', message, step: id };
}

/** Why a run should do no more: it could not get to its end, or could not undo its first write. */
export function faultAhead({ tools }: Engine, run: RunScope): RunError | undefined {
  const { skill, journal } = run;
  const undoing = hasWritten(run, tools)
    ? []
    : stepsOf(skill.finally).filter((step) => isUndoing(step, tools));
  const step = [...essentialSteps(skill), ...undoing].find(
    ({ id, fault }) => fault && !journal.state.steps.get(id)?.finished,
  );
  return step && faultOf(step);
}

function essentialSteps({ steps }: Skill): Step[] {
  return stepsOf(steps.filter((stage) => !stage.if)).filter(
    (step) => !step.if && !step.continueOnError,
  );
}
