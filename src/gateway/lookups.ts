import { formatDuration } from '../core/duration.js';
import { SkillrailError } from '../core/errors.js';
import type { CallDelayed } from '../core/events.js';
import type { RunScope } from './call.js';
import { backOff, type WaitDependencies } from './waits.js';

export const WAITING_FOR_ROLES = 'Slack has not said who may do this';

/** Slack did not answer a role lookup. This neither grants nor denies anything. */
export class LookupUnavailable extends SkillrailError {
  constructor(message: string, cause: unknown) {
    const fix = 'Nothing can be allowed until Slack answers. Try again in a moment.';
    super('unavailable', message, { fix, cause });
  }

  /** The error to fail with after giving up on the lookup. */
  afterWaiting(ms: number): SkillrailError {
    const waited =
      ms > 0 ? ` There was no answer in ${formatDuration(ms)}, so nothing more was done.` : '';
    return new SkillrailError('unverified', this.message + waited, {
      fix: 'Try again when Slack answers. limits.lookup_time in the config sets how long it is waited for.',
    });
  }
}

/** Returns the delay before the next role lookup, or the error to fail with. Records nothing. */
export function nextLookup(
  { clock, limits }: WaitDependencies,
  run: RunScope,
  { key, step }: Pick<CallDelayed, 'key' | 'step'>,
  error: LookupUnavailable,
): CallDelayed | SkillrailError {
  const retryForMs = run.journal.state.requested.unattended ? 0 : limits.lookup_time * 1000;
  const subject = { key, step, kind: 'lookup', reason: WAITING_FOR_ROLES, retryForMs } as const;
  const next = backOff({ clock, limits }, run, subject, error);
  return next instanceof Error ? error.afterWaiting(retryForMs) : next;
}
