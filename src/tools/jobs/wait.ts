import { Type, type Static } from 'typebox';
import { formatDuration, parseDurationMs } from '../../core/duration.js';
import { explain, invalidInput, SkillrailError, toRunError } from '../../core/errors.js';
import type { Clock } from '../../core/ports.js';
import type { Job } from './job.js';

const FIRST_POLL_MS = 1000;
const MAX_POLL_MS = 10_000;
const MAX_FAILURES_IN_A_ROW = 5;
const SEARCHES = 3;

interface Timing {
  clock: Clock;
  signal: AbortSignal;
}

export const Wait = Type.Union([Type.Boolean(), Type.Number(), Type.String()], {
  default: false,
  description: "How long to wait for the job to end, such as 4m. true is the call's time limit.",
});

export function readWaitMs(wait: Static<typeof Wait>): number {
  if (typeof wait === 'boolean') return wait ? Infinity : 0;
  const ms = parseDurationMs(wait);
  if (ms !== undefined) return ms;
  throw invalidInput(
    '"wait" is not a duration.',
    'Write true, false, or a time such as 90s or 4m.',
  );
}

/**
 * Polls a started job. A polling error is never thrown, because the gateway would conclude that the
 * write did not happen. At the call's time limit the gateway calls `recover`.
 */
export async function waitFor(
  started: Job,
  waitMs: number,
  poll: (last: Job) => Promise<Job>,
  { clock, signal }: Timing,
): Promise<Job> {
  const until = clock.monotonic() + waitMs;
  let job = started;
  let failures = 0;
  let askedMs = 0;
  for (let pause = FIRST_POLL_MS; !job.finished && clock.monotonic() < until; pause *= 1.5) {
    const pauseMs = Math.max(askedMs, Math.min(pause, MAX_POLL_MS));
    await clock.sleep(Math.min(pauseMs, until - clock.monotonic()), signal);
    askedMs = 0;
    try {
      job = await poll(job);
      failures = 0;
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof SkillrailError) askedMs = error.retryAfterMs ?? 0;
      job = {
        ...job,
        note: `The job started, but its status could not be read: ${explain(toRunError(error))}`,
      };
      if (++failures === MAX_FAILURES_IN_A_ROW) break;
    }
  }
  if (job.finished || job.note || waitMs === 0) return job;
  return { ...job, note: `It had not ended after ${formatDuration(waitMs)}.` };
}

/** Finds a job that may have started, and returns it without waiting, to avoid a second timeout. */
export async function recoverJob(
  search: () => Promise<Job | undefined>,
  timing: Timing,
): Promise<Job | 'unknown'> {
  const job = await searchWithRetries(search, timing);
  if (job === 'unknown' || job.finished) return job;
  return { ...job, note: 'The job had not ended when the call was interrupted.' };
}

/**
 * Searches a few times for the result of an uncertain write. Never returns `absent`, because the
 * request may still be in flight or its result may have been deleted.
 */
export async function searchWithRetries<T extends object>(
  search: () => Promise<T | undefined>,
  { clock, signal }: Timing,
): Promise<T | 'unknown'> {
  for (let searches = 1; searches <= SEARCHES; searches++) {
    const found = await search();
    if (found) return found;
    if (searches < SEARCHES) await clock.sleep(searches * 2 * FIRST_POLL_MS, signal);
  }
  return 'unknown';
}
