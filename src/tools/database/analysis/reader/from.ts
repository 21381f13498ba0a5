import { words, type Cursor } from './cursor.js';
import type { ExpressionReader } from './expressions.js';
import type { Findings } from './findings.js';

const JOIN_KINDS = words('inner left right full cross outer');
const INDEX_HINTS = words('use force ignore');

/** Reads one FROM clause. Unknown syntax is refused, because it could name a table. */
export class FromReader {
  readonly tables: string[] = [];
  isNatural = false;
  /** True if the clause has a subquery, CTE or function, whose columns are not in the catalog. */
  hasDerived = false;

  constructor(
    private readonly sql: Cursor,
    private readonly found: Findings,
    private readonly expressions: ExpressionReader,
  ) {}

  joins(): void {
    const sql = this.sql;
    this.#item();
    while (sql.take(',') || this.#join()) {
      this.#item();
      // Nested joins put their conditions one after another.
      while (this.#condition());
    }
  }

  relation(): void {
    const sql = this.sql;
    const isPostgres = sql.dialect === 'postgres';
    if (isPostgres && sql.take('only') && sql.sees('(')) return sql.inside(() => this.relation());
    const path = sql.path();
    const isCall = sql.sees('(') > 0;
    const tables = isCall ? [] : this.found.table(path);
    if (isCall) this.expressions.callArguments();
    else if (isPostgres) sql.take('*');
    this.tables.push(...tables);
    this.hasDerived ||= tables.length === 0;
  }

  #join(): boolean {
    const sql = this.sql;
    if (!sql.sees('natural', 'join', 'straight_join', ...JOIN_KINDS)) return false;
    while (sql.take('natural', ...JOIN_KINDS)) this.isNatural ||= sql.key(-1) === 'natural';
    sql.expect('join', 'straight_join');
    return true;
  }

  #condition(): boolean {
    const sql = this.sql;
    if (sql.take('on')) this.expressions.value();
    else if (sql.take('using')) {
      sql.inside(() => sql.list(() => this.found.column(sql.name())));
      // This alias shows only the columns just named.
      if (sql.sees('as')) this.found.alias(sql.alias());
    } else return false;
    return true;
  }

  #item(): void {
    const sql = this.sql;
    const known = this.tables.length;
    // In MariaDB a table may be called lateral.
    if (sql.dialect === 'postgres' || (sql.dialect === 'mysql' && sql.sees('lateral ('))) {
      sql.take('lateral');
    }
    if (sql.take('rows from') || (sql.sees('(') && sql.seesQuery(1))) {
      this.expressions.anyGroup();
      this.hasDerived = true;
    } else if (sql.sees('(')) sql.inside(() => this.joins());
    else this.relation();
    sql.take('with ordinality');
    if (sql.dialect === 'mysql') this.#partOfTable();

    const inside = this.tables.slice(known);
    const hasAlias = sql.sees('as (') ? sql.take('as') : this.#alias(inside);
    if (hasAlias && sql.sees('(')) {
      // `employees AS e(a, b)` renames columns by position.
      this.found.outline.starred.push(...inside);
      this.expressions.columnList();
    }
    while (this.#hint());
  }

  #alias(tables: string[]): boolean {
    const alias = this.sql.alias();
    this.found.alias(alias, tables);
    return alias !== undefined;
  }

  /** Reads a PARTITION clause, or MariaDB's FOR SYSTEM_TIME. */
  #partOfTable(): void {
    const sql = this.sql;
    if (sql.take('partition')) this.expressions.columnList();
    if (!sql.take('for system_time') || sql.take('all')) return;
    sql.expect('as of', 'between', 'from');
    do {
      sql.take('timestamp', 'transaction');
      this.expressions.value();
    } while (sql.take('to'));
  }

  #hint(): boolean {
    const sql = this.sql;
    if (sql.take('not indexed')) return true;
    if (sql.take('indexed by')) sql.name();
    else if (sql.take('tablesample')) {
      sql.path();
      this.expressions.group();
      if (sql.take('repeatable')) this.expressions.group();
    } else if (sql.take(...INDEX_HINTS)) {
      sql.expect('index', 'key');
      if (sql.take('for')) sql.expect('join', 'order by', 'group by');
      this.expressions.columnList();
    } else return false;
    return true;
  }
}
