import { stepsOf } from '../catalog/skill.js';
import type { RunError } from '../core/errors.js';
import { hasWritten } from '../gateway/approvals.js';
import type { RunScope } from '../gateway/call.js';
import { isCleanupWrite } from './finally/owed.js';
import type { Engine } from './step/context.js';
import { faultOf } from './step/perform.js';

/** A config error that would keep the run from ending, or from undoing its first write. */
export function blockingFault({ tools }: Engine, run: RunScope): RunError | undefined {
  const { skill, journal } = run;
  const undoing = hasWritten(run, tools)
    ? []
    : stepsOf(skill.finally).filter((step) => isCleanupWrite(step, tools));
  const essential = stepsOf(skill.steps.filter((stage) => !stage.if)).filter(
    (step) => !step.if && !step.continueOnError,
  );
  const step = [...essential, ...undoing].find(
    ({ id, fault }) => fault && !journal.state.steps.get(id)?.finished,
  );
  return step && faultOf(step);
}
