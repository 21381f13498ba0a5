import { SkillrailError } from '../../core/errors.js';
import type { RunRequested } from '../../core/events.js';
import { isSamePerson } from '../../core/people.js';
import { isForRequester, statusInWords } from '../../core/request.js';
import type { RunId } from '../../core/run.js';
import type { StoreContext } from '../context.js';
import type { Db } from '../db/schema.js';
import { eventsAfter } from '../log/event-rows.js';
import { lockRun } from '../log/run-row.js';
import { mayHaveHappened, RunState } from '../run-state/index.js';
import { cancelRun } from './cancel.js';
import type { NewRun } from './new-run.js';

/** How long a run that waits for its requester keeps its key from a different request. */
const TIME_TO_CONFIRM_MS = 5 * 60_000;

/** A run that would replace an earlier one. */
type Newcomer = Pick<NewRun, 'id' | 'requested' | 'postingTools'>;

/** When `earlier` can be replaced. Undefined if it has written, or waits for anyone but its requester. */
export function replaceableAt(earlier: RunState, newcomer: Newcomer): number | undefined {
  const askedAt = unconfirmedSince(earlier);
  if (askedAt === undefined || mayHaveWritten(earlier, newcomer)) return undefined;
  if (isSamePerson(earlier.requested.requester, newcomer.requested.requester)) return undefined;
  return askedAt + (isSameRequest(earlier.requested, newcomer.requested) ? 0 : TIME_TO_CONFIRM_MS);
}

/** Shares a transaction with the check, so a confirmation comes either before it or too late. */
export async function replaceRun(
  db: Db,
  context: StoreContext,
  { id, requested: { plan } }: RunState,
  newcomer: Newcomer,
): Promise<void> {
  const { requester, via } = newcomer.requested;
  await cancelRun(db, context, id, { by: requester.id, via, replacedBy: newcomer.id });
  // A run with `finally` steps needs its key until they are over.
  if (!plan.some(({ cleanup }) => cleanup))
    await db.updateTable('runs').set({ concurrency_key: null }).where('id', '=', id).execute();
}

/** Refuses a follow-up's next run unless its last run can be replaced, or stopped with nothing written. */
export async function replaceLastTry(
  db: Db,
  context: StoreContext,
  lastTry: RunId,
  newcomer: Newcomer,
): Promise<void> {
  const earlier = await loadRun(db, lastTry);
  if (earlier.replacedBy) {
    // Someone who typed the command has taken the follow-up over.
    const successor = await loadRun(db, earlier.replacedBy);
    if (isSameRequest(earlier.requested, successor.requested))
      return replaceLastTry(db, context, successor.id, newcomer);
  }
  if (replaceableAt(earlier, newcomer) !== undefined)
    return replaceRun(db, context, earlier, newcomer);
  const hasStopped = earlier.ended ? earlier.status !== 'completed' : !!earlier.cancelledBy;
  if (!hasStopped || mayHaveWritten(earlier, newcomer)) throw alreadyStarted(earlier);
}

export function alreadyStarted(run: RunState): SkillrailError {
  const { skill, automatic, requester } = run.requested;
  const by = automatic ? 'automatically' : `by ${requester.name ?? requester.id}`;
  const isOpen = unconfirmedSince(run) !== undefined;
  const status = isOpen ? 'not yet confirmed' : statusInWords(run.status, run.requests.values());
  return new SkillrailError(
    'conflict',
    `/${skill.name} was already started from here, ${by} (${status}).`,
    {
      fix: isOpen
        ? 'Whoever started it finds it under "Waiting for you" in the app\'s Home.'
        : `To run it once more, type /${skill.name}.`,
    },
  );
}

/** The run stays as it was read until the transaction ends. */
export async function loadRun(db: Db, id: RunId): Promise<RunState> {
  await lockRun(db, id);
  return new RunState(id, await eventsAfter(db, id, 0));
}

function unconfirmedSince({ requests, concluded }: RunState): number | undefined {
  const open = [...requests.values()].filter(({ status }) => status === 'open');
  return !concluded && open.every(isForRequester) ? open[0]?.openedAt : undefined;
}

function isSameRequest(one: RunRequested, other: RunRequested): boolean {
  return one.skill.name === other.skill.name && one.inputs === other.inputs;
}

function mayHaveWritten({ calls }: RunState, { postingTools }: Newcomer): boolean {
  return [...calls.values()].some(
    (call) =>
      call.started.effect === 'write' &&
      !postingTools.includes(call.started.tool) &&
      (call.finished || mayHaveHappened(call)),
  );
}
