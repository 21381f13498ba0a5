import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { Kysely } from 'kysely';
import { messageOf, SkillrailError, StateUnavailable } from '../../core/errors.js';
import type { Backend } from '../backend.js';
import type { Db, Tables } from '../db/schema.js';
import { appendOnSqlite } from '../journal/append.js';
import { assertNotMoved } from '../location.js';
import { pollJournal } from '../runs/due-runs.js';
import { sqliteDialect } from './dialect.js';
import { codeOf } from './file-lock.js';

/** 40 MB. Pages that many commits change are copied to the file once, at a checkpoint. */
const CHECKPOINT_PAGES = 10_000;

/** The errors that say nothing of the statement, each with its fix. */
const OUTAGES: [code: RegExp, fix: string][] = [
  [/^SQLITE_(FULL|IOERR)/, 'Free some space on its disk, and check the disk and any quota.'],
  [/^SQLITE_BUSY/, 'Another process has held its write lock for seconds. End that one.'],
  [/^SQLITE_READONLY/, 'Give this user the right to write the file and its folder.'],
];

export function openSqlite(path: string): Backend {
  assertNotMoved(path);
  return toBackend(path, openFile);
}

export function openSqliteToRead(path: string): Backend {
  return toBackend(path, openFileToRead);
}

export function openFileToRead(path: string): Sqlite.Database {
  // On closing, a writer would fold in a log that is there, and a reader would leave a new one behind.
  const file = new Sqlite(path, { fileMustExist: true, readonly: existsSync(`${path}-wal`) });
  file.pragma('query_only = ON');
  return file;
}

function toBackend(path: string, open: (path: string) => Sqlite.Database): Backend {
  const db = toDb(open(path), (error) => outageOf(error, path) ?? error);
  return {
    db,
    // A deferred BEGIN would fail at its first write whenever another process wrote in between.
    begin: 'begin immediate',
    dispatch: pollJournal(db),
    append: appendOnSqlite,
    isCollision: () => false,
    async inspect(read) {
      const reader = toDb(open(path));
      try {
        return await reader.transaction().execute(read);
      } finally {
        await reader.destroy();
      }
    },
    wipeDeleted: () => emptyWal(path),
    close: () => db.destroy(),
  };
}

export function toDb(file: Sqlite.Database, explain = (error: unknown): unknown => error): Db {
  return new Kysely<Tables>({ dialect: sqliteDialect(file, explain) });
}

function outageOf(cause: unknown, path: string): StateUnavailable | undefined {
  const [, fix] = OUTAGES.find(([code]) => code.test(codeOf(cause))) ?? [];
  if (!fix) return undefined;
  return new StateUnavailable(`The state at ${path} cannot be used: ${messageOf(cause)}.`, {
    fix,
    cause,
  });
}

/** Waiting would stall every run, so while another process is busy with the file it does nothing. */
function emptyWal(path: string): void {
  const file = new Sqlite(path, { fileMustExist: true, timeout: 0 });
  try {
    file.pragma('wal_checkpoint(TRUNCATE)');
  } finally {
    file.close();
  }
}

function openFile(path: string): Sqlite.Database {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const file = new Sqlite(path);
    file.pragma('journal_mode = WAL');
    file.pragma('synchronous = FULL');
    file.pragma(`wal_autocheckpoint = ${CHECKPOINT_PAGES}`);
    // What is deleted is overwritten, so that retention leaves nothing in the file's free space.
    file.pragma('secure_delete = ON');
    return file;
  } catch (cause) {
    throw (
      outageOf(cause, path) ??
      new SkillrailError(
        'invalid_input',
        `Cannot open the state file ${path}: ${messageOf(cause)}.`,
        {
          fix: 'Point "state" in the config at a Skillrail state file, or at a new one in a writable folder.',
          cause,
        },
      )
    );
  }
}
