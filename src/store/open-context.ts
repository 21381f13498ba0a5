import { EventEmitter } from 'node:events';
import type { Clock } from '../core/ports.js';
import type { Backend } from './backend.js';
import { Connection } from './connection.js';
import type { StoreContext } from './context.js';
import type { Indexer } from './index-batch.js';
import { maintainIndexes, type Indexes } from './indexes.js';
import { isPostgres } from './location.js';
import { LogWriter } from './log.js';
import { migrate } from './migrations.js';
import { assertKeyFits } from './signing-key.js';
import { openSqlite } from './sqlite.js';

/** For restoring or moving a state. The next process that opens it brings its indexes up to date. */
const noIndexes: Indexes = {
  caughtUp: () => Promise.reject(new Error('This state was opened without its indexes.')),
  close: () => Promise.resolve(),
};

/** Creates the state, or brings it to today's format. A key that does not fit leaves it as it was. */
export async function openContext(
  state: string,
  clock: Clock,
  signingKey: string | undefined,
  indexers?: Indexer[],
): Promise<StoreContext> {
  const log = new LogWriter(signingKey);
  const connection = new Connection(await openBackend(state), log);
  try {
    await connection.write(async (db) => {
      await migrate(db);
      await assertKeyFits(db, signingKey);
    });
  } catch (error) {
    await connection.close();
    throw error;
  }
  const indexes = indexers ? maintainIndexes(connection, indexers) : noIndexes;
  return { connection, log, indexes, clock, signals: new EventEmitter() };
}

async function openBackend(state: string): Promise<Backend> {
  if (!isPostgres(state)) return openSqlite(state);
  const { openPostgres } = await import('./postgres/backend.js');
  return openPostgres(state);
}
