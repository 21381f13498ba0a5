import {
  PostgresAdapter,
  sql,
  type CompiledQuery,
  type DialectAdapter,
  type Expression,
  type QueryResult,
  type SqlBool,
} from 'kysely';
import type { Db } from './schema.js';
import { transactions } from './transaction.js';

/** Stands for a value while a query is built. */
class Slot {
  readonly name: string;

  constructor(name: string) {
    this.name = name;
  }
}

/** The texts that are worth preparing on each PostgreSQL connection. */
export const hotStatements = new Set<string>();

/**
 * A query that is built once for each database, for paths that every run takes: building costs
 * more than SQLite takes to run one. `build` is given placeholders, so it must only bind its
 * values, and never read them. Every call must pass the same keys.
 */
export function statement<Values extends object, Row>(
  build: (db: Db, values: Values) => { compile(db: Db): CompiledQuery<Row> },
): (db: Db, values: Values) => Promise<QueryResult<Row>> {
  const built = new WeakMap<DialectAdapter, CompiledQuery<Row>>();
  return (db, values) => {
    const { adapter } = db.getExecutor();
    let template = built.get(adapter);
    if (!template) {
      const slots = Object.keys(values).map((name) => [name, new Slot(name)]);
      template = build(db, Object.fromEntries(slots) as Values).compile(db);
      built.set(adapter, template);
      hotStatements.add(template.sql);
    }
    const parameters = template.parameters.map((one) => {
      const value = one instanceof Slot ? values[one.name as keyof Values] : one;
      // SQLite has no arrays, so `isAmong` reads its list as JSON.
      return Array.isArray(value) && !onPostgres(db) ? JSON.stringify(value) : value;
    });
    return execute(db, template, parameters);
  };
}

/** In a transaction the query goes straight to its connection, without waiting for earlier answers. */
export function execute<Row>(
  db: Db,
  { sql, query, queryId }: CompiledQuery<Row>,
  parameters: readonly unknown[],
): Promise<QueryResult<Row>> {
  const target = transactions.get(db)?.connection ?? db.getExecutor();
  return target.executeQuery<Row>({ sql, query, queryId, parameters });
}

export function onPostgres(db: Db): boolean {
  return db.getExecutor().adapter instanceof PostgresAdapter;
}

/** `column in (...)` for a `statement`: the list is one parameter, so it may have any length. */
export function isAmong(db: Db, column: string, values: string[]): Expression<SqlBool> {
  return onPostgres(db)
    ? sql`(${sql.ref(column)} = any(${values}::text[]))`
    : sql`(${sql.ref(column)} in (select value from json_each(${values})))`;
}

/** For a row that must be there. */
export function onlyRow<Row>({ rows: [row] }: QueryResult<Row>): Row {
  if (row === undefined) throw new Error('The state lacks a row that it should have.');
  return row;
}
