import { sql } from 'kysely';
import { SkillrailError } from '../../core/errors.js';
import type { Backend } from '../backend.js';
import type { Db } from '../db/schema.js';
import { withoutCredentials } from '../location.js';
import { pollJournal } from '../runs/due-runs.js';
import { appendOnPostgres } from './append.js';
import { toPostgresDb } from './dialect.js';
import { importPgBoss } from './jobs.js';
import { openPool } from './pool.js';

export function atOneInstant<T>(db: Db, read: (frozen: Db) => Promise<T>): Promise<T> {
  return db.transaction().setIsolationLevel('repeatable read').execute(read);
}

/** Starts no queue, since pg-boss makes and tends tables of its own. */
export function openPostgresToRead(url: string): Backend {
  const pool = openPool(url);
  const db = toPostgresDb(pool, withoutCredentials(url));
  return {
    db,
    begin: 'begin read only',
    dispatch: pollJournal(db),
    append: appendOnPostgres,
    isCollision: () => false,
    inspect: (read) => atOneInstant(db, read),
    wipeDeleted() {},
    close: () => pool.end(),
  };
}

/** Looks at the state, and creates and migrates nothing. */
export async function readPostgres<T>(url: string, read: (frozen: Db) => Promise<T>): Promise<T> {
  const pool = openPool(url);
  try {
    return await atOneInstant(toPostgresDb(pool, withoutCredentials(url)), read);
  } finally {
    await pool.end();
  }
}

/** Undefined when the database holds no state. */
export async function formatIn(db: Db): Promise<number | undefined> {
  if (!(await holds(db, "to_regclass('schema_version') is not null"))) return undefined;
  return (await db.selectFrom('schema_version').select('version').execute()).length;
}

export async function inspectPostgres(url: string): Promise<number | undefined> {
  await importPgBoss();
  return readPostgres(url, async (db) => {
    if (await holds(db, "has_database_privilege(current_database(), 'create')"))
      return formatIn(db);
    throw new SkillrailError(
      'invalid_input',
      `This user may not create tables in ${withoutCredentials(url)}.`,
      { fix: 'Make it the owner of the database.' },
    );
  });
}

async function holds(db: Db, condition: string): Promise<boolean> {
  const { rows } = await sql<{ holds: boolean }>`select ${sql.raw(condition)} as holds`.execute(db);
  return rows[0]?.holds === true;
}
