import type { SqlDialect } from '../../../../core/sql.js';
import type { Token } from '../tokens.js';
import { Cursor, words } from './cursor.js';
import { ExpressionReader, type Sources } from './expressions.js';
import { Findings } from './findings.js';
import { FromReader } from './from.js';

const MYSQL_MODIFIERS = words(`all distinct distinctrow unique high_priority straight_join
  sql_small_result sql_big_result sql_buffer_result sql_cache sql_no_cache sql_calc_found_rows`);

/** Throws `Unreadable` unless the tokens form exactly one query. */
export function readQuery(tokens: Token[], dialect: SqlDialect): Findings {
  const sql = new Cursor(tokens, dialect);
  const found = new Findings(dialect);
  new QueryReader(sql, found).query();
  if (sql.peek()) sql.fail();
  return found;
}

class QueryReader implements Sources {
  readonly #expressions: ExpressionReader;

  constructor(
    private readonly sql: Cursor,
    private readonly found: Findings,
  ) {
    this.#expressions = new ExpressionReader(sql, found, this);
  }

  query(): void {
    const sql = this.sql;
    this.found.scoped(() => {
      if (sql.take('with')) {
        const isRecursive = sql.seesName(1) && sql.take('recursive');
        sql.list(() => this.#cte(isRecursive || sql.dialect === 'sqlite'));
      }
      this.#term();
      while (sql.take('union', 'except', 'intersect')) {
        sql.take('all', 'distinct');
        this.#term();
      }
      if (sql.take('order by')) sql.list(this.#expressions.sortKey);
      sql.take('with rollup');
      while (this.#limit());
      sql.take('for read only');
    });
  }

  wholeTable(): void {
    const from = new FromReader(this.sql, this.found, this.#expressions);
    from.relation();
    this.found.outline.starred.push(...from.tables);
  }

  /** A CTE sees the ones before it; only a recursive one sees itself. */
  #cte(seesItself: boolean): void {
    const sql = this.sql;
    const name = sql.name();
    if (sql.sees('(')) this.#expressions.columnList();
    sql.expect('as');
    sql.take('materialized', 'not materialized');
    if (seesItself) this.found.cte(name);
    sql.inside(() => this.query());
    if (!seesItself) this.found.cte(name);

    while (sql.take('search depth first by', 'search breadth first by', 'cycle')) {
      sql.list(() => sql.name());
      while (sql.take('set', 'to', 'default', 'using')) this.#expressions.value();
      sql.take('restrict');
    }
  }

  #term(): void {
    const sql = this.sql;
    if (sql.sees('(')) sql.inside(() => this.query());
    else if (sql.take('table')) this.wholeTable();
    else if (sql.take('values')) {
      sql.list(() => {
        sql.take('row');
        this.#expressions.group();
      });
    } else this.#select();
  }

  #select(): void {
    const sql = this.sql;
    const { value, window } = this.#expressions;
    sql.expect('select');
    const hasStar = this.#selectList();
    const from = new FromReader(sql, this.found, this.#expressions);
    if (sql.take('from')) from.joins();

    // Subqueries and CTEs under a star have already recorded their own columns.
    const { starred, naturalJoins } = this.found.outline;
    if (hasStar || (from.isNatural && from.hasDerived)) starred.push(...from.tables);
    else if (from.isNatural) naturalJoins.push(from.tables);

    if (sql.take('where')) value();
    if (sql.take('group by')) this.#groups();
    if (sql.take('having')) value();
    if (!sql.take('window')) return;
    sql.list(() => {
      sql.name();
      sql.expect('as');
      window();
    });
  }

  /** Reads the select list, and returns whether it has a bare star. */
  #selectList(): boolean {
    const sql = this.sql;
    if (sql.take('distinct on')) this.#expressions.group();
    else if (sql.dialect === 'mysql') while (sql.take(...MYSQL_MODIFIERS));
    else sql.take('distinct', 'all');
    // PostgreSQL lets a SELECT have no columns.
    if (!sql.sees('*') && !this.#expressions.seesValue()) return false;

    let hasStar = false;
    sql.list(() => {
      if (sql.take('*')) hasStar = true;
      else {
        this.#expressions.value();
        this.found.alias(sql.alias());
      }
    });
    return hasStar;
  }

  #groups(): void {
    const sql = this.sql;
    sql.take('all', 'distinct');
    sql.list(() => {
      if (sql.take('grouping sets')) this.#expressions.anyGroup();
      else if (!sql.take('( )')) this.#expressions.sortKey();
    });
    sql.take('with rollup');
  }

  #limit(): boolean {
    const sql = this.sql;
    const { value } = this.#expressions;
    if (sql.take('limit all')) return true;
    if (sql.take('limit rows examined', 'rows examined', 'limit')) sql.list(value);
    else if (sql.take('offset')) {
      value();
      if (!sql.sees('rows examined')) sql.take('row', 'rows');
    } else if (sql.take('fetch first', 'fetch next')) {
      if (!sql.sees('row', 'rows')) value();
      sql.expect('row', 'rows');
      sql.expect('only', 'with ties');
    } else return false;
    return true;
  }
}
