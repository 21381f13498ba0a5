import { EventEmitter } from 'node:events';
import type { Backend } from './backend.js';
import { Connection } from './connection.js';
import type { StoreContext, StoreOptions } from './context.js';
import { migrate } from './formats/migrations.js';
import { maintainIndexes, noIndexes } from './indexes/index.js';
import { isPostgres } from './location.js';
import { assertKeyFits } from './log/signing-key.js';
import { LogWriter } from './log/writer.js';
import { openSqlite } from './sqlite/backend.js';

/** Creates the state, or brings it to today's format. A key that does not fit leaves it as it was. */
export async function openContext(
  state: string,
  { clock, signingKey, indexers }: StoreOptions,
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
