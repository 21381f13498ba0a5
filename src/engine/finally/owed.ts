import { stepsOf, toolOf, type Skill, type Step } from '../../catalog/skill.js';
import { readsIn, readsOf } from '../../catalog/step-reads.js';
import type { RunError } from '../../core/errors.js';
import type { StepFinished } from '../../core/events.js';
import type { Limits } from '../../core/limits.js';
import type { ToolSpec } from '../../core/tool.js';
import type { RunScope } from '../../gateway/call.js';
import { mayHaveHappened, type RunState } from '../../store/run-state/index.js';
import type { Engine } from '../step/context.js';

const SHORTEST_PAUSE_MS = 10_000;
const LONGEST_PAUSE_MS = 15 * 60_000;

type Tools = ReadonlyMap<string, ToolSpec>;

/** Whether a `finally` step is a write other than a Slack post. An unknown tool counts as one. */
export function isCleanupWrite(step: Step, tools: Tools): boolean {
  return step.traits.effect !== 'read' && !toolOf(step, tools)?.destination;
}

/** Whether `finally` writes are needed: the run completed, or one of its writes may have happened. */
export function needsCleanup({ requested, concluded, calls }: RunState, tools: Tools): boolean {
  if (requested.dryRun) return false;
  return (
    concluded?.status === 'completed' ||
    [...calls.values()].some((call) => {
      const { effect, tool } = call.started;
      if (effect !== 'write' || tools.get(tool)?.destination) return false;
      // A script that fails may have done half of its work.
      return !!call.finished || mayHaveHappened(call) || tool === 'run_script';
    })
  );
}

/** Marks a `finally` write as owed if it was needed and was not done. */
export function markIfOwed(
  { tools, clock, limits }: Engine,
  { skill, journal: { state } }: RunScope,
  step: Step,
  ending: StepFinished,
): StepFinished {
  const isOwed = !!state.cleanups.of(step.id);
  if (!isCleanupWrite(step, tools) || !(isOwed || needsCleanup(state, tools))) return ending;
  const error = ending.error ?? whyNotDone(skill, state, step, ending);
  if (!error) return ending;

  const now = clock.now();
  const since = state.cleanups.of(step.id)?.triedSince ?? now;
  const retryAt = now + retryDelayAfter(now - since);
  const goesOn = isTemporary(state, step, error) && retryAt <= retryDeadline(since, limits);
  return { ...ending, status: 'failed', error, owed: goesOn ? { retryAt } : {} };
}

export function retryDeadline(since: number, limits: Limits): number {
  return since + limits.cleanup_retry_time * 1000;
}

export function retryDelayAfter(elapsedMs: number): number {
  return Math.ceil(Math.min(Math.max(SHORTEST_PAUSE_MS, elapsedMs / 6), LONGEST_PAUSE_MS));
}

/** The earlier `finally` steps that this write reads, and that failed or never ran. */
export function failedSources(skill: Skill, { steps, cleanups }: RunState, step: Step): Step[] {
  const read = [...readsOf(skill, step).steps, ...readsIn(skill, step.if ? [step.if] : []).steps];
  return stepsOf(skill.finally).filter(({ id, continueOnError }) => {
    const { error, unreached } = steps.get(id)?.finished ?? {};
    return read.includes(id) && !cleanups.of(id) && (unreached || (error && !continueOnError));
  });
}

/** The error for a write that was skipped, or had no items, because its input was missing. */
function whyNotDone(
  skill: Skill,
  state: RunState,
  step: Step,
  { status }: StepFinished,
): RunError | undefined {
  if ([...state.calls.values()].some(({ started }) => started.step === step.id)) return undefined;
  const [source] = failedSources(skill, state, step);
  const cause = source
    ? `It reads the step "${source.id}", which failed`
    : state.cleanups.of(step.id)?.failure?.error?.code === 'cancelled' &&
      `It ${status === 'skipped' ? 'was skipped' : 'had no items'}, by a log that may lack the run's later steps`;
  return cause
    ? {
        code: source ? 'failed' : 'cancelled',
        message: `${cause}, so nothing was sent.`,
        step: step.id,
      }
    : undefined;
}

/** Whether a retry may succeed. The gateway reports `unavailable` only if a retry is safe. */
function isTemporary({ loops }: RunState, step: Step, error: RunError): boolean {
  const items = [...(loops.get(step.id)?.finished.values() ?? [])];
  return [error, ...items.map((item) => item.error)].some((one) => one?.code === 'unavailable');
}
