import type { EventEmitter } from 'node:events';
import { sql } from 'kysely';
import type { Clock } from '../core/ports.js';
import type { RunId } from '../core/run.js';
import type { Connection } from './connection.js';
import type { Db } from './db/schema.js';
import { statement } from './db/statement.js';
import type { Indexer } from './indexes/batch.js';
import type { Indexes } from './indexes/index.js';
import type { LogWriter } from './log/writer.js';

// The row is written even if its time stays, so that a claim under way cannot miss the wake.
const bringForward = statement((db, { runId, at }: { runId: RunId; at: number }) =>
  db
    .updateTable('runs')
    .set({ wake_at: sql`case when wake_at <= ${at} then wake_at else ${at} end` })
    .where('id', '=', runId)
    .where('ended_at', 'is', null)
    .returning(['wake_at', 'priority', 'queue_group as group']),
);

/** Hints to this process, sent after a commit. Other processes find the same work by polling. */
export type Signals = EventEmitter<{
  wake: [RunId];
  cancel: [RunId];
  change: [RunId];
  arrival: [];
}>;

export interface StoreOptions {
  clock: Clock;
  signingKey?: string;
  /** All of them or none, since they share one position in the log. Without them no index can be read. */
  indexers?: Indexer[];
}

/** What the parts of the store share. */
export interface StoreContext {
  connection: Connection;
  log: LogWriter;
  indexes: Indexes;
  clock: Clock;
  signals: Signals;
}

/** A feature's reads and writes within one of a run's transactions. */
export interface Work<T = void> {
  /** It may be rolled back and done again, so it must change nothing but the database. */
  apply(db: Db, context: StoreContext): Promise<T>;
  committed?(context: StoreContext): void;
}

/** Brings a run's wake time forward. If a worker holds the run, it is taken up again once parked. */
export async function wakeRun(
  db: Db,
  { connection, clock }: StoreContext,
  runId: RunId,
  at: number,
): Promise<void> {
  const [run] = (await bringForward(db, { runId, at })).rows;
  if (run?.wake_at === at)
    await connection.backend.dispatch.wake(db, [{ ...run, runId, inMs: at - clock.now() }]);
}
