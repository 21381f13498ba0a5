import type { Step } from '../catalog/skill.js';
import {
  isVerdict,
  SkillrailError,
  toRunError,
  understood,
  type RunError,
} from '../core/errors.js';
import type { StepFinished } from '../core/events.js';
import type { Json, JsonObject } from '../core/json.js';
import { raiseLimit } from '../core/limits.js';
import type { Origin } from '../core/run.js';
import { count } from '../core/wording.js';
import { assertInTime } from '../gateway/budget.js';
import type { Done, RunScope, Stopped, Waiting } from '../gateway/call.js';
import { holds, renderTree } from '../language/index.js';
import { isWrite } from './cleanup.js';
import { mainValue, pickOutputs } from './outputs.js';
import { nullOutputs, type Variables } from './scope.js';
import type { Engine } from './step-context.js';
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
    outcome = { kind: 'stopped', error: engine.secrets.redact(toRunError(understood(error))) };
  }
  if (outcome.kind === 'waiting') return outcome;
  if (outcome.kind === 'stopped') return failStep(running, step, outcome.error);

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

export async function failStep(
  running: Running,
  step: Step,
  error: RunError,
): Promise<Halt | undefined> {
  if (error.code === 'cancelled' && running.run.cleaningUp)
    return skipStep(running, step, { fact: error.message });
  const failure = { status: 'failed', origin: 'live', error: { ...error, step: step.id } } as const;
  return haltAfter(running, step, finish(running, step, nullOutputs(step.outputs), failure));
}

async function performOnce(
  { engine, run, variables }: Running,
  step: Step,
  each?: { item: Json; index: number },
): Promise<StepResult | Waiting | Stopped> {
  const scope = each ? { ...variables.scope, item: each.item } : variables.scope;
  const key = each ? `${step.id}[${each.index}]` : step.id;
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
  for (const [index, item] of itemsOf(list, running.engine).entries()) {
    const outcome = await performOnce(running, step, { item, index });
    if (outcome.kind !== 'result') return outcome;
    results.push(outcome);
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

function itemsOf(list: Json, { limits }: Engine): Json[] {
  if (!Array.isArray(list)) {
    throw new SkillrailError('invalid_input', '"for_each" did not give a list.', {
      fix: 'Name a list. If its step may be skipped, add "| default([])".',
    });
  }
  if (list.length <= limits.for_each_items) return list;
  throw new SkillrailError(
    'limit_exceeded',
    `"for_each" has ${count(list.length, 'item')}, over the limit of ${count(limits.for_each_items, 'item')}.`,
    {
      fix: raiseLimit('for_each_items'),
    },
  );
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
  variables.add(step.id, how.status, outputs);
  return finished;
}

/** Read from the record alone, so that a restart takes the same path. */
async function haltAfter(
  { run }: Running,
  step: Step,
  { error, value }: StepFinished,
): Promise<Halt | undefined> {
  if (error)
    return step.continueOnError && !isVerdict(error) ? undefined : { kind: 'stopped', error };
  if (step.kind === 'stop' && value)
    return { kind: 'finished_early', message: await run.journal.read<string>(value) };
  return undefined;
}
