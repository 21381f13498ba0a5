import { EventEmitter } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Backend } from './backend.js';
import { copyChecked } from './backup.js';
import { Connection } from './connection.js';
import type { StoreContext, StoreOptions } from './context.js';
import type { Db } from './db/schema.js';
import { assertKnownFormat, CURRENT_FORMAT, migrate } from './formats/migrations.js';
import type { Indexer } from './indexes/batch.js';
import { awaitIndexes, maintainIndexes, noIndexes, type Indexes } from './indexes/index.js';
import { formatOf } from './inspect-state.js';
import { isPostgres } from './location.js';
import { LogWriter } from './log/writer.js';
import { openSqlite, openSqliteToRead } from './sqlite/backend.js';

/** Creates and migrates nothing, and the database refuses every write. */
export async function readContext(
  state: string,
  { clock, signingKey, indexers }: StoreOptions,
): Promise<StoreContext> {
  const log = new LogWriter(signingKey);
  const connection = new Connection(await backendFor(state, indexers), log);
  const indexes = indexers
    ? readOnlyIndexes(connection.db, () => scratchState(state, indexers))
    : noIndexes;
  return { connection, log, indexes, clock, signals: new EventEmitter() };
}

async function backendFor(state: string, indexers?: Indexer[]): Promise<Backend> {
  const format = await formatOf(state);
  // An earlier release may be running on this state, and migrating it would lock that one out.
  if (!format || format < CURRENT_FORMAT) return scratchState(format ? state : undefined, indexers);
  assertKnownFormat(format);
  if (!isPostgres(state)) return openSqliteToRead(state);
  return (await import('./postgres/read.js')).openPostgresToRead(state);
}

/** A writer keeps the indexes up. If the last one was killed, a copy of the state is indexed instead. */
function readOnlyIndexes(db: Db, makeCopy: () => Promise<Backend>): Indexes {
  let copy: Promise<Backend> | undefined;
  return {
    async caughtUp() {
      if (!copy && (await awaitIndexes(db))) return db;
      return (await (copy ??= makeCopy())).db;
    },
    close: async () => (await copy?.catch(() => undefined))?.close(),
  };
}

/** A private copy of the source in today's format and fully indexed, or an empty state. Closing it deletes it. */
async function scratchState(source: string | undefined, indexers?: Indexer[]): Promise<Backend> {
  const folder = mkdtempSync(join(tmpdir(), 'skillrail-read-'));
  const file = join(folder, 'state.db');
  const remove = (): void => {
    process.off('exit', remove);
    rmSync(folder, { recursive: true, force: true });
  };
  process.on('exit', remove);
  try {
    if (source) await copyChecked(source, file);
    const connection = new Connection(openSqlite(file), new LogWriter(undefined));
    await upgrade(connection, indexers).finally(() => connection.close());
    const backend = openSqliteToRead(file);
    return { ...backend, close: () => backend.close().finally(remove) };
  } catch (error) {
    remove();
    throw error;
  }
}

async function upgrade(connection: Connection, indexers?: Indexer[]): Promise<void> {
  await connection.write(migrate);
  if (!indexers) return;
  const indexes = maintainIndexes(connection, indexers);
  await indexes.caughtUp().finally(() => indexes.close());
}
