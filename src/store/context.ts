import type { EventEmitter } from 'node:events';
import type { Clock } from '../core/ports.js';
import type { RunId } from '../core/run.js';
import type { Connection } from './connection.js';
import type { LogWriter } from './log.js';
import type { Db } from './schema.js';
import { statement } from './statement.js';

const bringForward = statement((db, { runId, at }: { runId: RunId; at: number }) =>
  db
    .updateTable('runs')
    .set({ wake_at: at })
    .where('id', '=', runId)
    .where('ended_at', 'is', null)
    .where((run) => run.or([run('wake_at', 'is', null), run('wake_at', '>', at)])),
);

/** Hints to this process, sent after a commit. Other processes find the same work by polling. */
export type Signals = EventEmitter<{
  wake: [RunId];
  cancel: [RunId];
  change: [RunId];
  arrival: [];
}>;

/** What the parts of the store share. */
export interface StoreContext {
  connection: Connection;
  log: LogWriter;
  clock: Clock;
  signals: Signals;
}

/** A feature's reads and writes within one of a run's transactions. */
export interface Work<T = void> {
  /** It may be rolled back and done again, so it must change nothing but the database. */
  apply(db: Db, context: StoreContext): Promise<T>;
  committed?(context: StoreContext): void;
}

/** Brings a run's wake time forward. If a worker holds it, it is taken up again once parked. */
export async function wakeRun(
  db: Db,
  context: StoreContext,
  runId: RunId,
  at: number,
): Promise<void> {
  const { numAffectedRows } = await bringForward(db, { runId, at });
  if (numAffectedRows) await announceWake(db, context, runId, at);
}

/** Goes with every change of a run's wake time. */
export function announceWake(
  db: Db,
  { connection, clock }: StoreContext,
  runId: RunId,
  at: number,
): Promise<void> {
  return connection.backend.dispatch.wake(db, runId, at - clock.now());
}
