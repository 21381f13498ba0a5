import { explain, SkillrailError, StateUnavailable } from '../core/errors.js';
import type { CallState } from '../store/run-state/index.js';
import type { Attempt } from './admission.js';
import type { Done, Waiting } from './call.js';
import { finish } from './execution.js';
import type { Result } from './operation.js';
import { requestsFor, type Requests } from './requests.js';
import { nextTry } from './retry.js';
import type { Dependencies } from './dependencies.js';
import { withinTimeLimit } from './time-limit.js';
import { wait } from './waits.js';

/** A write that keeps ending in doubt goes to a person after this many tries, or when an outage's have run out. */
const MAX_UNATTENDED_ATTEMPTS = 3;

/** Asks the tool what became of a write in doubt, or else a person. Undefined means: send it again. */
export async function recover(
  dependencies: Dependencies,
  requests: Requests,
  attempt: Attempt,
  doubted: CallState,
): Promise<Done | Waiting | undefined> {
  const { run, call } = attempt;
  if (run.journal.state.requested.dryRun) return undefined;

  // Each attempt has its own request: one "Retry" is leave to send once.
  const key = `${attempt.key}#${doubted.attempts}`;
  const isCleanup = run.cleaningUp && !attempt.operation.exempt;
  const [asked] = isCleanup ? [] : requestsFor(run, key);
  if (asked?.status === 'marked_done')
    return finish(dependencies, attempt, { value: null, fact: 'marked done' }, 'live', 'person');
  if (asked) return requests.standing(run, key);

  const found = await lookUp(dependencies, attempt);
  if (found instanceof SkillrailError) {
    const next = nextTry(dependencies, attempt, found);
    if (!(next instanceof Error)) return wait(run, next);
  } else if (typeof found !== 'string')
    return finish(dependencies, attempt, found, 'live', 'recover');
  const isRidingOut =
    doubted.failed && (doubted.waited === 'trouble' || doubted.waited === 'retry');
  // Under `on_doubt: fail` the step's `retry` alone counts the tries, but a crash uses none of them.
  const { failsOnDoubt } = call.step;
  const hasTriesLeft =
    doubted.attempts < MAX_UNATTENDED_ATTEMPTS && !(failsOnDoubt && doubted.failed);
  if (found === 'absent' && (isRidingOut || hasTriesLeft)) return undefined;

  if (isCleanup) return resendCleanup(attempt, doubted, found === 'absent');
  if (failsOnDoubt)
    throw new SkillrailError(doubted.failed?.error.code ?? 'failed', causeOf(doubted));

  return requests.open(run, {
    kind: 'attention',
    key,
    step: call.step.id,
    tool: doubted.started.tool,
    arguments: doubted.started.arguments,
    shown: doubted.started.shown,
    summary: call.summary,
    cause: causeOf(doubted),
    requirements: [],
    cleanup: [],
  });
}

/** Throws unless its step was reopened for this. The engine then records the clean-up as owed. */
function resendCleanup({ operation }: Attempt, doubted: CallState, isAbsent: boolean): undefined {
  if (doubted.reopened && (isAbsent || doubted.reopened.resend)) return undefined;
  // With a way to find out, a later try is safe: it asks first.
  throw new SkillrailError(operation.recover ? 'unavailable' : 'failed', causeOf(doubted));
}

/** An outage's usual advice, to try again, is wrong for a write that may have happened. */
function causeOf({ failed }: CallState): string {
  if (!failed) return 'Skillrail stopped while this write was under way.';
  return failed.error.code === 'unavailable' ? failed.error.message : explain(failed.error);
}

/** An error is passing trouble that kept the tool from finding out. */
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
