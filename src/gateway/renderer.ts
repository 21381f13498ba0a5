import type { Skill, Step } from '../catalog/skill.js';
import type { Limits } from '../core/limits.js';
import type { Clock } from '../core/ports.js';
import { Renderer } from '../sandbox/render/renderer.js';
import type { RunScope } from './call.js';

/** Alerts are handled in order, so one skill's slow input would delay all the others. */
const LONGEST_START_MS = 10_000;

const RAISE_RUN_TIME = "Make it do less, or raise the skill's constraints.max_execution_time.";

/** Aborts with the run. `finally` has no time limit, so each template there gets the run's in full. */
export function runRenderer(
  { clock, limits }: { clock: Clock; limits: Limits },
  run: RunScope,
  step?: Step,
): Renderer {
  const runTime = run.cleaningUp
    ? { ms: run.journal.state.requested.budget.timeMs, fix: RAISE_RUN_TIME }
    : undefined;
  return new Renderer({
    clock,
    limits,
    size: 'result_bytes',
    time:
      step?.timeoutMs === undefined
        ? runTime
        : { ms: step.timeoutMs, fix: 'Make it do less, or raise the step\'s "timeout".' },
    signals: [run.abandoned, run.overtime, run.cancelled],
  });
}

/** For templates rendered before a run exists: a trigger's inputs and the concurrency key. */
export function startRenderer(clock: Clock, limits: Limits, { constraints }: Skill): Renderer {
  const ms = Math.min(constraints.timeMs, LONGEST_START_MS);
  const time = { ms, fix: 'Work the value out in a step instead.' };
  return new Renderer({ clock, limits, size: 'input_bytes', time, signals: [] });
}

/** For policy tests and simulations. */
export function rendererOutsideRuns(clock: Clock, limits: Limits): Renderer {
  const time = { ms: limits.max_execution_time * 1000, fix: 'Make it do less.' };
  return new Renderer({ clock, limits, size: 'result_bytes', time, signals: [] });
}
