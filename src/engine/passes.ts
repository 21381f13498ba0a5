import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { Step } from '../catalog/skill.js';
import { sizeOf, type Json, type JsonObject } from '../core/json.js';
import { assertResultFits } from '../core/limits.js';
import type { Origin } from '../core/run.js';
import { count } from '../core/wording.js';
import type { Done, Outcome, Stopped, Waiting } from '../gateway/call.js';
import { itemsOf } from './for-each.js';
import { mainValue, pickOutputs } from './outputs.js';
import type { Running } from './run-step.js';
import { passKey, rendererFor, type Engine, type StepContext } from './step-context.js';

export interface StepResult {
  kind: 'result';
  outputs: JsonObject;
  value: Json;
  origin: Origin;
  fact?: string;
}

type Perform = (context: StepContext) => Promise<Outcome>;

/** Performs a step once, or once for each of its items, and gathers its outputs. */
export async function runPasses(
  running: Running,
  step: Step,
  perform: Perform,
): Promise<StepResult | Waiting | Stopped> {
  if (!step.forEach) return performOnce(running, step, perform);
  const list = await rendererFor(running, step).tree(step.forEach, running.variables.scope);
  return performEach(running, step, perform, list);
}

async function performOnce(
  { engine, run, variables }: Running,
  step: Step,
  perform: Perform,
  each?: { item: Json; index: number },
): Promise<StepResult | Waiting | Stopped> {
  const scope = each ? { ...variables.scope, item: each.item } : variables.scope;
  const key = passKey(step, each?.index);
  const outcome = await perform({ engine, run, scope, key });
  return outcome.kind === 'done' ? toResult(engine, step, outcome) : outcome;
}

/** Each output becomes a list, with one entry an item. */
async function performEach(
  running: Running,
  step: Step,
  perform: Perform,
  list: Json,
): Promise<StepResult | Waiting | Stopped> {
  const results: StepResult[] = [];
  let bytes = 0;
  for (const [index, item] of itemsOf(list, running.engine.limits).entries()) {
    const outcome = await performOnce(running, step, perform, { item, index });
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
