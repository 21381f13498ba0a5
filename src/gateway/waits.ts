import { formatDuration } from '../core/duration.js';
import type { SkillrailError } from '../core/errors.js';
import type { CallDelayed, DelayKind } from '../core/events.js';
import type { Limits } from '../core/limits.js';
import type { Clock } from '../core/ports.js';
import { continued } from '../store/run-state/delays.js';
import type { RunScope, Waiting } from './call.js';

const FIRST_BACKOFF_MS = 1000;
const LONGEST_BACKOFF_MS = 10_000;
/** A service that says when to come back is believed this often, however long that takes. */
const ASKED_WAITS = 3;

export interface WaitSupplies {
  clock: Clock;
  limits: Limits;
}

/** What met the trouble. */
export interface Troubled {
  key: string;
  step: string;
  kind: DelayKind;
  /** The cause as people see it, for an error with no `summary`. */
  reason: string;
  /** How long the trouble may last. By default, `limits.retry_time`. */
  patienceMs?: number;
}

/** Records a wait. The caller hands the result up to the engine, which parks the run. */
export function wait({ journal }: RunScope, delay: CallDelayed): Waiting {
  journal.note(delay);
  return { kind: 'waiting', status: 'waiting', until: delay.until };
}

/** For a run that something else woke before the key's wait was over. */
export function stillWaiting(clock: Clock, run: RunScope, key: string): Waiting | undefined {
  const until = run.journal.state.delays.until(key);
  return clock.now() < until ? { kind: 'waiting', status: 'waiting', until } : undefined;
}

/** The wait that should follow an error, or else the error to fail with. It records nothing. */
export function backOff(
  { clock, limits }: WaitSupplies,
  run: RunScope,
  { patienceMs = limits.retry_time * 1000, reason, ...subject }: Troubled,
  error: SkillrailError,
): CallDelayed | SkillrailError {
  const { id, requested, delays, cleanups } = run.journal.state;
  if (!error.isTransient || requested.unattended || patienceMs === 0) return error;
  // An owed clean-up has a longer schedule of its own.
  if (cleanups.of(subject.step)) return error;

  const now = clock.now();
  const { progress, retryAfterMs } = error;
  const earlier = continued(delays.latest(subject.key, subject.kind), progress);
  const { since = now, count: waits = 0 } = earlier ?? {};
  const isInvited = retryAfterMs !== undefined && waits < ASKED_WAITS;
  if (now - since >= patienceMs && !isInvited)
    return error.with(`It still failed after ${formatDuration(patienceMs)} of tries.`);
  const tooLong = overlongWait(limits, error);
  if (tooLong) return tooLong;

  // Long trouble is asked about less often.
  const longest = Math.max(LONGEST_BACKOFF_MS, (now - since) / 6);
  const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** waits, longest) * spread(id);
  return {
    type: 'call.delayed',
    ...subject,
    reason: error.summary ?? reason,
    until: now + Math.ceil(Math.max(backoff, retryAfterMs ?? 0)),
    progress,
  };
}

/** The error to fail with, if its service asks for a longer wait than a run may make. */
export function overlongWait(limits: Limits, error: SkillrailError): SkillrailError | undefined {
  const { retryAfterMs = 0 } = error;
  const mostMs = limits.retry_after * 1000;
  if (retryAfterMs <= mostMs) return undefined;
  return error.with(
    `It asks for a wait of ${formatDuration(retryAfterMs)}, and limits.retry_after allows ${formatDuration(mostMs)}.`,
  );
}

/** From 0.75 to 1, so that runs which failed together do not all come back together. */
function spread(runId: string): number {
  return 1 - (Buffer.from(runId).reduce((sum, byte) => sum + byte, 0) % 16) / 64;
}
