import { EventEmitter } from 'node:events';
import type { Clock } from '../core/ports.js';
import type { Backend } from './backend.js';
import { Connection } from './connection.js';
import type { StoreContext } from './context.js';
import { isPostgres } from './location.js';
import { LogWriter } from './log.js';
import { migrate } from './migrations.js';
import { assertKeyFits } from './signing-key.js';
import { openSqlite } from './sqlite.js';

/** Creates the state, or brings it to today's format. A key that does not fit leaves it as it was. */
export async function openContext(
  state: string,
  clock: Clock,
  signingKey: string | undefined,
): Promise<StoreContext> {
  const connection = new Connection(await openBackend(state));
  try {
    await connection.write(async (db) => {
      await migrate(db);
      await assertKeyFits(db, signingKey);
    });
  } catch (error) {
    await connection.close();
    throw error;
  }
  return { connection, log: new LogWriter(signingKey), clock, signals: new EventEmitter() };
}

async function openBackend(state: string): Promise<Backend> {
  if (!isPostgres(state)) return openSqlite(state);
  const { openPostgres } = await import('./postgres/backend.js');
  return openPostgres(state);
}
