import { sql } from 'kysely';
import pg from 'pg';
import { messageOf, SkillrailError, StateUnavailable } from '../../core/errors.js';
import type { Backend } from '../backend.js';
import type { Db } from '../db/schema.js';
import { withoutCredentials } from '../location.js';
import { appendOnPostgres } from './append.js';
import { toPostgresDb } from './dialect.js';
import { importPgBoss, startJobs } from './jobs.js';
import { openPool, SCHEMA } from './pool.js';
import { atOneInstant } from './read.js';

/** Less than a lease, so that a process that freezes with a lock costs the others none of theirs. */
const FROZEN_MS = 4000;
const SET_UP_MS = 60_000;

/** A deadlock, and a unique key that another transaction took first. */
const COLLISIONS = ['40P01', '23505'];

const BEGIN = `
  begin isolation level read committed;
  set local synchronous_commit = on;
  set local idle_in_transaction_session_timeout = ${FROZEN_MS}`;

export async function openPostgres(url: string): Promise<Backend> {
  await importPgBoss();
  const pool = openPool(url);
  const db = toPostgresDb(pool, withoutCredentials(url));
  try {
    const jobs = await oneAtATime(db, async () => {
      await sql`create schema if not exists ${sql.id(SCHEMA)}`.execute(db);
      return startJobs(pool, db);
    });
    return {
      db,
      begin: BEGIN,
      dispatch: jobs,
      append: appendOnPostgres,
      isCollision: (error) =>
        error instanceof pg.DatabaseError && COLLISIONS.includes(error.code ?? ''),
      inspect: (read) => atOneInstant(db, read),
      // The server's own vacuum does this, in its own time.
      wipeDeleted() {},
      close: () => jobs.stop().finally(() => pool.end()),
    };
  } catch (error) {
    await pool.end();
    throw cannotOpen(url, error);
  }
}

/** Processes that start together would collide in making the schemas, and pg-boss does not prevent it. */
function oneAtATime<T>(db: Db, setUp: () => Promise<T>): Promise<T> {
  return db.transaction().execute(async (guard) => {
    await sql.raw(`set local idle_in_transaction_session_timeout = ${SET_UP_MS}`).execute(guard);
    await sql`select pg_advisory_xact_lock(hashtext(${`${SCHEMA} set-up`}))`.execute(guard);
    return setUp();
  });
}

function cannotOpen(url: string, cause: unknown): Error {
  if (cause instanceof SkillrailError || cause instanceof StateUnavailable) return cause;
  return new SkillrailError(
    'invalid_input',
    `Cannot open the state at ${withoutCredentials(url)}: ${messageOf(cause)}.`,
    { fix: 'Use PostgreSQL 13 or later, as a user who owns the database.', cause },
  );
}
