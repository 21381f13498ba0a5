import type { Insertable } from 'kysely';
import {
  CHARTING_SKILL,
  RESOLVING_SKILL,
  SUGGESTING_SKILL,
} from '../../../core/built-in-skills.js';
import type { ErrorCode } from '../../../core/errors.js';
import type {
  CallFailed,
  CallFinished,
  Logged,
  RunEvent,
  RunRequested,
} from '../../../core/events.js';
import type { RunId } from '../../../core/run.js';
import { rowInserter } from '../../../store/db/insert-rows.js';
import type { Db, RunKind, Tables } from '../../../store/db/schema.js';
import { statement } from '../../../store/db/statement.js';
import type { Indexer } from '../../../store/indexes/batch.js';
import { eventsAfter } from '../../../store/log/event-rows.js';
import { RunState } from '../../../store/run-state/index.js';

type Ending = Pick<Tables['run_usage'], 'status' | 'working_ms'>;

/** Refusals by a person or a policy, which do not count as step failures. */
const REFUSALS: ErrorCode[] = ['denied', 'rejected', 'expired', 'cancelled'];

const addRuns = rowInserter('run_usage', { ignoreDuplicates: true });
const endRun = statement((db, { id, ...ending }: Ending & { id: RunId }) =>
  db.updateTable('run_usage').set(ending).where('run_id', '=', id),
);
const addWait = statement((db, wait: Tables['approval_waits']) =>
  db.insertInto('approval_waits').values(wait),
);
const addCall = statement((db, call: Insertable<Tables['model_calls']>) =>
  db.insertInto('model_calls').values(call),
);
/** Updates only the key's latest attempt: an attempt cut short by a crash keeps its reservation. */
const billCall = statement(
  (db, { run_id, key, ...bill }: Omit<Tables['model_calls'], 'seq' | 'at' | 'model'>) => {
    const attempts = db
      .selectFrom('model_calls')
      .where('run_id', '=', run_id)
      .where('key', '=', key);
    return db
      .updateTable('model_calls')
      .set(bill)
      .where('run_id', '=', run_id)
      .where('key', '=', key)
      .where(
        'seq',
        '=',
        attempts.select(({ fn }) => fn.max('seq').as('latest')),
      );
  },
);

/** Adds a batch of the log to the tables that insights read. */
export const indexUsage: Indexer = async (db, { runs }) => {
  const newRuns: Tables['run_usage'][] = [];
  for (const { id, afterSeq, events } of runs) {
    const [first, last] = [events[0], events.at(-1)];
    const needsState = last?.type === 'run.ended' || events.some(isClosing);
    const state = needsState
      ? new RunState(id, afterSeq === 0 ? events : await eventsAfter(db, id, 0))
      : undefined;
    const status = last?.type === 'run.ended' ? last.status : null;
    const ending = { status, working_ms: status && (state?.spent.timeMs ?? 0) };
    if (first?.type === 'run.requested') newRuns.push({ ...runRow(id, first), ...ending });
    else if (status) await endRun(db, { id, ...ending });
    for (const [index, event] of events.entries())
      await indexEvent(db, { run_id: id, seq: afterSeq + index + 1 }, event, state);
  }
  await addRuns(db, newRuns);
};

function isClosing({ type }: RunEvent): boolean {
  return type === 'request.closed';
}

/** Not async: most events need no statement, and so no promise. */
function indexEvent(
  db: Db,
  place: { run_id: RunId; seq: number },
  event: Logged<RunEvent>,
  state: RunState | undefined,
): Promise<unknown> | undefined {
  const { at } = event;
  switch (event.type) {
    case 'call.started': {
      const { key, model, reserved: cost } = event;
      return model === undefined ? undefined : addCall(db, { ...place, key, at, model, cost });
    }
    case 'call.finished':
      // With no usage reported, the call's cost stays at its reservation.
      return event.usage && settleCall(db, place.run_id, event);
    case 'call.failed':
      return settleCall(db, place.run_id, event);
    case 'step.finished':
      if (!event.error || REFUSALS.includes(event.error.code)) return undefined;
      return addFailure(db, { ...place, at, step: event.step }, !!event.owed);
    case 'request.closed': {
      const request = state?.requests.get(event.id);
      if (!request || request.kind === 'attention' || event.status === 'cancelled')
        return undefined;
      // An expiry is recorded when a worker next looks, which may be long after.
      const waited = Math.min(at, request.expiresAt ?? at) - request.openedAt;
      return addWait(db, { ...place, waited_ms: Math.max(0, waited) });
    }
    default:
      return undefined;
  }
}

function runRow(id: RunId, event: Logged<RunRequested>): Omit<Tables['run_usage'], keyof Ending> {
  const { at, skill, requester } = event;
  return {
    run_id: id,
    at,
    kind: kindOf(event),
    skill: skill.name,
    requester: requester.id,
    name: requester.name ?? null,
    email: requester.email ?? null,
  };
}

function kindOf({ skill, unattended, dryRun, ignoresPause }: RunRequested): RunKind {
  if (ignoresPause && skill.name === RESOLVING_SKILL) return 'resolve';
  if (unattended && skill.name === SUGGESTING_SKILL) return 'suggestion';
  if (unattended && skill.name === CHARTING_SKILL) return 'chart';
  return dryRun ? 'dry_run' : 'run';
}

async function settleCall(
  db: Db,
  runId: RunId,
  { key, cost, usage }: CallFinished | CallFailed,
): Promise<void> {
  await billCall(db, {
    run_id: runId,
    key,
    cost,
    input_tokens: usage?.inputTokens ?? null,
    output_tokens: usage?.outputTokens ?? null,
    cache_read_tokens: usage?.cacheReadTokens ?? null,
    cache_write_tokens: usage?.cacheWriteTokens ?? null,
  });
}

/** Counts an owed clean-up as one failure, however often it is retried. */
async function addFailure(db: Db, row: Tables['step_failures'], isOwed: boolean): Promise<void> {
  const earlier = db
    .selectFrom('step_failures')
    .select('seq')
    .where('run_id', '=', row.run_id)
    .where('step', '=', row.step);
  if (isOwed && (await earlier.executeTakeFirst())) return;
  await db.insertInto('step_failures').values(row).execute();
}
