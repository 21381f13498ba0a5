import type { RunError } from '../../core/errors.js';
import type { EndStatus } from '../../core/run.js';
import type { Journal } from './journal.js';

/**
 * Closes every step that is left, from the log alone: for a run whose skill cannot or must not be
 * run. The `finally` writes that `isOwed` names are left owed, for an admin to retry or dismiss.
 */
export async function giveUp(
  journal: Journal,
  { status, error }: { status: EndStatus; error: RunError },
  isOwed: (step: string) => boolean,
): Promise<void> {
  const { requested, steps, cleanups } = journal.state;
  for (const { id, cleanup, writes = true } of requested.plan) {
    const state = steps.get(id);
    if (state?.finished && !cleanups.of(id)) continue;
    const owed = cleanup && writes && !requested.dryRun && isOwed(id) ? {} : undefined;
    journal.note({
      type: 'step.finished',
      step: id,
      outputs: journal.keep({}),
      origin: 'live',
      ...(state || owed
        ? { status: 'failed', error: { ...error, step: id }, owed }
        : { status: 'skipped', unreached: true }),
    });
  }
  await journal.commit({ kind: 'conclude', event: { type: 'run.concluded', status, error } });
}
