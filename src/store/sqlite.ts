import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { Kysely, SqliteDialect, type SqliteStatement } from 'kysely';
import { messageOf, SkillrailError } from '../core/errors.js';
import type { Db, Tables } from './schema.js';

const MAX_CACHED_STATEMENTS = 500;

export function openSqlite(path: string): Db {
  const file = openFile(path);
  const statements = new Map<string, SqliteStatement>();
  const prepare = (text: string): SqliteStatement => {
    if (statements.size > MAX_CACHED_STATEMENTS) statements.clear();
    const statement = statements.get(text) ?? file.prepare(text);
    statements.set(text, statement);
    return statement;
  };
  const database = { prepare, close: () => void file.close() };
  return new Kysely<Tables>({ dialect: new SqliteDialect({ database }) });
}

function openFile(path: string): Sqlite.Database {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const file = new Sqlite(path);
    file.pragma('journal_mode = WAL');
    file.pragma('synchronous = FULL');
    return file;
  } catch (cause) {
    throw new SkillrailError(
      'invalid_input',
      `Cannot open the state file ${path}: ${messageOf(cause)}.`,
      {
        fix: 'Point "state" in the config at a Skillrail state file, or at a new one in a writable folder.',
        cause,
      },
    );
  }
}
