import { existsSync, renameSync, rmSync } from 'node:fs';
import { sql } from 'kysely';
import { SkillrailError } from '../../core/errors.js';
import type { Clock } from '../../core/ports.js';
import { SIDE_FILES } from '../backup.js';
import { wakeRun, type StoreContext } from '../context.js';
import { insertPages, pageSize, tablesToCopy, type Rows, type TableName } from '../copy.js';
import type { Db } from '../db/schema.js';
import { migrate } from '../formats/migrations.js';
import { inspectState } from '../inspect-state.js';
import { movedName, withoutCredentials } from '../location.js';
import { openContext } from '../open-context.js';
import { toDb } from '../sqlite/backend.js';
import { lockFile } from '../sqlite/file-lock.js';
import { formatIn, readPostgres } from './read.js';

/** Printed by `--json`, so its fields are public. */
export interface Move {
  to: string;
  /** Where the SQLite file is now. */
  kept: string;
  unfinished_runs: number;
}

const NUMBERED = { runs: 'number', requests: 'id', inbox: 'number' } as const;

/** Copies every row in one transaction. The file's content is left as it was, under another name. */
export async function moveToPostgres(path: string, url: string, clock: Clock): Promise<Move> {
  const kept = movedName(path);
  await assertMovable(path);
  // Before it is opened to write, which would migrate a state that is there, or ask for its key.
  await readPostgres(url, async (db) => (await formatIn(db)) && assertEmpty(db, url));
  const file = lockFile(path);
  try {
    file.pragma('wal_checkpoint(TRUNCATE)');
    // Never committed: an older format is upgraded only for as long as it is being read.
    file.exec('BEGIN');
    const source = toDb(file);
    await migrate(source);
    const context = await openContext(url, { clock });
    const unfinished = await context.connection
      .write(async (target) => {
        await assertEmpty(target, url);
        const copied = await copyState(source, target, context);
        // Before the commit, so that no crash or lost answer leaves two states that could each act on one approval.
        renameSync(path, kept);
        return copied;
      })
      .finally(() => context.connection.close());
    return { to: withoutCredentials(url), kept, unfinished_runs: unfinished };
  } finally {
    file.close();
    if (!existsSync(path)) for (const suffix of SIDE_FILES) rmSync(path + suffix, { force: true });
  }
}

async function assertMovable(path: string): Promise<void> {
  if ((await inspectState(path)) === undefined) {
    throw new SkillrailError('not_found', `There is no state at ${path}, and so nothing to move.`, {
      fix: 'Set "state" in the config to the URL. Skillrail makes its tables at the first start.',
    });
  }
  if (existsSync(movedName(path))) {
    throw new SkillrailError('invalid_input', `${movedName(path)} is there from an earlier move.`, {
      fix: 'Put it somewhere else, and try again.',
    });
  }
}

async function assertEmpty(target: Db, url: string): Promise<void> {
  if (!(await target.selectFrom('events').select('seq').limit(1).executeTakeFirst())) return;
  throw new SkillrailError('conflict', `${withoutCredentials(url)} holds a state already.`, {
    fix: 'Two logs cannot be merged. Give the URL of an empty database.',
  });
}

/** Gives the number of unfinished runs. */
async function copyState(source: Db, target: Db, context: StoreContext): Promise<number> {
  // Reading a large file can pause this for longer than a bot is allowed to.
  await sql`set local idle_in_transaction_session_timeout = 0`.execute(target);
  for (const table of await tablesToCopy(source))
    await insertPages(target, table, pagesOf(source, table));

  // A card in Slack names its request by number, so a number must never come to mean another.
  const { rows: counters } = await sql<{
    name: keyof typeof NUMBERED;
    seq: number;
  }>`select name, seq from sqlite_sequence where seq > 0`.execute(source);
  for (const { name, seq } of counters)
    await sql`select setval(pg_get_serial_sequence(${name}, ${NUMBERED[name]}), ${seq})`.execute(
      target,
    );

  const unfinished = await target
    .selectFrom('runs')
    .select(['id', 'wake_at'])
    .where('ended_at', 'is', null)
    .execute();
  for (const { id, wake_at: at } of unfinished)
    if (at !== null) await wakeRun(target, context, id, at);
  return unfinished.length;
}

async function* pagesOf(sqlite: Db, table: TableName): AsyncIterable<Rows> {
  const page: Rows = [];
  for await (const row of sqlite.selectFrom(table).selectAll().stream())
    if (page.push(row) === pageSize(table)) yield page.splice(0);
  if (page.length > 0) yield page;
}
