import { EventEmitter } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Clock } from '../core/ports.js';
import type { Backend } from './backend.js';
import { copyChecked } from './backup.js';
import { Connection } from './connection.js';
import type { StoreContext } from './context.js';
import { formatOf } from './inspect-state.js';
import { isPostgres } from './location.js';
import { LogWriter } from './log.js';
import { assertKnownFormat, CURRENT_FORMAT, migrate } from './migrations.js';
import { openSqlite, openSqliteToRead } from './sqlite.js';

/** Creates and migrates nothing, and the database refuses every write. */
export async function readContext(state: string, clock: Clock): Promise<StoreContext> {
  const connection = new Connection(await backendFor(state));
  return { connection, log: new LogWriter(undefined), clock, signals: new EventEmitter() };
}

async function backendFor(state: string): Promise<Backend> {
  const format = await formatOf(state);
  // An earlier release may be running on this state, and migrating it would lock that one out.
  if (!format || format < CURRENT_FORMAT) return scratchState(format ? state : undefined);
  assertKnownFormat(format);
  if (!isPostgres(state)) return openSqliteToRead(state);
  return (await import('./postgres/read.js')).openPostgresToRead(state);
}

/** A private copy of the source in today's format, or an empty state. Closing it deletes it. */
async function scratchState(source: string | undefined): Promise<Backend> {
  const folder = mkdtempSync(join(tmpdir(), 'skillrail-read-'));
  const file = join(folder, 'state.db');
  const remove = (): void => {
    process.off('exit', remove);
    rmSync(folder, { recursive: true, force: true });
  };
  process.on('exit', remove);
  try {
    if (source) await copyChecked(source, file);
    const { db } = openSqlite(file);
    await db
      .transaction()
      .execute(migrate)
      .finally(() => db.destroy());
    const backend = openSqliteToRead(file);
    return { ...backend, close: () => backend.close().finally(remove) };
  } catch (error) {
    remove();
    throw error;
  }
}
