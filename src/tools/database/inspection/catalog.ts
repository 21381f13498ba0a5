import { defaultLimits } from '../../../core/limits.js';
import type { SqlDialect } from '../../../core/sql.js';
import { fold } from '../analysis/names.js';
import { is, tokenize } from '../analysis/tokens.js';
import type { Driver, Statement } from '../drivers/driver.js';

/** The database's metadata for one name. The same name in several schemas is merged. */
export interface Relation {
  columns: string[];
  /** The columns that `rowid` may be an alias for. */
  primaryKey: string[];
  /** The view definitions. One is empty if this account may not see it. */
  queries: string[];
  /** Tables that share rows with it, by partitioning or inheritance. */
  relatives: string[];
  /** True if a user-defined function has this name. Such a function may read any table. */
  isOpaqueFunction: boolean;
  canRollBack: boolean;
}

/** Looks up case-folded names, and omits those that the database does not know. */
export type Catalog = (names: string[]) => Promise<Map<string, Relation>>;

export const emptyCatalog: Catalog = async () => new Map();

type Entry = {
  name: string;
  fact: 'column' | 'key' | 'query' | 'relative' | 'function' | 'no_rollback';
  value: string | null;
};

// Databases agree on lower-casing only for ASCII. So these queries match by a LIKE pattern with a
// wildcard for every other character, and the caller then compares the folded names exactly.
const lookups: Record<SqlDialect, (patterns: string[]) => Statement> = {
  sqlite: (patterns) => ({
    text: `
      WITH named AS MATERIALIZED (
        SELECT * FROM sqlite_schema
        WHERE type IN ('table', 'view') AND EXISTS (SELECT 1 FROM json_each(?) WHERE name LIKE value))
      SELECT named.name, iif(c.pk, 'key', 'column') AS fact, c.name AS value
      FROM named, pragma_table_xinfo(named.name) c
      UNION ALL SELECT name, 'query', sql FROM named WHERE type = 'view'`,
    parameters: [patterns],
  }),

  postgres: (patterns) => ({
    text: `
      WITH RECURSIVE wanted AS (SELECT array_agg(p) AS patterns FROM json_array_elements_text($1) p),
      named AS (
        SELECT oid, relname::text AS name, relkind, relnamespace FROM pg_class, wanted
        WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND relname ILIKE ANY (patterns)),
      family AS (
        SELECT name, oid, upward FROM named, (VALUES (true), (false)) AS directions (upward)
        UNION SELECT name, CASE WHEN upward THEN inhparent ELSE inhrelid END, upward
        FROM family JOIN pg_inherits ON oid = CASE WHEN upward THEN inhrelid ELSE inhparent END)
      SELECT name, 'column' AS fact, attname::text AS value
      FROM named JOIN pg_attribute ON attrelid = oid AND attnum > 0 AND NOT attisdropped
      UNION ALL SELECT name, 'query', pg_get_viewdef(oid) FROM named
      WHERE relkind IN ('v', 'm') AND relnamespace::regnamespace::text NOT IN ${POSTGRES_SCHEMAS}
      UNION ALL SELECT name, 'relative', relname::text FROM family JOIN pg_class USING (oid)
      UNION ALL SELECT proname::text, 'function', NULL FROM pg_proc, wanted
      WHERE proname ILIKE ANY (patterns) AND provolatile <> 'i'
        AND pronamespace::regnamespace::text NOT IN ${POSTGRES_SCHEMAS}
        AND NOT EXISTS (
          SELECT FROM pg_depend
          WHERE classid = 'pg_proc'::regclass AND objid = pg_proc.oid AND deptype = 'e')`,
    parameters: [patterns],
  }),

  mysql: (patterns) => {
    const matches = (column: string): string =>
      `(${patterns.map(() => `LOWER(${column}) LIKE ?`).join(' OR ')})`;
    const isWanted = `table_schema NOT IN ${MYSQL_SCHEMAS} AND ${matches('table_name')}`;
    const selects = [
      `SELECT table_name AS name, IF(column_key = 'PRI', 'key', 'column') AS fact, column_name AS value
       FROM information_schema.columns WHERE ${isWanted}`,
      `SELECT table_name, 'query', view_definition FROM information_schema.views WHERE ${isWanted}`,
      `SELECT table_name, 'no_rollback', NULL FROM information_schema.tables WHERE ${isWanted}
       AND engine IN (SELECT engine FROM information_schema.engines WHERE transactions = 'NO')`,
      `SELECT routine_name, 'function', NULL FROM information_schema.routines
       WHERE routine_type = 'FUNCTION' AND sql_data_access <> 'NO SQL'
       AND routine_schema NOT IN ${MYSQL_SCHEMAS} AND ${matches('routine_name')}`,
    ];
    return { text: selects.join(' UNION ALL '), parameters: selects.flatMap(() => patterns) };
  },
};

const POSTGRES_SCHEMAS = `('pg_catalog', 'information_schema')`;
const MYSQL_SCHEMAS = `('information_schema', 'performance_schema', 'mysql', 'sys')`;

/** Never caches, so that a view that has just changed is judged by its new definition. */
export function catalogOf(driver: Driver, dialect: SqlDialect, signal: AbortSignal): Catalog {
  return async (names) => {
    const relations = new Map<string, Relation>();
    if (names.length === 0) return relations;
    const patterns = names.map((name) => name.replace(/[^\w$ -]/gu, '_'));
    const { rows } = await driver.read(lookups[dialect](patterns), defaultLimits, signal);
    for (const entry of rows as Entry[]) {
      const name = fold(entry.name, dialect);
      const relation = relations.get(name) ?? emptyRelation();
      relations.set(name, relation);
      record(relation, entry, dialect);
    }
    return relations;
  };
}

function emptyRelation(): Relation {
  return {
    columns: [],
    primaryKey: [],
    queries: [],
    relatives: [],
    isOpaqueFunction: false,
    canRollBack: true,
  };
}

function record(relation: Relation, { fact, value }: Entry, dialect: SqlDialect): void {
  const text = value ?? '';
  if (fact === 'column' || fact === 'key') relation.columns.push(fold(text, dialect));
  if (fact === 'key') relation.primaryKey.push(fold(text, dialect));
  if (fact === 'query') relation.queries.push(dialect === 'sqlite' ? queryOfView(text) : text);
  if (fact === 'relative') relation.relatives.push(fold(text, dialect));
  if (fact === 'function') relation.isOpaqueFunction = true;
  if (fact === 'no_rollback') relation.canRollBack = false;
}

/** SQLite keeps the whole CREATE VIEW statement. */
function queryOfView(statement: string): string {
  const tokens = tokenize(statement, 'sqlite');
  return statement.slice(tokens[tokens.findIndex((token) => is(token, 'as')) + 1]?.start);
}
