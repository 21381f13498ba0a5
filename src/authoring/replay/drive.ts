import type { App } from '../../app/app.js';
import { OPERATOR } from '../../core/people.js';
import type { RequestState, RunState } from '../../store/run-state/index.js';
import type { Recording } from '../past/recording.js';
import type { StoppedClock } from '../skill-tests/test-app.js';

/** Repeats the past run's votes, waits and cancel, until the replay ends or is stuck. */
export async function drive(app: App, clock: StoppedClock, past: Recording): Promise<void> {
  const { id, cancelledBy } = past.state;
  for (;;) {
    await app.worker.settle(id);
    const run = await app.store.runs.load(id);
    if (run.ended) return;
    if ((await answerRequest(app, clock, run, past.state)) || endWait(clock, run, past.state))
      continue;
    if (!cancelledBy || run.cancelledBy) return;
    await app.store.runs.requestCancel(id, OPERATOR);
  }
}

/** For a cancel that no step saw, the call that it followed. No `after` means before any call. */
export function cancelBetweenSteps({ state, attempts }: Recording): { after?: string } | undefined {
  const wasNoticed = [...state.steps.values()].some(
    ({ finished }) => finished?.error?.code === 'cancelled',
  );
  if (state.concluded?.status !== 'cancelled' || wasNoticed) return undefined;
  const cleanup = state.requested.plan.filter((step) => step.cleanup).map(({ id }) => id);
  return { after: attempts.findLast(({ step }) => !cleanup.includes(step))?.key };
}

/** A decision is for one exact call, so a request that differs gets none. */
async function answerRequest(
  { store }: App,
  clock: StoppedClock,
  run: RunState,
  past: RunState,
): Promise<boolean> {
  const open = [...run.requests.values()].filter(({ status }) => status === 'open');
  const pairs = open.flatMap((request) => {
    const original = under(past, request.key)[under(run, request.key).indexOf(request)];
    const isSame = original?.kind === request.kind && original.arguments === request.arguments;
    return isSame ? { request, original } : [];
  });
  for (const { request, original } of pairs) {
    const vote = original.votes[request.votes.length];
    if (vote) return (await store.requests.vote(run.id, request.id, vote)) === 'counted';
  }
  const { expiresAt } = pairs.find(({ original }) => original.status === 'expired')?.request ?? {};
  return advance(clock, expiresAt ?? 0);
}

function endWait(clock: StoppedClock, run: RunState, past: RunState): boolean {
  const cleanups = run.cleanups.owed.map(({ step, failure }) => ({
    step,
    until: failure?.owed?.retryAt ?? 0,
  }));
  const timer = [...run.delays.pending(), ...run.timers.values(), ...cleanups].find(
    ({ step, until }) =>
      until > clock.time && past.steps.get(step)?.finished?.error?.code !== 'cancelled',
  );
  return advance(clock, timer?.until ?? 0);
}

function advance(clock: StoppedClock, to: number): boolean {
  if (to <= clock.time) return false;
  clock.time = to;
  return true;
}

function under({ requests }: RunState, key: string): RequestState[] {
  return [...requests.values()].filter((request) => request.key === key);
}
