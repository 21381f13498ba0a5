import type { RunError } from '../../core/errors.js';
import type { Waiting } from '../../gateway/call.js';
import type { RunState } from '../../store/run-state/index.js';
import { tellAdmins } from '../finally/admins.js';
import type { ActiveRun } from '../step/context.js';
import { runStage } from './run-stage.js';

const NEVER = new AbortController().signal;

/** Runs the `finally` steps. Returns a wait while any waits or is owed, or else the first error. */
export async function runFinally(running: ActiveRun): Promise<Waiting | RunError | undefined> {
  const { journal, skill } = running.run;
  const cleaning = {
    ...running,
    run: { ...running.run, cleaningUp: true, overtime: NEVER, cancelled: NEVER },
  };
  const waits: Waiting[] = [];
  let error: RunError | undefined;
  for (const stage of skill.finally) {
    // An owed write is retried even while an earlier step waits. Other steps keep their order.
    if (waits.length > 0 && !journal.state.cleanups.of(stage.id)) continue;
    const halt = await runStage(cleaning, stage);
    if (halt?.kind === 'waiting') waits.push(halt);
    if (halt?.kind === 'stopped') error ??= halt.error;
  }

  const adminWait = await tellAdmins(running.engine, journal, skill);
  const [first] = adminWait ? [adminWait] : waits;
  if (!first) return error;
  const until = Math.min(...[first, ...waits].map((wait) => wait.until ?? Infinity));
  return { ...waits[0], ...first, until: until < Infinity ? until : undefined };
}

/** Adds to a run's final error each clean-up that an admin gave up. */
export function withAbandonedCleanups({ requests }: RunState, error: RunError): RunError {
  const steps = [...requests.values()]
    .filter(({ owed, status, step }) => owed && status === 'rejected' && step !== error.step)
    .map(({ step }) => ` The clean-up "${step}" was not done, and was given up.`);
  return { ...error, message: [error.message, ...steps].join('') };
}
