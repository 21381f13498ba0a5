import { explain, SkillrailError, StateUnavailable } from '../core/errors.js';
import type { CallState } from '../store/run-state/index.js';
import type { Attempt } from './admission.js';
import type { Done, Waiting } from './call.js';
import type { Dependencies } from './dependencies.js';
import { finish } from './execution.js';
import type { Result } from './operation.js';
import { requestsFor, type Requests } from './requests.js';
import { nextTry } from './retry.js';
import { withinTimeLimit } from './time-limit.js';
import { wait } from './waits.js';

/** A write still in doubt after this many tries goes to a person, unless an outage is being retried. */
const MAX_UNATTENDED_ATTEMPTS = 3;

/** Asks the tool, or else a person, whether a write in doubt happened. Undefined means resend. */
export async function recover(
  dependencies: Dependencies,
  requests: Requests,
  attempt: Attempt,
  inDoubt: CallState,
): Promise<Done | Waiting | undefined> {
  const { run, call } = attempt;
  if (run.journal.state.requested.dryRun) return undefined;

  // Each attempt has its own request, so one Retry permits one resend.
  const key = `${attempt.key}#${inDoubt.attempts}`;
  const isCleanup = run.cleaningUp && !attempt.operation.exempt;
  const [asked] = isCleanup ? [] : requestsFor(run, key);
  if (asked?.status === 'marked_done')
    return finish(dependencies, attempt, { value: null, fact: 'marked done' }, 'live', 'person');
  if (asked) return requests.checkLatest(run, key);

  const found = await lookUp(dependencies, attempt);
  if (found instanceof SkillrailError) {
    const next = nextTry(dependencies, attempt, found);
    if (!(next instanceof Error)) return wait(run, next);
  } else if (typeof found !== 'string')
    return finish(dependencies, attempt, found, 'live', 'recover');
  const isRetryingOutage =
    inDoubt.failed && (inDoubt.waited === 'trouble' || inDoubt.waited === 'retry');
  // Under `on_doubt: fail`, only the step's `retry` repeats a failure. A crash is still retried.
  const { failsOnDoubt } = call.step;
  const hasTriesLeft =
    inDoubt.attempts < MAX_UNATTENDED_ATTEMPTS && !(failsOnDoubt && inDoubt.failed);
  if (found === 'absent' && (isRetryingOutage || hasTriesLeft)) return undefined;

  if (isCleanup) return resendCleanup(attempt, inDoubt, found === 'absent');
  if (failsOnDoubt)
    throw new SkillrailError(inDoubt.failed?.error.code ?? 'failed', causeOf(inDoubt));

  return requests.open(run, {
    kind: 'attention',
    key,
    step: call.step.id,
    tool: inDoubt.started.tool,
    arguments: inDoubt.started.arguments,
    shown: inDoubt.started.shown,
    summary: call.summary,
    cause: causeOf(inDoubt),
    requirements: [],
    cleanup: [],
  });
}

/** Throws unless the step was reopened for a resend. The engine then records the clean-up as owed. */
function resendCleanup({ operation }: Attempt, inDoubt: CallState, isAbsent: boolean): undefined {
  if (inDoubt.reopened && (isAbsent || inDoubt.reopened.resend)) return undefined;
  // `unavailable` schedules a later try, which is safe only if the tool can check first.
  throw new SkillrailError(operation.recover ? 'unavailable' : 'failed', causeOf(inDoubt));
}

/** Omits an outage's advice to try again, which is wrong for a write that may have happened. */
function causeOf({ failed }: CallState): string {
  if (!failed) return 'Skillrail stopped while this write was under way.';
  return failed.error.code === 'unavailable' ? failed.error.message : explain(failed.error);
}

/** Returns an error if a transient failure kept the tool from finding out. */
async function lookUp(
  dependencies: Dependencies,
  { run, call, operation }: Attempt,
): Promise<Result | 'absent' | 'unknown' | SkillrailError> {
  if (!operation.recover) return 'unknown';
  if (operation.recover === 'resend') return 'absent';
  try {
    return await withinTimeLimit(
      dependencies,
      { step: call.step, operation },
      [run.abandoned],
      operation.recover,
    );
  } catch (error) {
    run.abandoned.throwIfAborted();
    if (error instanceof StateUnavailable) throw error;
    return error instanceof SkillrailError && error.isTransient ? error : 'unknown';
  }
}
