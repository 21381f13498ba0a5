import type { Parallel, Stage } from '../../catalog/skill.js';
import { toRunError, expectedError } from '../../core/errors.js';
import type { Waiting } from '../../gateway/call.js';
import { rendererFor, type ActiveRun } from '../step/context.js';
import { runStep, skipStep, type Halt } from './run-step.js';

export function runStage(running: ActiveRun, stage: Stage): Promise<Halt | undefined> {
  return stage.kind === 'parallel' ? runParallel(running, stage) : runStep(running, stage);
}

/** Every member runs to its own end, so that no call is left in flight when the run moves on. */
async function runParallel(
  running: ActiveRun,
  { id, if: condition, steps }: Parallel,
): Promise<Halt | undefined> {
  try {
    if (condition && !(await rendererFor(running).holds(condition, running.variables.scope))) {
      for (const step of steps)
        if (!running.run.journal.state.steps.has(step.id)) skipStep(running, step);
      return undefined;
    }
  } catch (error) {
    return { kind: 'stopped', error: { ...toRunError(expectedError(error)), step: id } };
  }
  const halts = await Promise.all(steps.map((step) => runStep(running, step)));
  const waits = halts.filter((halt) => halt?.kind === 'waiting');
  return halts.find((halt) => halt && halt.kind !== 'waiting') ?? soonest(waits);
}

function soonest(waits: Waiting[]): Waiting | undefined {
  return waits.toSorted((a, b) => (a.until ?? Number.MAX_VALUE) - (b.until ?? Number.MAX_VALUE))[0];
}
