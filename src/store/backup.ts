import { randomUUID } from 'node:crypto';
import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { messageOf, SkillrailError } from '../core/errors.js';
import { SYSTEM_STREAM } from '../core/events.js';
import { stateExists } from './inspect-state.js';
import { isPostgres, withoutCredentials } from './location.js';
import type { Head } from './log/chain.js';

/** The files that SQLite keeps beside a database, and that belong to no other. */
export const SIDE_FILES = ['-wal', '-shm', '-journal'];

/** Printed by `--json`, so its fields are public. */
export interface Backup {
  file: string;
  bytes: number;
  format: number;
  runs: number;
  /** For `audit verify --head`. Null for an empty log. */
  head: string | null;
}

/** Copies the state as it is at one instant. The source is only read, so it stays in its format. */
export function backUp(state: string, file: string): Promise<Backup> {
  assertFree(file);
  return withCopy(state, file, async (copy) => {
    const backup = { file, ...describe(copy) };
    assertFree(file);
    putInPlace(copy, file);
    return backup;
  });
}

/** Makes a checked, private copy beside `target`, and removes whatever `use` leaves of it. */
export async function withCopy<T>(
  source: string,
  target: string,
  use: (copy: string) => Promise<T>,
): Promise<T> {
  if (!(await stateExists(source))) {
    throw new SkillrailError('not_found', `There is no state at ${withoutCredentials(source)}.`, {
      fix: 'Check the path, and "state" in the config.',
    });
  }
  const copy = createPrivate(target);
  try {
    await copyChecked(source, copy);
    return await use(copy);
  } finally {
    for (const suffix of ['', ...SIDE_FILES]) rmSync(copy + suffix, { force: true });
  }
}

/** Once this returns, a power cut changes nothing. */
export function putInPlace(copy: string, target: string): void {
  flush(copy);
  renameSync(copy, target);
  flush(dirname(target));
}

function assertFree(file: string): void {
  // A left-over WAL would be read as part of the new file.
  const taken = [file, `${file}-wal`].find((path) => existsSync(path));
  if (!taken) return;
  throw new SkillrailError('invalid_input', `${taken} is already there.`, {
    fix: 'A backup never overwrites: give it the name of a new file.',
  });
}

function createPrivate(target: string): string {
  const path = `${target}.${randomUUID().slice(0, 8)}.partial`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, '', { flag: 'wx', mode: 0o600 });
    return path;
  } catch (cause) {
    throw new SkillrailError('invalid_input', `Cannot write ${target}: ${messageOf(cause)}.`, {
      fix: 'Use a folder that this user may write to.',
      cause,
    });
  }
}

export async function copyChecked(source: string, copy: string): Promise<void> {
  try {
    if (isPostgres(source)) {
      const { exportToSqlite } = await import('./postgres/export.js');
      await exportToSqlite(source, copy);
    } else copyFile(source, copy);
    const verdict = reading(copy, (db) => db.pragma('integrity_check(1)', { simple: true }));
    if (verdict !== 'ok') throw new Error(`the copy is damaged (${String(verdict)})`);
  } catch (cause) {
    throw new SkillrailError(
      'failed',
      `Cannot copy ${withoutCredentials(source)}: ${messageOf(cause).replace(/\.$/, '')}.`,
      {
        fix: 'Nothing was changed. Check that it is a whole state, and that the disk has room.',
        cause,
      },
    );
  }
}

function copyFile(source: string, copy: string): void {
  reading(source, (db) => {
    if (!db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'schema_version'").get())
      throw new Error('it is not a Skillrail state file');
    // One read transaction, which no writer waits for. Free space is not copied.
    db.prepare('VACUUM INTO ?').run(copy);
  });
}

function describe(copy: string): Omit<Backup, 'file'> {
  return reading(copy, (db) => {
    const rows = (table: string): number =>
      db.prepare(`SELECT count(*) FROM ${table}`).pluck().get() as number;
    const head = db
      .prepare<[string], Head>('SELECT seq, hash FROM events WHERE stream = ? ORDER BY seq DESC')
      .get(SYSTEM_STREAM);
    return {
      bytes: statSync(copy).size,
      format: rows('schema_version'),
      runs: rows('runs'),
      head: head ? `${head.seq}:${head.hash}` : null,
    };
  });
}

function reading<T>(path: string, read: (db: Sqlite.Database) => T): T {
  const db = new Sqlite(path, { readonly: true });
  try {
    return read(db);
  } finally {
    db.close();
  }
}

function flush(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
