import { formatDuration } from '../core/duration.js';
import type { SkillrailError } from '../core/errors.js';
import type { CallDelayed, DelayKind } from '../core/events.js';
import type { Limits } from '../core/limits.js';
import type { Clock } from '../core/ports.js';
import { continued } from '../store/run-state/delays.js';
import type { RunScope, Waiting } from './call.js';

const FIRST_BACKOFF_MS = 1000;
const LONGEST_BACKOFF_MS = 10_000;
/** A service's Retry-After is honoured this many times, even past the retry time. */
const RETRY_AFTER_TRIES = 3;

export interface WaitDependencies {
  clock: Clock;
  limits: Limits;
}

interface DelaySubject {
  key: string;
  step: string;
  kind: DelayKind;
  /** The cause to show if the error has no `summary`. */
  reason: string;
  /** How long to keep retrying. Defaults to `limits.retry_time`. */
  retryForMs?: number;
}

/** Logs a delay. The engine parks the run when it gets the result. */
export function wait({ journal }: RunScope, delay: CallDelayed): Waiting {
  journal.note(delay);
  return { kind: 'waiting', status: 'waiting', until: delay.until };
}

/** Resumes the key's delay if something woke the run early. */
export function stillWaiting(clock: Clock, run: RunScope, key: string): Waiting | undefined {
  const until = run.journal.state.delays.until(key);
  return clock.now() < until ? { kind: 'waiting', status: 'waiting', until } : undefined;
}

/** Returns the delay that follows an error, or the error to fail with. Records nothing. */
export function backOff(
  { clock, limits }: WaitDependencies,
  run: RunScope,
  { retryForMs = limits.retry_time * 1000, reason, ...subject }: DelaySubject,
  error: SkillrailError,
): CallDelayed | SkillrailError {
  const { id, requested, delays, cleanups } = run.journal.state;
  if (!error.isTransient || requested.unattended || retryForMs === 0) return error;
  // An owed clean-up has a longer schedule of its own.
  if (cleanups.of(subject.step)) return error;

  const now = clock.now();
  const { progress, retryAfterMs } = error;
  const earlier = continued(delays.latest(subject.key, subject.kind), progress);
  const { since = now, count: waits = 0 } = earlier ?? {};
  const honoursRetryAfter = retryAfterMs !== undefined && waits < RETRY_AFTER_TRIES;
  if (now - since >= retryForMs && !honoursRetryAfter)
    return error.with(`It still failed after ${formatDuration(retryForMs)} of tries.`);
  const tooLong = overlongWait(limits, error);
  if (tooLong) return tooLong;

  // The cap grows with the length of the outage.
  const longest = Math.max(LONGEST_BACKOFF_MS, (now - since) / 6);
  const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** waits, longest) * jitter(id);
  return {
    type: 'call.delayed',
    ...subject,
    reason: error.summary ?? reason,
    until: now + Math.ceil(Math.max(backoff, retryAfterMs ?? 0)),
    progress,
  };
}

/** The error to fail with if the service's Retry-After exceeds `limits.retry_after`. */
export function overlongWait(limits: Limits, error: SkillrailError): SkillrailError | undefined {
  const { retryAfterMs = 0 } = error;
  const mostMs = limits.retry_after * 1000;
  if (retryAfterMs <= mostMs) return undefined;
  return error.with(
    `It asks for a wait of ${formatDuration(retryAfterMs)}, and limits.retry_after allows ${formatDuration(mostMs)}.`,
  );
}

/** A factor from 0.75 to 1, so that runs which failed together do not retry together. */
function jitter(runId: string): number {
  return 1 - (Buffer.from(runId).reduce((sum, byte) => sum + byte, 0) % 16) / 64;
}
