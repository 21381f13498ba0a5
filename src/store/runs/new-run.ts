import { sql, type Insertable } from 'kysely';
import { SkillrailError, toRunError } from '../../core/errors.js';
import { SYSTEM_STREAM, type RunRequested } from '../../core/events.js';
import { pausedError, pauseFor, type Pause } from '../../core/pause.js';
import type { QueuePosition } from '../../core/priority.js';
import type { RunId } from '../../core/run.js';
import { count } from '../../core/wording.js';
import type { StoreContext } from '../context.js';
import { rowInserter } from '../db/insert-rows.js';
import { indexable } from '../db/keys.js';
import { concurrencyLock, lock } from '../db/locks.js';
import type { Db, Tables } from '../db/schema.js';
import { isAmong, statement } from '../db/statement.js';
import { transactionOf } from '../db/transaction.js';
import { anchorsFor } from '../log/anchors.js';
import { blobRows, insertBlobRows, type Blob } from '../log/blobs.js';
import { EMPTY_HEAD, type Head } from '../log/chain.js';
import { insertEvents } from '../log/event-rows.js';
import { readPauses } from './pause-store.js';
import { replaceLastTry } from './unconfirmed.js';

const findByKeys = statement((db, { keys }: { keys: string[] }) =>
  db
    .selectFrom('runs')
    .select(['id', 'dedupe_key'])
    .where(isAmong(db, 'dedupe_key', keys)),
);
const countQueued = statement((db) =>
  db
    .selectFrom('runs')
    .select(({ fn }) => ['priority', fn.countAll<number>().as('runs')])
    .where('status', '=', sql.lit('queued'))
    .groupBy('priority'),
);
const insertRunRows = rowInserter('runs');

export interface NewRun extends QueuePosition {
  id: RunId;
  dedupeKey: string;
  requested: RunRequested;
  /** The content that `requested` refers to, besides the skill. */
  blobs: Blob[];
  skill: Blob;
  /** Reserves the run for one process, for as long as a lease lasts. */
  reserve?: { owner: string; forMs: number };
  maxQueued: number;
  /** The tools that only post to Slack. */
  postingTools: string[];
  /** The last run of the same follow-up. The new run is refused unless the last can be replaced. */
  replaces?: RunId;
}

export async function runIdByKey(db: Db, dedupeKey: string): Promise<RunId | undefined> {
  return (await findByKeys(db, { keys: [indexable(dedupeKey)] })).rows[0]?.id;
}

/** The new run's id, or the first one's for a repeated request. Throws when paused, or when the queue is full. */
export async function insertRun(db: Db, context: StoreContext, run: NewRun): Promise<RunId> {
  await lock(db, locksOf(run));
  const [result] = await insertRuns(db, context, [run]);
  if (typeof result === 'string') return result;
  throw result;
}

/** Runs that share a concurrency key must get their numbers in the order that they commit. */
export function locksOf({ requested: { concurrencyKey } }: NewRun): string[] {
  return concurrencyKey === undefined ? [] : [concurrencyLock(indexable(concurrencyKey))];
}

/** As `insertRun` for each, with a refusal in place of the id. The caller holds their `locksOf`. */
export async function insertRuns(
  db: Db,
  context: StoreContext,
  runs: NewRun[],
): Promise<(RunId | SkillrailError)[]> {
  const [{ rows: earlier }, pauses, { rows: queue }] = await Promise.all([
    findByKeys(db, { keys: runs.map(({ dedupeKey }) => indexable(dedupeKey)) }),
    readPauses(db),
    countQueued(db, {}),
  ]);
  const idsByKey = new Map(earlier.map(({ dedupe_key, id }) => [dedupe_key, id]));
  const admitted: NewRun[] = [];
  const results = runs.map((run) => {
    const key = indexable(run.dedupeKey);
    const first = idsByKey.get(key);
    if (first) return first;
    const requested = applyPauses(pauses, run.requested);
    if (requested instanceof SkillrailError) return requested;
    // A run is never turned away for the sake of less urgent ones.
    const ahead = queue.reduce(
      (sum, one) => sum + (one.priority >= run.priority ? one.runs : 0),
      0,
    );
    if (ahead >= run.maxQueued) return queueFull(ahead);
    queue.push({ priority: run.priority, runs: 1 });
    idsByKey.set(key, run.id);
    admitted.push({ ...run, requested });
    return run.id;
  });
  for (const run of admitted)
    if (run.replaces) await replaceLastTry(db, context, run.replaces, run);
  await writeRuns(db, context, admitted);
  return results;
}

async function writeRuns(db: Db, context: StoreContext, runs: NewRun[]): Promise<void> {
  const { connection, log, clock } = context;
  const at = clock.now();
  const chained = runs.map((run) => {
    const events = [{ ...run.requested, at }];
    const { rows, head } = log.chain(run.id, EMPTY_HEAD, events, null);
    transactionOf(db).systemEvents.push(...anchorsFor(run.id, head, events));
    return { row: toRow(run, head, at), events: rows };
  });
  // One copy of a skill serves all its runs.
  const skills = [...new Map(runs.map(({ skill }) => [skill.hash, skill])).values()];
  const blobs = runs.flatMap(({ id, blobs }) => blobRows(id, blobs));
  const wakes = runs.map(({ id, priority, group }) => ({
    runId: id,
    priority,
    group: indexable(group),
    inMs: 0,
  }));
  await insertRunRows(
    db,
    chained.map(({ row }) => row),
  );
  await insertEvents(
    db,
    chained.flatMap(({ events }) => events),
  );
  await insertBlobRows(db, [...blobRows(SYSTEM_STREAM, skills), ...blobs]);
  await connection.backend.dispatch.wake(db, wakes);
}

function toRow(run: NewRun, head: Head, at: number): Insertable<Tables['runs']> {
  const { id, requested, reserve } = run;
  const { concurrencyKey } = requested;
  const inSlack = requested.conversation || requested.onFailure ? 1 : 0;
  return {
    id,
    dedupe_key: indexable(run.dedupeKey),
    skill: requested.skill.name,
    requester: requested.requester.id,
    caller: callerOf(id, requested),
    concurrency_key: concurrencyKey === undefined ? null : indexable(concurrencyKey),
    status: 'queued',
    requested_at: at,
    head_seq: head.seq,
    head_hash: head.hash,
    revision: 0,
    wake_at: at,
    priority: run.priority,
    queue_group: indexable(run.group),
    epoch: 0,
    lease_owner: reserve?.owner ?? null,
    lease_until: reserve ? at + reserve.forMs : null,
    cancelled: 0,
    in_slack: inSlack,
    stale: inSlack,
  };
}

/** The identity whose rate limit a run uses. A triggered run has its own, so one alert cannot starve another. */
export function callerOf(id: RunId, { via, requester }: RunRequested): string {
  return via === 'trigger' ? id : requester.id;
}

/** A pause refuses a person's run. An unattended run is still made, and ends at once with the reason. */
function applyPauses(pauses: Pause[], requested: RunRequested): RunRequested | SkillrailError {
  const { skill, via, unattended, ignoresPause } = requested;
  const pause = !ignoresPause && pauseFor(pauses, skill.name);
  if (!pause) return requested;
  if (via !== 'trigger' && !unattended) return pausedError(pause);
  return { ...requested, concurrencyKey: undefined, refusal: toRunError(pausedError(pause)) };
}

function queueFull(queued: number): SkillrailError {
  return new SkillrailError('limit_exceeded', `The queue is full, with ${count(queued, 'run')}.`, {
    fix: 'Try again later, or raise limits.queued_runs in the config.',
  });
}
