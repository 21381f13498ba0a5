import { stepsOf, type Skill } from '../../catalog/skill.js';
import { expectedError } from '../../core/errors.js';
import type { Owed, Request } from '../../core/request.js';
import type { Waiting } from '../../gateway/call.js';
import type { Journal } from '../../store/journal/journal.js';
import type { OwedCleanup } from '../../store/run-state/cleanups.js';
import { isInDoubt, mayHaveHappened } from '../../store/run-state/index.js';
import { callKey, type Engine } from '../step/context.js';
import { retryDeadline, retryDelayAfter } from './owed.js';

/** Keeps one request open for each owed clean-up. Returns the run's wait while any is owed. */
export async function tellAdmins(
  engine: Engine,
  journal: Journal,
  skill?: Skill,
): Promise<Waiting | undefined> {
  const { requests, cleanups, steps } = journal.state;
  for (const { id, owed, status, step } of requests.values()) {
    if (owed && status === 'open' && !cleanups.of(step))
      await journal.commit({ kind: 'close_request', id, status: 'done' });
  }

  const wakeTimes: number[] = [];
  for (const cleanup of cleanups.owed) {
    // This clean-up is being retried, and is waiting for something else, such as an approval.
    if (!steps.get(cleanup.step)?.finished) continue;
    const now = engine.clock.now();
    const wasAsked = await ask(engine, journal, cleanup, skill);
    if (!wasAsked) wakeTimes.push(now + retryDelayAfter(now - cleanup.since));
    wakeTimes.push(cleanup.failure?.owed?.retryAt ?? Infinity);
  }
  if (wakeTimes.length === 0) return undefined;
  const until = Math.min(...wakeTimes);
  return { kind: 'waiting', status: 'needs_attention', ...(until < Infinity && { until }) };
}

/** Opens or renews the request. False if there is no admin to ask; it is still opened and listed. */
async function ask(
  engine: Engine,
  journal: Journal,
  cleanup: OwedCleanup,
  skill?: Skill,
): Promise<boolean> {
  const open = cleanup.request?.status === 'open' ? cleanup.request : undefined;
  const owed = factsOf(engine, journal, cleanup);
  if (open && open.asked.length > 0 && !isOutdated(open.owed, owed)) return true;

  const admins = await engine.roles.holders('admin').catch((error: unknown) => {
    expectedError(error);
    return [];
  });
  if (open && admins.length === 0) return false;
  if (open) {
    const { added } = await journal.commit({
      kind: 'close_request',
      id: open.id,
      status: 'renewed',
    });
    // An admin's answer won the race, and wakes the run.
    if (added.length === 0) return true;
  }
  const request = {
    ...requestFor(journal, cleanup, skill),
    owed,
    asked: admins.map(({ id }) => id),
  };
  await journal.commit({ kind: 'open_request', request, despiteCancel: true });
  return admins.length > 0;
}

function factsOf(
  { limits }: Engine,
  { state }: Journal,
  { step, failure, triedSince }: OwedCleanup,
): Owed {
  const calls = [...state.calls.values()].filter(({ started }) => started.step === step);
  return {
    inDoubt: calls.some(mayHaveHappened) || undefined,
    triedUntil: failure?.owed?.retryAt && retryDeadline(triedSince, limits),
  };
}

/** Admins are told again when retries have stopped, or the write has come into doubt. */
function isOutdated(told: Owed | undefined, now: Owed): boolean {
  return (!!told?.triedUntil && !now.triedUntil) || (!told?.inDoubt && !!now.inDoubt);
}

function requestFor(
  journal: Journal,
  { step, failure }: OwedCleanup,
  skill?: Skill,
): Omit<Request, 'id' | 'asked'> {
  const { calls, refusals, requests } = journal.state;
  const undone = [...calls.values()].filter((call) => call.started.step === step && !call.finished);
  const approved = [...requests.values()].flatMap((request) => [...request.cleanup, request]);
  const call =
    undone[0]?.started ??
    [...approved, ...refusals].findLast((known) => known.step === step && !calls.has(known.key));
  const written = stepsOf(skill?.finally ?? []).find(({ id }) => id === step);
  const error = failure?.error;
  return {
    kind: 'attention',
    // Keyed like any write in doubt. Only such attempts count, since a replay omits the others.
    key: `${call?.key ?? callKey(step)}#${undone.slice(0, 1).find(isInDoubt)?.attempts ?? 0}`,
    step,
    tool: call?.tool ?? written?.traits.action ?? 'finally',
    arguments: call?.arguments ?? journal.keep({}),
    // The error's fix is left out: it says to run the skill again, which is wrong for a clean-up.
    cause: error?.message,
    requirements: [],
    cleanup: [],
    expiresAt: null,
  };
}
