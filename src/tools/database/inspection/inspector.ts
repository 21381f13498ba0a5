import { SkillrailError } from '../../../core/errors.js';
import type { SqlDialect, SqlFacts, SqlText } from '../../../core/sql.js';
import { unanalysable } from '../analysis/refusals.js';
import type { Database } from '../drivers/databases.js';
import { catalogOf, emptyCatalog, type Catalog, type Relation } from './catalog.js';
import type { Parser } from './parser.js';
import type { References } from './references.js';

const ROW_IDS: Record<SqlDialect, string[]> = {
  sqlite: ['rowid', '_rowid_', 'oid'],
  mysql: ['_rowid'],
  postgres: [],
};

/** Collects the tables and columns that SQL touches, through views. Over-reports in doubt. */
export class SqlInspector {
  readonly dialect: SqlDialect;
  /** The statements added so far, and the definitions of the views that they read. */
  readonly statements: string[] = [];
  readonly #relations = new Map<string, Relation | undefined>();
  readonly #tables = new Set<string>();
  readonly #columns = new Set<string>();

  constructor(
    dialect: SqlDialect,
    private readonly catalog: Catalog,
    private readonly parse: (sql: string) => Promise<References>,
  ) {
    this.dialect = dialect;
  }

  facts(): Omit<SqlFacts, 'kind'> {
    return { tables: [...this.#tables].sort(), columns: [...this.#columns].sort() };
  }

  /** The tables so far whose changes a ROLLBACK would not undo. */
  tablesWithoutRollback(): string[] {
    return [...this.#tables].filter((table) => this.#relations.get(table)?.canRollBack === false);
  }

  async add(sql: string): Promise<void> {
    const found = await this.parse(sql);
    this.statements.push(sql);
    const tables = new Set(found.sources.map(({ table }) => table));
    await this.#lookUp([...tables, ...found.calls, ...found.members]);

    // SQLite calls a full-text table like a function.
    const called =
      this.dialect === 'sqlite' ? found.calls.filter((name) => this.#isKnown(name)) : [];
    const whole = [...found.starred, ...this.#wholeRows(found), ...called];
    for (const table of called) tables.add(table);

    const real = new Set([...tables].flatMap((table) => this.#columnsOf(table)));
    this.#checkFunctions([...found.calls, ...found.members.filter((name) => !real.has(name))]);
    const named = [...found.columns, ...found.names];
    const areAllKnown = [...tables].every((table) => this.#isKnown(table));
    const usesRowId = ROW_IDS[this.dialect].some((name) => named.includes(name));
    const columns = [
      ...named.filter((name) => real.has(name)),
      ...(areAllKnown ? [] : found.columns),
      ...whole.flatMap((table) => (this.#isKnown(table) ? this.#columnsOf(table) : '*')),
      ...found.naturalJoins.flatMap((joined) => this.#sharedColumns(joined)),
      ...(usesRowId
        ? [...tables].flatMap((name) => this.#relations.get(name)?.primaryKey ?? [])
        : []),
    ];
    for (const column of columns) this.#columns.add(column);
    for (const table of tables) await this.#addTable(table);
  }

  async #lookUp(names: string[]): Promise<void> {
    const missing = [...new Set(names)].filter((name) => !this.#relations.has(name));
    const found = await this.catalog(missing);
    for (const name of missing) this.#relations.set(name, found.get(name));
  }

  async #addTable(table: string): Promise<void> {
    const { queries = [], relatives = [] } = this.#relations.get(table) ?? {};
    const isNew = !this.#tables.has(table);
    for (const name of [table, ...relatives]) this.#tables.add(name);
    if (isNew) for (const query of queries) await this.#addView(table, query);
  }

  async #addView(view: string, query: string): Promise<void> {
    if (!query) {
      throw unanalysable(
        `this database account may not see what the view ${view} reads`,
        'Grant it SHOW VIEW.',
      );
    }
    await this.add(query).catch((error: unknown) => {
      if (!(error instanceof SkillrailError) || error.code !== 'denied') throw error;
      throw new SkillrailError('denied', `In the view ${view}: ${error.message}`, {
        fix: error.fix,
      });
    });
  }

  /** PostgreSQL passes a whole row as `to_json(e)`, and also as `e.to_json`. */
  #wholeRows({ sources, bareColumns, qualified }: References): string[] {
    if (this.dialect !== 'postgres') return [];
    return sources
      .filter(({ label, table }) => {
        const members = qualified.filter((member) => member.label === label);
        const columns = new Set(
          sources.flatMap((other) => (other.label === label ? this.#columnsOf(other.table) : [])),
        );
        const isBare = bareColumns.includes(label) && !this.#columnsOf(table).includes(label);
        return isBare || (this.#isKnown(table) && members.some(({ name }) => !columns.has(name)));
      })
      .map(({ table }) => table);
  }

  #sharedColumns(tables: string[]): string[] {
    if (!tables.every((table) => this.#isKnown(table))) {
      return ['*', ...tables.flatMap((table) => this.#columnsOf(table))];
    }
    const columns = tables.flatMap((table) => [...new Set(this.#columnsOf(table))]);
    return columns.filter((column, at) => columns.indexOf(column) < at);
  }

  #checkFunctions(names: string[]): void {
    const opaque = names.find((name) => this.#relations.get(name)?.isOpaqueFunction);
    if (!opaque) return;
    const declaration = this.dialect === 'postgres' ? 'IMMUTABLE' : 'NO SQL';
    throw unanalysable(
      `the stored function ${opaque} may read any table`,
      `Write its query out, or if it reads no table, declare it ${declaration}.`,
    );
  }

  #columnsOf(table: string): string[] {
    return this.#relations.get(table)?.columns ?? [];
  }

  #isKnown(table: string): boolean {
    return this.#columnsOf(table).length > 0;
  }
}

/** If the database is not configured, only the SQL text is inspected. Nothing can run on it. */
export async function createInspector(
  database: Database,
  sql: SqlText | undefined,
  parser: Parser,
  signal: AbortSignal,
): Promise<SqlInspector> {
  const { driver, dialect } = database.isConfigured
    ? await database.open()
    : { driver: undefined, dialect: database.dialect ?? guessDialect(sql) };
  const catalog = driver ? catalogOf(driver, dialect, signal) : emptyCatalog;
  return new SqlInspector(dialect, catalog, (text) => parser.parse(text, dialect, signal));
}

/** Defaults to PostgreSQL, which has the most ways to read a column without naming it. */
function guessDialect(sql: SqlText | undefined): SqlDialect {
  return sql?.parts.some((part) => /`|\/\*M?!/.test(part)) ? 'mysql' : 'postgres';
}
