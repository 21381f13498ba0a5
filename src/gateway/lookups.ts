import { formatDuration } from '../core/duration.js';
import { SkillrailError } from '../core/errors.js';
import type { CallDelayed } from '../core/events.js';
import type { RunScope } from './call.js';
import { backOff, type WaitSupplies } from './waits.js';

export const WAITING_FOR_ROLES = 'Slack has not said who may do this';

/** Slack has yet to say what someone may do. That grants nothing and denies nothing. */
export class Unanswered extends SkillrailError {
  constructor(message: string, cause: unknown) {
    const fix = 'Nothing is allowed without that answer. Try again in a moment.';
    super('unavailable', message, { fix, cause });
  }

  /** The error to fail with, when the answer is no longer waited for. */
  afterWaiting(ms: number): SkillrailError {
    const waited =
      ms > 0 ? ` There was no answer in ${formatDuration(ms)}, so nothing more was done.` : '';
    return new SkillrailError('unverified', this.message + waited, {
      fix: 'Try again when Slack answers. limits.lookup_time in the config sets how long it is waited for.',
    });
  }
}

/** A run's wait before it looks again, or else the error to fail with. It records nothing. */
export function nextLookup(
  { clock, limits }: WaitSupplies,
  run: RunScope,
  { key, step }: Pick<CallDelayed, 'key' | 'step'>,
  error: Unanswered,
): CallDelayed | SkillrailError {
  const patienceMs = run.journal.state.requested.unattended ? 0 : limits.lookup_time * 1000;
  const subject = { key, step, kind: 'lookup', reason: WAITING_FOR_ROLES, patienceMs } as const;
  const next = backOff({ clock, limits }, run, subject, error);
  return next instanceof Error ? error.afterWaiting(patienceMs) : next;
}
