import type { RunError } from '../core/errors.js';
import type { Lease } from '../store/journal/lease.js';
import { mayHaveHappened, type RunState } from '../store/run-state/index.js';
import { describeWrites, progressOf } from './loop/progress.js';

const SUSPECT_AFTER_FRUITLESS = 2;
/** A tool may take its process down only after it has answered. */
const SUSPECT_AFTER = 4;
/** The first may be the doing of a run that had the process before. */
const MOST_CRASHES = 2;

/** Workers have died with it. That is a reason to isolate it, and never one to end it. */
export function isSuspect({ interruptions: { count, fruitless, crashes } }: RunState): boolean {
  return fruitless >= SUSPECT_AFTER_FRUITLESS || count >= SUSPECT_AFTER || crashes.length > 0;
}

/** Its steps are to be given up on, and its `finally` run. */
export function isCrashLooping({ interruptions }: RunState): boolean {
  return interruptions.crashes.length >= MOST_CRASHES;
}

/** Giving up on its steps has not helped: it crashes in its `finally`, or in being loaded. */
export function isBeyondCleanup({ interruptions: { crashes }, concluded }: RunState): boolean {
  return concluded
    ? crashes.filter(({ inFinally }) => inFinally).length >= MOST_CRASHES
    : crashes.length >= 2 * MOST_CRASHES;
}

export function crashLoop({ interruptions: { crashes }, steps }: RunState): RunError {
  return {
    code: 'failed',
    step: [...steps].find(([, { finished }]) => !finished)?.[0],
    message: `It crashed ${crashes.length} times, and was given up on. ${crashes.at(-1)?.error.message}`,
    fix: "Look for the fault in the tool that it was calling. The bot's log may say more.",
  };
}

/** Not through a journal, whose state may be behind the log or ahead of it. */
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

/** For a run that ends with no chance to finish its steps: all that they would have told. */
export function withLooseEnds(state: RunState, error: RunError): RunError {
  const { concluded, steps, calls, loops } = state;
  const earlier = concluded?.error;
  const looseEnds = [...steps]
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
  const message = [earlier?.message, error.message, ...looseEnds].filter(Boolean).join(' ');
  return { ...error, ...earlier, message };
}
