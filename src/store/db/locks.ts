// What transactions lock on PostgreSQL. SQLite has one writer at a time, and needs none of this.
// The order is: these names, sorted; then rows of `runs`; and the system chain last.
import { sql } from 'kysely';
import type { RunId } from '../../core/run.js';
import type { Db } from './schema.js';
import { onPostgres, statement } from './statement.js';
import { send } from './transaction.js';

/** All that belongs to no one run: alerts, pauses, the outbox, settings and the like. */
export const SHARED = 'skillrail';
export const DAILY_SPEND = 'skillrail spend';
export const INDEXES = 'skillrail indexes';
export const SYSTEM_CHAIN = 'skillrail system chain';

export const runLock = (id: RunId): string => `skillrail run ${id}`;
export const callerLock = (caller: string): string => `skillrail caller ${caller}`;
export const concurrencyLock = (key: string): string => `skillrail key ${key}`;

const takeLocks = statement(
  (_db, { names }: { names: string[] }) =>
    sql`select pg_advisory_xact_lock(hashtext(name)) from unnest(${names}::text[]) as name`,
);

/** Holds the locks until the transaction ends. Later statements see all that was committed under them. */
export async function lock(db: Db, names: string[]): Promise<void> {
  if (names.length > 0 && onPostgres(db))
    await send(db, takeLocks(db, { names: [...new Set(names)].sort() }));
}
