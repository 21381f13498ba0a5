import { isWrite, type Step } from '../../catalog/skill.js';
import { alwaysEndsRun, type RunError } from '../../core/errors.js';
import type { StepFinished } from '../../core/events.js';
import { assertInTime } from '../../gateway/budget.js';
import type { Stopped, Waiting } from '../../gateway/call.js';
import { stepApprovalOf } from '../../gateway/step-approval.js';
import { mayHaveHappened } from '../../store/run-state/index.js';
import { markIfOwed } from '../finally/owed.js';
import { runIterations } from '../loop/index.js';
import { loopResult } from '../loop/result.js';
import { performUnderReview } from '../review/index.js';
import { rendererFor, stoppedBy, type ActiveRun } from '../step/context.js';
import { emptyResult, type StepResult } from '../step/outputs.js';

/** Why a run does not go on to its next step. */
export type Halt = Waiting | Stopped | { kind: 'finished_early'; message: string };

/** Runs a step, or after a restart runs it again: its finished calls answer from the log. */
export async function runStep(running: ActiveRun, step: Step): Promise<Halt | undefined> {
  const { engine, run, variables } = running;
  const earlier = run.journal.state.steps.get(step.id);
  if (earlier?.finished) return haltAfter(running, step, earlier.finished);

  let outcome: StepResult | Waiting | Stopped;
  try {
    if (!earlier) {
      if (step.if && !(await rendererFor(running, step).holds(step.if, variables.scope)))
        return skipStep(running, step);
      run.journal.note({ type: 'step.started', step: step.id });
      assertInTime(run);
    }
    outcome = await runIterations(running, step, (context) =>
      performUnderReview(running, step, context),
    );
  } catch (error) {
    outcome = stoppedBy(engine, error);
  }
  if (outcome.kind === 'waiting') return outcome;
  if (outcome.kind === 'stopped')
    return outcome.needless
      ? skipStep(running, step, { fact: outcome.error.message })
      : haltAfter(running, step, await failStep(running, step, outcome.error));

  const mayBeReply =
    step.traits.flow === 'ends' ||
    (step.outputs.length === 0 && outcome.value !== null && !isWrite(step));
  const value = mayBeReply ? run.journal.keep(outcome.value) : undefined;
  return haltAfter(running, step, finish(running, step, outcome, { value }));
}

export function skipStep(
  running: ActiveRun,
  step: Step,
  why?: Pick<StepFinished, 'fact' | 'unreached'>,
): undefined {
  finish(running, step, emptyResult(step), { status: 'skipped', ...why });
  return undefined;
}

export async function failStep(
  running: ActiveRun,
  step: Step,
  error: RunError,
): Promise<StepFinished> {
  const { calls, loops } = running.run.journal.state;
  const loop = loops.get(step.id);
  if (loop) return finish(running, step, await loopResult(running, step, loop, error));

  // A queued post is left out: its outcome may be known later, and the run's view shows it.
  const isUnsettled = [...calls.values()].some(
    (call) => call.started.step === step.id && !call.deferred && mayHaveHappened(call),
  );
  const message = isUnsettled
    ? `${error.message} Its write may have happened all the same: check before repeating it.`
    : error.message;
  return finish(running, step, { ...emptyResult(step), error: { ...error, message } });
}

function finish(
  { engine, run, variables }: ActiveRun,
  step: Step,
  { outputs, items, marked, origin, fact, error }: StepResult,
  how?: Partial<Pick<StepFinished, 'status' | 'value' | 'fact' | 'unreached'>>,
): StepFinished {
  const { journal } = run;
  const ending: StepFinished = {
    type: 'step.finished',
    step: step.id,
    status: error ? 'failed' : 'done',
    outputs: journal.keep(outputs),
    items: items && journal.keep(items),
    marked: marked && journal.keep(marked),
    origin,
    fact,
    error: error && { ...error, step: step.id },
    ...how,
  };
  const finished = run.cleaningUp ? markIfOwed(engine, run, step, ending) : ending;
  journal.note(finished);
  variables.add(finished, { outputs, items, marked });
  return finished;
}

/** Whether a finished step halts the run. It reads only the log, so a restart decides the same. */
async function haltAfter(
  { run }: ActiveRun,
  step: Step,
  { error, value }: StepFinished,
): Promise<Halt | undefined> {
  // `on_error: continue` does not apply before the step's approval, which later steps may rely on.
  const isCleared =
    !stepApprovalOf(run, step).approval ||
    [...run.journal.state.requests.values()].some(
      (request) =>
        request.kind === 'approval' && request.step === step.id && request.status === 'approved',
    );
  if (error)
    return step.continueOnError && isCleared && !alwaysEndsRun(error)
      ? undefined
      : { kind: 'stopped', error };
  if (step.traits.flow === 'ends' && value)
    return { kind: 'finished_early', message: await run.journal.read<string>(value) };
  return undefined;
}
