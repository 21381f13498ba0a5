import type { Db, Tables } from './db/schema.js';

export type TableName = keyof Tables;
export type Rows = Record<string, unknown>[];

/** Few blobs, because each may be a whole result. */
export function pageSize(table: TableName): number {
  return table === 'blobs' ? 8 : 500;
}

/** The tables of a SQLite state, less the one that its own migrations fill. */
export async function tablesToCopy(sqlite: Db): Promise<TableName[]> {
  const tables = await sqlite.introspection.getTables();
  return tables.map(({ name }) => name as TableName).filter((name) => name !== 'schema_version');
}

export async function insertPages(
  target: Db,
  table: TableName,
  pages: AsyncIterable<Rows>,
): Promise<void> {
  for await (const rows of pages) await target.insertInto(table).values(rows).execute();
}
