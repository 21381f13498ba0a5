import type { Step } from '../catalog/skill.js';
import type { Stopped, Waiting } from '../gateway/call.js';
import { runLoop } from './loop/index.js';
import { markedResult } from './step/marks.js';
import type { StepResult } from './step/outputs.js';
import type { Running } from './stages/run-step.js';
import type { Perform } from './step/context.js';

/** Performs a step once, or once for each of its items, and gathers its outputs. */
export async function runPasses(
  running: Running,
  step: Step,
  perform: Perform,
  key = step.id,
): Promise<StepResult | Waiting | Stopped> {
  const { engine, run, variables } = running;
  if (step.forEach) return runLoop(running, step, { forEach: step.forEach, key, perform });
  const context = { engine, run, scope: variables.scope, marked: variables.marked, key };
  const outcome = await perform(context);
  return outcome.kind === 'done' ? markedResult(step, context, outcome) : outcome;
}
