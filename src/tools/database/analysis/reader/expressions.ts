import { words, type Cursor } from './cursor.js';
import type { Findings } from './findings.js';

const CONSTANTS = new Set(
  words(`null true false unknown current_date current_time current_timestamp localtime
  localtimestamp current_user session_user`),
);
const COMPARISONS = [
  ...words('like ilike glob regexp rlike match'),
  'similar to',
  'between symmetric',
  'between asymmetric',
  'between',
];
const WORD_OPERATORS = [
  ...words('xor div mod escape uescape overlaps'),
  'sounds like',
  'member of',
  'member',
  'at time zone',
  ...COMPARISONS.flatMap((phrase) => [phrase, `not ${phrase}`]),
];
const RESERVED_OPERATORS = ['is distinct from', 'is not distinct from', 'is', 'and', 'or'];
const SUFFIXES = [
  ...words('isnull notnull normalized'),
  'not null',
  'at local',
  'with unique keys',
];
const TYPE_SUFFIXES = ['precision', 'varying', 'with time zone', 'without time zone'];
const UNIT =
  /^((year|quarter|month|week|day|hour|minute|second|microsecond)(_(month|hour|minute|second|microsecond))?)$/;
const INTRODUCER = /^(date|time|timestamp|[nxb]|_\w+)$/;

/** Keywords that follow an argument in functions with special syntax. */
const ARGUMENT_WORDS = [
  ...words('as from for in using placing similar limit separator returning level value format :'),
  'order by',
  'null on',
  'absent on',
  'with unique',
  'without unique',
];
const SPECIAL_FUNCTIONS = /^(trim|convert|xml\w+|json_(table|value|query|exists))$/;

/** Callbacks that read the parts of a statement that name tables. */
export interface Sources {
  query(): void;
  /** Reads a table or function of which every column is used. */
  wholeTable(): void;
}

/**
 * Finds the columns and subqueries in expressions. It ignores precedence and the meaning of
 * operators and functions, which do not affect what a query reads.
 */
export class ExpressionReader {
  constructor(
    private readonly sql: Cursor,
    private readonly found: Findings,
    private readonly sources: Sources,
  ) {}

  readonly value = (): void => {
    do {
      while (this.#prefix());
      this.#operand();
      while (this.#suffix());
    } while (this.#operator());
  };

  readonly sortKey = (): void => {
    const sql = this.sql;
    this.value();
    if (sql.take('using') && !this.#operator()) sql.fail();
    sql.take('asc', 'desc');
    sql.take('nulls first', 'nulls last');
  };

  readonly window = (): void => {
    const sql = this.sql;
    const frames = ['rows', 'range', 'groups'];
    sql.inside(() => {
      if (sql.seesName() && !sql.sees('partition by', ...frames)) sql.next();
      if (sql.take('partition by')) sql.list(this.sortKey);
      if (sql.take('order by')) sql.list(this.sortKey);
      if (sql.sees(...frames)) this.#scan();
    });
  };

  /** Reads a parenthesised subquery or list of values. */
  readonly group = (): void => {
    const sql = this.sql;
    sql.inside(() => {
      if (sql.seesQuery()) this.sources.query();
      else if (sql.dialect !== 'sqlite' || !sql.sees(')')) sql.list(this.value);
    });
  };

  /** Reads parentheses with any syntax inside. */
  anyGroup(): void {
    this.sql.inside(() => (this.sql.seesQuery() ? this.sources.query() : this.#scan()));
  }

  /** Reads a parenthesised list of declared names, with optional types. */
  columnList(): void {
    const sql = this.sql;
    if (sql.seesQuery(1)) sql.fail();
    sql.inside(() => {
      while (!sql.sees(')')) {
        this.found.alias(sql.name());
        if (sql.seesName()) this.#type();
        if (sql.take('collate')) sql.path();
        if (!sql.take(',')) return;
      }
    });
  }

  callArguments(): void {
    const sql = this.sql;
    if (SPECIAL_FUNCTIONS.test(sql.key(-1))) return this.anyGroup();
    const hasField = sql.key(-1) === 'extract';
    sql.inside(() => {
      if (sql.seesQuery()) return this.sources.query();
      if (hasField) {
        sql.next();
        sql.expect('from');
      }
      if (!sql.take('*') && !sql.sees(')', 'order by')) {
        sql.list(() => {
          sql.take('distinct', 'all', 'variadic');
          this.value();
        });
      }
      if (sql.sees(...ARGUMENT_WORDS)) this.#scan();
    });
  }

  seesValue(ahead = 0): boolean {
    const sql = this.sql;
    const kind = sql.peek(ahead)?.kind;
    if (kind === 'word') return sql.seesName(ahead);
    if (kind !== 'symbol') return kind !== undefined;
    return (sql.dialect === 'postgres' ? /[(+\-~!@#|?]/ : /[(+\-~!?]/).test(sql.key(ahead));
  }

  /** Reads up to the closing bracket. Any name may be a column, and only brackets may hold a query. */
  #scan(): void {
    const sql = this.sql;
    while (!sql.sees(')', ']')) {
      const isMember = sql.key(-1) === '.';
      if (sql.sees('(')) this.anyGroup();
      else if (sql.sees('[')) this.#subscript();
      else if (!isMember && sql.sees('select', 'table')) sql.fail();
      else if (!this.#inTable()) this.#column(sql.key(-1) !== 'as' && (isMember || sql.seesName()));
    }
  }

  #subscript(): void {
    this.sql.inside(() => this.#scan(), '[', ']');
  }

  /** Consumes one token, and records it as a column unless it is a qualifier or function name. */
  #column(mayBeColumn = true): void {
    const sql = this.sql;
    const isLiteral = CONSTANTS.has(sql.key()) || /^(\d+|0x[\da-f]+|\*)$/.test(sql.key());
    const token = sql.next();
    if (mayBeColumn && !isLiteral && !sql.sees('.', '(')) this.found.column(token);
  }

  /** SQLite reads `IN name` as `IN (SELECT * FROM name)`. */
  #inTable(): boolean {
    const sql = this.sql;
    if (sql.dialect !== 'sqlite' || sql.sees('in (', 'not in (')) return false;
    if (!sql.take('in', 'not in')) return false;
    this.sources.wholeTable();
    return true;
  }

  #prefix(): boolean {
    const sql = this.sql;
    if (sql.take('not', 'collation for')) return true;
    if (sql.dialect === 'mysql' && this.seesValue(1) && sql.take('binary')) return true;
    return this.seesValue() && this.#symbols();
  }

  #operator(): boolean {
    const sql = this.sql;
    if (sql.take(...RESERVED_OPERATORS, ': =') || this.#symbols()) return true;
    if (sql.dialect === 'postgres' && sql.sees('operator (')) {
      sql.next();
      this.anyGroup();
      return true;
    }
    // A word operator with no value after it is an alias.
    const length = sql.sees(...WORD_OPERATORS);
    return length > 0 && this.seesValue(length) && sql.take(...WORD_OPERATORS);
  }

  /** Takes any run of operator characters, since PostgreSQL lets each extension define its own. */
  #symbols(): boolean {
    const sql = this.sql;
    const symbol = sql.dialect === 'postgres' ? /^[-+*/%<>=!~&|^@#?]$/ : /^[-+*/%<>=!~&|^]$/;
    const start = sql.at;
    while (symbol.test(sql.key()) && (sql.at === start || !sql.peek()?.gap)) sql.next();
    return sql.at > start;
  }

  #operand(): void {
    const sql = this.sql;
    if (!this.seesValue()) sql.fail();
    if (sql.sees('(')) return this.group();
    if (sql.take('case')) return sql.nested(() => this.#case());
    if (this.seesValue(1) && sql.take('interval')) {
      sql.nested(this.value);
      this.#strings();
      return this.#units();
    }
    if (sql.dialect === 'mysql' && sql.seesName(1) && sql.take('match')) {
      // MariaDB stores a view's MATCH without its parentheses.
      sql.list(() => this.found.column(sql.path().name));
      sql.expect('against');
      return this.anyGroup();
    }
    if (sql.sees('array [')) return void sql.next();
    if (sql.seesName()) return this.#named();
    const { kind, text } = sql.next();
    if (kind === 'string' || text === '@') this.#strings();
  }

  /** Reads a column, a function call, or a typed literal. */
  #named(): void {
    const sql = this.sql;
    const name = sql.key();
    const mayBeType = sql.dialect === 'postgres' || INTRODUCER.test(name);
    this.#column(sql.dialect !== 'postgres' || sql.peek(1)?.kind !== 'string');
    while (this.#member());
    if (sql.sees('(')) this.#call();
    if (!mayBeType) return;
    sql.take(...TYPE_SUFFIXES);
    if (name.startsWith('_') && /^(0[xb]|[xb]$)/.test(sql.key())) sql.next();
    this.#strings();
  }

  #strings(): void {
    while (this.sql.peek()?.kind === 'string') this.sql.next();
  }

  #member(): boolean {
    const sql = this.sql;
    if (!sql.take('.')) return false;
    if (sql.peek()?.kind === 'symbol') sql.expect('*');
    else this.#column();
    return true;
  }

  #call(): void {
    const sql = this.sql;
    this.callArguments();
    if (sql.sees('against (')) {
      sql.next();
      this.anyGroup();
    }
    if (sql.take('within group')) this.#clause('order by', this.sortKey);
    if (sql.sees('filter (') && sql.take('filter')) this.#clause('where', this.value);
    sql.take('ignore nulls', 'respect nulls');
    if (!sql.sees('over') || !(sql.seesName(1) || sql.key(1) === '(')) return;
    sql.next();
    if (sql.sees('(')) this.window();
    else sql.next();
  }

  #clause(phrase: string, readItem: () => void): void {
    this.sql.inside(() => {
      this.sql.expect(phrase);
      this.sql.list(readItem);
    });
  }

  #suffix(): boolean {
    const sql = this.sql;
    if (sql.take(...SUFFIXES) || this.#member() || this.#inTable()) return true;
    if (sql.sees('[')) this.#subscript();
    else if (sql.take(': :')) this.#type();
    else if (sql.take('collate')) sql.path();
    else if (sql.take('is json', 'is not json')) sql.take('value', 'scalar', 'array', 'object');
    else if (sql.sees('in (', 'not in (') && sql.take('in', 'not in')) this.group();
    else return false;
    return true;
  }

  #case(): void {
    const sql = this.sql;
    if (!sql.sees('when')) this.value();
    sql.expect('when');
    do {
      this.value();
      sql.expect('then');
      this.value();
    } while (sql.take('when'));
    if (sql.take('else')) this.value();
    sql.expect('end');
  }

  #type(): void {
    const sql = this.sql;
    if (sql.take('interval')) this.#units();
    else sql.path();
    for (;;) {
      if (sql.sees('(')) this.anyGroup();
      else if (sql.sees('[')) this.#subscript();
      else if (!sql.take(...TYPE_SUFFIXES, 'array')) return;
    }
  }

  #units(): void {
    const sql = this.sql;
    while (UNIT.test(sql.key())) {
      sql.next();
      if (sql.sees('(')) this.anyGroup();
      if (!UNIT.test(sql.key(1)) || !sql.take('to')) return;
    }
  }
}
