// Search and insights read tables that are built from the log after its commits.
import { setTimeout as delay } from 'node:timers/promises';
import type { Connection } from '../connection.js';
import { INDEXES } from '../db/locks.js';
import type { Db } from '../db/schema.js';
import { indexBatch, lagOf, type Indexer } from './batch.js';

const EVERY_MS = 1000;
/** How long a read-only process waits for a writer to catch up, and an exit for its own indexing. */
const PATIENCE_MS = 2 * EVERY_MS;

export interface Indexes {
  /** The database to query, once its indexes hold all that was committed before this call. */
  caughtUp(): Promise<Db>;
  close(): Promise<void>;
}

/** For verifying, restoring or moving a state. The next process that opens it brings its indexes up to date. */
export const noIndexes: Indexes = {
  caughtUp: () => Promise.reject(new Error('This state was opened without its indexes.')),
  close: () => Promise.resolve(),
};

/** Keeps the indexes up with the log every second, and before each read of them. */
export function maintainIndexes(connection: Connection, indexers: Indexer[]): Indexes {
  let stopAt = Infinity;
  async function catchUp(): Promise<void> {
    let { cursor, head, runs } = await lagOf(connection.db);
    if (cursor >= head && runs.length === 0) return;
    do cursor = await connection.write((db) => indexBatch(db, indexers), [INDEXES]);
    while (cursor < head && performance.now() < stopAt);
  }
  // Whoever reads the indexes next meets the same error, and reports it.
  const tryCatchUp = (): Promise<void> => catchUp().catch(() => undefined);
  let working: Promise<void> | undefined;
  const timer = setInterval(() => {
    working ??= tryCatchUp().finally(() => (working = undefined));
  }, EVERY_MS).unref();
  return {
    caughtUp: () => catchUp().then(() => connection.db),
    async close() {
      clearInterval(timer);
      // A long backlog, as after an upgrade, is left for the next process.
      stopAt = performance.now() + PATIENCE_MS;
      await working;
      await tryCatchUp();
    },
  };
}

/** For a process that must not write: true once a writer has indexed all that is committed now. */
export async function awaitIndexes(db: Db): Promise<boolean> {
  const first = await lagOf(db);
  const heads = new Map(first.runs.map(({ id, head_seq }) => [id, head_seq]));
  const giveUpAt = performance.now() + PATIENCE_MS;
  for (let lag = first; performance.now() < giveUpAt; lag = await lagOf(db)) {
    const hasRuns = lag.runs.every(({ id, seq }) => (seq ?? 0) >= (heads.get(id) ?? 0));
    if (lag.cursor > first.head || (lag.cursor >= lag.head && hasRuns)) return true;
    await delay(EVERY_MS / 20);
  }
  return false;
}
