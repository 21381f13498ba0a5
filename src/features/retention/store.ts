import type { UpdateQueryBuilder, UpdateResult } from 'kysely';
import { SYSTEM_STREAM } from '../../core/events.js';
import type { RunId } from '../../core/run.js';
import type { StoreContext } from '../../store/context.js';
import type { Db, Tables } from '../../store/db/schema.js';

/** A small batch frees the write lock quickly. */
const BATCH_RUNS = 25;

/** These messages stay because a late resolve replies in their thread. Neither holds content. */
const KEPT_MESSAGES = ['status', 'resolved'];

export interface Dropped {
  runs: number;
  bytes: number;
}

/** Drops the content of old runs. Events lose only their text, so the hash chain stays valid. */
export class Pruner {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  /** Wipes the copies of deleted content that remain in the database's files. */
  wipeDeleted(): void {
    this.#context.connection.backend.wipeDeleted();
  }

  /** Counts the runs and bytes that are due to be dropped. */
  async due(endedBefore: number): Promise<Dropped> {
    const { db } = this.#context.connection;
    const runs = await dueRuns(db, endedBefore);
    let bytes = 0;
    for (let start = 0; start < runs.length; start += BATCH_RUNS)
      bytes += await bytesOf(db, runs.slice(start, start + BATCH_RUNS));
    return { runs: runs.length, bytes };
  }

  /** Drops the oldest batch of runs' content and logs that, in one transaction. */
  dropBatch(endedBefore: number): Promise<Dropped> {
    const { connection, log, clock } = this.#context;
    return connection.write(async (db) => {
      const runs = await dueRuns(db, endedBefore, BATCH_RUNS);
      if (runs.length === 0) return { runs: 0, bytes: 0 };
      const at = clock.now();
      const bytes = await bytesOf(db, runs);
      await deleteContent(db, runs);
      await db
        .updateTable('runs')
        .set({ dropped_at: at, stale: 0, concurrency_key: null })
        .where('id', 'in', runs)
        .execute();
      await log.appendToSystem(db, { events: [{ type: 'content.dropped', runs, at }] });
      return { runs: runs.length, bytes };
    });
  }

  /** Drops the text of events that belong to no run, such as refusals, and records that. */
  dropSystemText(before: number): Promise<void> {
    const { connection, log, clock } = this.#context;
    return connection.write(async (db) => {
      const { numUpdatedRows } = await dropText(db, [SYSTEM_STREAM])
        .where('at', '<', before)
        .executeTakeFirstOrThrow();
      if (numUpdatedRows === 0n) return;
      await log.appendToSystem(db, { events: [{ type: 'text.dropped', before, at: clock.now() }] });
    });
  }
}

async function dueRuns(db: Db, endedBefore: number, limit?: number): Promise<RunId[]> {
  const due = db
    .selectFrom('runs')
    .select('id')
    .where('dropped_at', 'is', null)
    .where('ended_at', '<', endedBefore)
    .orderBy('ended_at');
  return (await (limit ? due.limit(limit) : due).execute()).map(({ id }) => id);
}

async function bytesOf(db: Db, runs: RunId[]): Promise<number> {
  const { bytes } = await db
    .selectFrom('blobs')
    .select(({ fn }) => fn.sum<number | null>(fn('length', ['content'])).as('bytes'))
    .where('stream', 'in', runs)
    .executeTakeFirstOrThrow();
  return bytes ?? 0;
}

/** Blobs are stored per run, so deleting these affects no other run. */
async function deleteContent(db: Db, runs: RunId[]): Promise<void> {
  await db.deleteFrom('blobs').where('stream', 'in', runs).execute();
  await dropText(db, runs).execute();
  await db
    .deleteFrom('messages')
    .where('run_id', 'in', runs)
    .where('key', 'not in', KEPT_MESSAGES)
    .execute();
}

function dropText(
  db: Db,
  streams: string[],
): UpdateQueryBuilder<Tables, 'events', 'events', UpdateResult> {
  return db
    .updateTable('events')
    .set({ free_text: null })
    .where('stream', 'in', streams)
    .where('free_text', 'is not', null);
}
