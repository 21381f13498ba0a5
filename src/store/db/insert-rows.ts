import type { CompiledQuery, DialectAdapter, Insertable } from 'kysely';
import type { Db, Tables } from './schema.js';
import { execute, hotStatements } from './statement.js';
import { send } from './transaction.js';

/** Bounds the statements to prepare: there is one for each number of rows. */
const MAX_ROWS = 32;

/** Inserts into one table, many rows to a statement. Every row must have the same keys, and no `undefined`. */
export function rowInserter<Table extends keyof Tables>(
  table: Table,
  { ignoreDuplicates = false } = {},
): (db: Db, rows: Insertable<Tables[Table]>[]) => Promise<void> {
  type Row = Insertable<Tables[Table]>;
  const built = new WeakMap<DialectAdapter, CompiledQuery[]>();
  let columns: (keyof Row)[] | undefined;

  function templateFor(db: Db, rows: Row[]): CompiledQuery {
    const { adapter } = db.getExecutor();
    const byLength = built.get(adapter) ?? [];
    const known = byLength[rows.length];
    if (known) return known;
    const blank = Object.fromEntries((columns ?? []).map((column) => [column, ''])) as Row;
    const insert = db.insertInto(table).values(rows.map(() => blank));
    const template = (
      ignoreDuplicates ? insert.onConflict((conflict) => conflict.doNothing()) : insert
    ).compile();
    byLength[rows.length] = template;
    built.set(adapter, byLength);
    hotStatements.add(template.sql);
    return template;
  }

  return async (db, all) => {
    for (let start = 0; start < all.length; start += MAX_ROWS) {
      const rows = all.slice(start, start + MAX_ROWS);
      const parameters: unknown[] = [];
      for (const row of rows)
        for (const column of (columns ??= Object.keys(row) as (keyof Row)[]))
          parameters.push(row[column]);
      await send(db, execute(db, templateFor(db, rows), parameters));
    }
  };
}
