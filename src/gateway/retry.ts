import type { Step } from '../catalog/skill.js';
import type { SkillrailError } from '../core/errors.js';
import type { CallDelayed } from '../core/events.js';
import type { Micros } from '../core/money.js';
import type { Attempt } from './admission.js';
import { RejectedAnswer } from './operation.js';
import { backOff, overlongWait, type WaitDependencies } from './waits.js';

/** The cost and time of the failed try. */
interface Used {
  cost: Micros;
  ms: number;
}

/** Returns the delay before a failed call's next try, or the error to fail with. Records nothing. */
export function nextTry(
  dependencies: WaitDependencies,
  attempt: Attempt,
  error: SkillrailError,
  used: Used = { cost: 0, ms: 0 },
): CallDelayed | SkillrailError {
  const { run, key, call, operation } = attempt;
  const { id: step, retry, retryWithinMs: retryForMs } = call.step;
  const reason = `${operation.name} ${error.code === 'unavailable' ? 'is unavailable' : 'failed'}`;
  if (retry) return stepRetry(dependencies, attempt, retry, error, reason);

  const next = backOff(
    dependencies,
    run,
    { key, step, kind: 'trouble', reason, retryForMs },
    error,
  );
  if (next instanceof Error) return next;
  const since = run.journal.state.delays.latest(key, 'trouble')?.since ?? dependencies.clock.now();
  if (retryForMs && error.retryAfterMs && next.until > since + retryForMs)
    return error.with('It asks for a longer wait than the step\'s "retry" allows.');
  if (run.cleaningUp) return next;
  // A retry that hit a limit would hide the real cause, and rule out a `fallback`.
  const { spent, requested } = run.journal.state;
  if (used.cost > 0 && spent.cost + used.cost > requested.budget.cost)
    return error.with("The run's budget cannot cover another try.");
  if (spent.timeMs + used.ms > requested.budget.timeMs)
    return error.with('The run has no time left for another try.');
  return next;
}

function stepRetry(
  { clock, limits }: WaitDependencies,
  { run, key, call, operation }: Attempt,
  { attempts, delayMs }: NonNullable<Step['retry']>,
  error: SkillrailError,
  reason: string,
): CallDelayed | SkillrailError {
  const { code, retryAfterMs = 0 } = error;
  const isWorthRetrying =
    code === 'unavailable' ||
    (operation.effect === 'read' && (code === 'timeout' || code === 'failed'));
  const made = (run.journal.state.delays.latest(key, 'retry')?.count ?? 0) + 1;
  if (!isWorthRetrying || error instanceof RejectedAnswer || made >= attempts) return error;
  return (
    overlongWait(limits, error) ?? {
      type: 'call.delayed',
      key,
      step: call.step.id,
      kind: 'retry',
      reason: error.summary ?? reason,
      until: clock.now() + Math.ceil(Math.max(delayMs, retryAfterMs)),
    }
  );
}
