import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { Step } from '../catalog/skill.js';
import { isVerdict, toRunError, type RunError } from '../core/errors.js';
import type { StepFinished } from '../core/events.js';
import { sizeOf, type Json, type JsonObject } from '../core/json.js';
import { assertResultFits } from '../core/limits.js';
import type { Origin } from '../core/run.js';
import { count } from '../core/wording.js';
import { assertInTime } from '../gateway/budget.js';
import type { Done, RunScope, Stopped, Waiting } from '../gateway/call.js';
import { holds, renderTree } from '../language/index.js';
import { LeaseLost } from '../store/log.js';
import { mayHaveHappened } from '../store/run-state.js';
import { isWrite } from './cleanup.js';
import { itemsOf } from './for-each.js';
import { mainValue, pickOutputs } from './outputs.js';
import { nullOutputs, type Variables } from './scope.js';
import { passKey, type Engine } from './step-context.js';
import { perform } from './steps/index.js';

/** A run in a worker's hands. */
export interface Running {
  engine: Engine;
  run: RunScope;
  variables: Variables;
}

/** Why a run does not go on to its next step. */
export type Halt = Waiting | Stopped | { kind: 'finished_early'; message: string };

interface StepResult {
  kind: 'result';
  outputs: JsonObject;
  value: Json;
  origin: Origin;
  fact?: string;
}

/** Runs a step, or after a restart runs it again: its finished calls answer from the log. */
export async function runStep(running: Running, step: Step): Promise<Halt | undefined> {
  const { engine, run, variables } = running;
  const earlier = run.journal.state.steps.get(step.id);
  if (earlier?.finished) return haltAfter(running, step, earlier.finished);

  let outcome: StepResult | Waiting | Stopped;
  try {
    if (!earlier) {
      if (step.if && !holds(step.if, variables.scope)) return skipStep(running, step);
      run.journal.note({ type: 'step.started', step: step.id });
      assertInTime(run);
    }
    outcome = await (step.forEach
      ? performEach(running, step, renderTree(step.forEach, variables.scope))
      : performOnce(running, step));
  } catch (error) {
    // Trying again would only throw again. If it is the store that failed, no commit will follow.
    if (error instanceof LeaseLost) throw error;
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

async function performOnce(
  { engine, run, variables }: Running,
  step: Step,
  each?: { item: Json; index: number },
): Promise<StepResult | Waiting | Stopped> {
  const scope = each ? { ...variables.scope, item: each.item } : variables.scope;
  const key = passKey(step, each?.index);
  const outcome = await perform(step, { engine, run, scope, key });
  return outcome.kind === 'done' ? toResult(engine, step, outcome) : outcome;
}

/** Each output becomes a list, with one entry an item. */
async function performEach(
  running: Running,
  step: Step,
  list: Json,
): Promise<StepResult | Waiting | Stopped> {
  const results: StepResult[] = [];
  let bytes = 0;
  for (const [index, item] of itemsOf(list, running.engine.limits).entries()) {
    const outcome = await performOnce(running, step, { item, index });
    if (outcome.kind !== 'result') return outcome;
    results.push(outcome);
    bytes += sizeOf(step.outputs.length > 0 ? outcome.outputs : outcome.value);
    assertResultFits(bytes, running.engine.limits);
    // An item that makes no call awaits nothing else.
    await yieldToOthers();
    running.run.overtime.throwIfAborted();
  }
  return {
    kind: 'result',
    outputs: Object.fromEntries(
      step.outputs.map((name) => [name, results.map(({ outputs }) => outputs[name] ?? null)]),
    ),
    value: results.map(({ value }) => value),
    origin: results.find(({ origin }) => origin !== 'live')?.origin ?? 'live',
    fact: count(results.length, 'item'),
  };
}

function toResult({ tools }: Engine, step: Step, { value, origin, fact }: Done): StepResult {
  const tool = step.kind === 'tool' ? tools.get(step.tool) : undefined;
  return {
    kind: 'result',
    outputs: pickOutputs(step, value, tool),
    value: mainValue(value, tool),
    origin,
    fact,
  };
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
    !step.approval ||
    [...run.journal.state.requests.values()].some(
      (request) => request.step === step.id && request.status === 'approved',
    );
  if (error)
    return step.continueOnError && isCleared && !isVerdict(error)
      ? undefined
      : { kind: 'stopped', error };
  if (step.kind === 'stop' && value)
    return { kind: 'finished_early', message: await run.journal.read<string>(value) };
  return undefined;
}
