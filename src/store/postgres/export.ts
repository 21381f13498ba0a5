import Sqlite from 'better-sqlite3';
import { sql } from 'kysely';
import { insertPages, pageSize, tablesToCopy, type Rows, type TableName } from '../copy.js';
import type { Db } from '../db/schema.js';
import { migrateTo } from '../formats/migrations.js';
import { toDb } from '../sqlite/backend.js';
import { formatIn, readPostgres } from './read.js';

/** Fills an empty file with the state as it is at one instant, in the format that it has. */
export function exportToSqlite(url: string, file: string): Promise<void> {
  return readPostgres(url, async (source) => {
    const format = await formatIn(source);
    const target = toDb(new Sqlite(file));
    try {
      await target.transaction().execute(async (copy) => {
        await migrateTo(copy, format ?? 0);
        for (const table of await tablesToCopy(copy))
          await insertPages(copy, table, pagesOf(source, table));
      });
    } finally {
      await target.destroy();
    }
  });
}

async function* pagesOf(db: Db, table: TableName): AsyncIterable<Rows> {
  await sql`declare pages cursor for select * from ${sql.table(table)}`.execute(db);
  for (;;) {
    const { rows } = await sql<Rows[number]>`fetch ${sql.lit(pageSize(table))} pages`.execute(db);
    if (rows.length === 0) break;
    yield rows;
  }
  await sql`close pages`.execute(db);
}
