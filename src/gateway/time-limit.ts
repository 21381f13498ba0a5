import type { Step } from '../catalog/skill.js';
import { deadline, orAbort } from '../core/deadline.js';
import { formatDuration } from '../core/duration.js';
import { SkillrailError } from '../core/errors.js';
import type { Dependencies } from './dependencies.js';
import type { Operation } from './operation.js';

/** Runs `work` until the operation's time limit, or until one of `signals` aborts. */
export async function withinTimeLimit<T>(
  { clock, limits }: Dependencies,
  { step, operation }: { step: Step; operation: Operation },
  signals: AbortSignal[],
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const ms = step.timeoutMs ?? limits[operation.timeLimit] * 1000;
  const setting =
    step.timeoutMs === undefined
      ? `limits.${operation.timeLimit} in the config`
      : 'the step\'s "timeout"';
  const limit = deadline(
    clock,
    ms,
    () =>
      new SkillrailError(
        'timeout',
        `${operation.name} was stopped at its time limit of ${formatDuration(ms)}.`,
        {
          summary:
            operation.timeLimit === 'model_timeout'
              ? `the model did not answer within ${formatDuration(ms)}`
              : undefined,
          fix: `Make it do less, or raise ${setting}.`,
        },
      ),
  );
  try {
    return await orAbort(AbortSignal.any([limit.signal, ...signals]), work);
  } finally {
    limit.clear();
  }
}
