import type { RunError } from '../core/errors.js';
import type { Lease } from '../store/journal/lease.js';
import { mayHaveHappened, type RunState } from '../store/run-state/index.js';
import { describeWrites, progressOf } from './loop/progress.js';

const SUSPECT_AFTER_NO_PROGRESS = 2;
/** A tool may take its process down only after it has answered. */
const SUSPECT_AFTER = 4;
/** The first crash may be caused by the run that had the process before. */
const MAX_CRASHES = 2;

/** Workers have died while holding the run. That is a reason to isolate it, never to end it. */
export function isSuspect({
  interruptions: { count, withoutProgress, crashes },
}: RunState): boolean {
  return (
    withoutProgress >= SUSPECT_AFTER_NO_PROGRESS || count >= SUSPECT_AFTER || crashes.length > 0
  );
}

/** The run's steps are to be abandoned, and only its `finally` run. */
export function isCrashLooping({ interruptions }: RunState): boolean {
  return interruptions.crashes.length >= MAX_CRASHES;
}

/** The run also crashes in its `finally`, or while it is being loaded. */
export function isBeyondCleanup({ interruptions: { crashes }, concluded }: RunState): boolean {
  return concluded
    ? crashes.filter(({ inFinally }) => inFinally).length >= MAX_CRASHES
    : crashes.length >= 2 * MAX_CRASHES;
}

export function crashLoop({ interruptions: { crashes }, steps }: RunState): RunError {
  return {
    code: 'failed',
    step: [...steps].find(([, { finished }]) => !finished)?.[0],
    message: `It crashed ${crashes.length} times, and was given up on. ${crashes.at(-1)?.error.message}`,
    fix: "Look for the fault in the tool that it was calling. The bot's log may say more.",
  };
}

/** Bypasses the `Journal`, whose state may be behind the log or ahead of it. */
export async function recordCrash(
  lease: Lease,
  at: number,
  message: string,
  then: 'retry_now' | 'let_lease_lapse',
): Promise<void> {
  await lease.commit(
    { events: [{ type: 'run.crashed', error: { code: 'failed', message }, at }], blobs: [] },
    then === 'retry_now'
      ? { kind: 'park', event: { type: 'run.parked', status: 'queued', until: at } }
      : { kind: 'append' },
  );
}

/** Adds the unfinished steps' possible writes to the error of a run that cannot finish them. */
export function withUnfinishedWrites(state: RunState, error: RunError): RunError {
  const { concluded, steps, calls, loops } = state;
  const earlier = concluded?.error;
  const unfinished = [...steps]
    .filter(([, { finished }]) => !finished)
    .flatMap(([id]) => {
      const writes = [...calls.values()].filter(
        ({ started }) => started.step === id && started.effect === 'write',
      );
      const loop = loops.get(id);
      if (loop && writes.length > 0)
        return `Step "${id}" was cut short. ${describeWrites(progressOf(state, loop))}`;
      return writes.some(mayHaveHappened)
        ? `The write by step "${id}" may have happened: check before repeating it.`
        : [];
    });
  const message = [earlier?.message, error.message, ...unfinished].filter(Boolean).join(' ');
  return { ...error, ...earlier, message };
}
