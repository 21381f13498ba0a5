import type Sqlite from 'better-sqlite3';
import {
  SqliteDialect,
  SqliteDriver,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  type SqliteDialectConfig,
  type SqliteStatement,
} from 'kysely';

const MAX_CACHED_STATEMENTS = 500;

/** Kysely's own lock wakes every waiter at each release, so its cost grows with the square of their number. */
class QueueingDriver extends SqliteDriver {
  readonly #waiting: (() => void)[] = [];
  #connection: Promise<DatabaseConnection> | undefined;
  #isTaken = false;

  override async acquireConnection(): Promise<DatabaseConnection> {
    if (this.#isTaken) await new Promise<void>((proceed) => this.#waiting.push(proceed));
    this.#isTaken = true;
    return (this.#connection ??= super.acquireConnection());
  }

  override releaseConnection(): Promise<void> {
    const next = this.#waiting.shift();
    if (next) next();
    else this.#isTaken = false;
    return Promise.resolve();
  }
}

/** `explain` gives what to throw for an error of SQLite's. */
export function sqliteDialect(
  file: Sqlite.Database,
  explain: (error: unknown) => unknown,
): Dialect {
  const attempt = <T>(work: () => T): T => {
    try {
      return work();
    } catch (error) {
      throw explain(error);
    }
  };
  const statements = new Map<string, SqliteStatement>();
  const prepare = (text: string): SqliteStatement => {
    const known = statements.get(text);
    if (known) return known;
    if (statements.size > MAX_CACHED_STATEMENTS) statements.clear();
    const plain: SqliteStatement = attempt(() => file.prepare(text));
    const statement: SqliteStatement = {
      reader: plain.reader,
      all: (parameters) => attempt(() => plain.all(parameters)),
      run: (parameters) => attempt(() => plain.run(parameters)),
      iterate: (parameters) => plain.iterate(parameters),
    };
    statements.set(text, statement);
    return statement;
  };
  const config: SqliteDialectConfig = { database: { prepare, close: () => void file.close() } };
  return Object.assign(new SqliteDialect(config), {
    createDriver: (): Driver => new QueueingDriver(config),
  });
}
