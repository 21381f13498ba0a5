import { Type } from 'typebox';
import type { SqlDialect } from '../../../core/sql.js';
import { defineTool, type Tool } from '../../../core/tool.js';
import { count } from '../../../core/wording.js';
import { fold } from '../analysis/names.js';
import { databaseArgument, type Databases } from '../drivers/databases.js';
import { productNames } from '../errors.js';

type Entry = { relation: string; name: string; type: string };

/** Queries that list, in order, the columns of every table that needs no schema prefix. */
export const listings: Record<SqlDialect, string> = {
  sqlite: `
    SELECT t.name AS relation, c.name, c.type FROM pragma_table_list t, pragma_table_xinfo(t.name) c
    WHERE t.schema = 'main' AND t.type <> 'shadow' AND t.name NOT GLOB 'sqlite_*' AND c.hidden <> 1
    ORDER BY t.name, c.cid`,
  postgres: `
    SELECT relname AS relation, attname AS name, format_type(atttypid, atttypmod) AS type
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped
    WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND pg_table_is_visible(pg_class.oid)
      AND relnamespace <> 'pg_catalog'::regnamespace
      AND has_column_privilege(pg_class.oid, attnum, 'SELECT')
    ORDER BY relname, attnum`,
  mysql: `
    SELECT table_name AS relation, column_name AS name, CAST(column_type AS CHAR) AS type
    FROM information_schema.columns WHERE table_schema = DATABASE()
    ORDER BY table_name, ordinal_position`,
};

export function schemaTool(databases: Databases): Tool {
  return defineTool({
    name: 'database_schema',
    description: "Lists a database's tables and views, with their columns. It reads no rows.",
    effect: 'read',
    input: Type.Object(
      {
        tables: Type.Optional(Type.Array(Type.String(), { description: 'Only these.' })),
        database: databaseArgument(databases),
      },
      { additionalProperties: false },
    ),
    output: Type.Object({
      tables: Type.Array(
        Type.Object({
          name: Type.String(),
          columns: Type.Array(Type.Object({ name: Type.String(), type: Type.String() })),
        }),
      ),
      missing: Type.Array(Type.String(), { description: 'Those named that it does not have.' }),
      dialect: Type.String({ description: 'SQLite, PostgreSQL or MySQL.' }),
      timezone: Type.Optional(Type.String({ description: 'The zone of its connections.' })),
    }),
    main: 'tables',
    examples: [
      {
        input: { tables: ['orders'] },
        output: {
          tables: [{ name: 'orders', columns: [{ name: 'amount', type: 'REAL' }] }],
          missing: [],
          dialect: 'SQLite',
          timezone: 'UTC',
        },
      },
    ],

    inspect: async ({ database }) => ({ sample: databases.get(database).config.sample }),

    async run({ database, tables: named }, { limits, signal }) {
      const { driver, dialect } = await databases.get(database).open();
      const listing = { text: listings[dialect], parameters: [] };
      const { rows } = await driver.read(listing, limits, signal);
      const wanted = named && new Set(named.map((name) => fold(name, dialect)));

      const columnsByTable = new Map<string, Omit<Entry, 'relation'>[]>();
      for (const { relation, ...column } of rows as Entry[]) {
        if (wanted && !wanted.has(fold(relation, dialect))) continue;
        columnsByTable.set(relation, [...(columnsByTable.get(relation) ?? []), column]);
      }
      const found = new Set([...columnsByTable.keys()].map((name) => fold(name, dialect)));
      return {
        tables: [...columnsByTable].map(([name, columns]) => ({ name, columns })),
        missing: (named ?? []).filter((name) => !found.has(fold(name, dialect))),
        dialect: productNames[dialect],
        timezone: databases.get(database).config.timezone,
      };
    },

    fact: ({ tables }) => count(tables.length, 'table'),
  });
}
