import type { Step } from '../catalog/skill.js';
import { isVerdict, StateUnavailable, toRunError, type RunError } from '../core/errors.js';
import type { StepFinished } from '../core/events.js';
import type { JsonObject } from '../core/json.js';
import { assertInTime } from '../gateway/budget.js';
import type { RunScope, Stopped, Waiting } from '../gateway/call.js';
import { oversightOf } from '../gateway/oversight.js';
import { LeaseLost } from '../store/log.js';
import { mayHaveHappened } from '../store/run-state.js';
import { isWrite } from './cleanup.js';
import { runPasses, type StepResult } from './passes.js';
import { performUnderReview } from './review/index.js';
import { nullOutputs, type Variables } from './scope.js';
import { rendererFor, type Engine } from './step-context.js';

/** A run in a worker's hands. */
export interface Running {
  engine: Engine;
  run: RunScope;
  variables: Variables;
}

/** Why a run does not go on to its next step. */
export type Halt = Waiting | Stopped | { kind: 'finished_early'; message: string };

/** Runs a step, or after a restart runs it again: its finished calls answer from the log. */
export async function runStep(running: Running, step: Step): Promise<Halt | undefined> {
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
    outcome = await runPasses(running, step, (context) =>
      performUnderReview(running, step, context),
    );
  } catch (error) {
    // These pass, so the run is taken up again. With anything else, that would only throw again.
    if (error instanceof LeaseLost || error instanceof StateUnavailable) throw error;
    outcome = { kind: 'stopped', error: engine.secrets.redact(toRunError(error)) };
  }
  if (outcome.kind === 'waiting') return outcome;
  if (outcome.kind === 'stopped')
    return outcome.needless
      ? skipStep(running, step, { fact: outcome.error.message })
      : haltAfter(running, step, failStep(running, step, outcome.error));

  const { outputs, value, origin, fact } = outcome;
  const mayBeReply =
    step.kind === 'stop' ||
    (step.outputs.length === 0 && value !== null && !isWrite(step, engine.tools));
  const finished = finish(running, step, outputs, {
    status: 'done',
    origin,
    fact,
    ...(mayBeReply && { value: run.journal.keep(value) }),
  });
  return haltAfter(running, step, finished);
}

export function skipStep(
  running: Running,
  step: Step,
  why?: Pick<StepFinished, 'fact' | 'unreached'>,
): undefined {
  finish(running, step, nullOutputs(step.outputs), { status: 'skipped', origin: 'live', ...why });
  return undefined;
}

export function failStep(running: Running, step: Step, error: RunError): StepFinished {
  const isUnsettled = [...running.run.journal.state.calls.values()].some(
    (call) => call.started.step === step.id && mayHaveHappened(call),
  );
  const message = isUnsettled
    ? `${error.message} Its write may have happened all the same: check before repeating it.`
    : error.message;
  const failure = {
    status: 'failed',
    origin: 'live',
    error: { ...error, message, step: step.id },
  } as const;
  return finish(running, step, nullOutputs(step.outputs), failure);
}

function finish(
  { run, variables }: Running,
  step: Step,
  outputs: JsonObject,
  how: Omit<StepFinished, 'type' | 'step' | 'outputs'>,
): StepFinished {
  const finished: StepFinished = {
    type: 'step.finished',
    step: step.id,
    outputs: run.journal.keep(outputs),
    ...how,
  };
  run.journal.note(finished);
  variables.add(finished, outputs);
  return finished;
}

/** Read from the record alone, so that a restart takes the same path. */
async function haltAfter(
  { run }: Running,
  step: Step,
  { error, value }: StepFinished,
): Promise<Halt | undefined> {
  // Later steps may count on this one's approval, so a failure before it was given is not waved through.
  const isCleared =
    !oversightOf(run, step).approval ||
    [...run.journal.state.requests.values()].some(
      (request) =>
        request.kind === 'approval' && request.step === step.id && request.status === 'approved',
    );
  if (error)
    return step.continueOnError && isCleared && !isVerdict(error)
      ? undefined
      : { kind: 'stopped', error };
  if (step.kind === 'stop' && value)
    return { kind: 'finished_early', message: await run.journal.read<string>(value) };
  return undefined;
}
