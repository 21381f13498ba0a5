import type { SqlDialect } from '../../../../core/sql.js';
import { unanalysable } from '../refusals.js';
import { is, isName, type Token } from '../tokens.js';

const MAX_DEPTH = 500;

export const words = (text: string): string[] => text.split(/\s+/);

/** Words that never start a value, unless a dot or AS makes them names. */
const RESERVED = new Set(
  words(`select table from where group having order limit union except intersect into join on using
  as and or in is between when then else distinct`),
);

/** Words that end a value or a table, and so are not its alias. */
const AFTER_ITEM = 'inner left right cross natural outer not window offset fetch for with';
const NOT_ALIASES: Record<SqlDialect, Set<string>> = {
  sqlite: new Set(words(`${AFTER_ITEM} full indexed`)),
  postgres: new Set(words(`${AFTER_ITEM} full tablesample`)),
  mysql: new Set(words(`${AFTER_ITEM} straight_join use force ignore`)),
};

const AFTER_QUERY = new Set(words(') union except intersect order limit offset fetch'));

/** A parse error at the token with this index. */
export class Unreadable extends Error {
  constructor(readonly index: number) {
    super(`The SQL cannot be read from token ${index}.`);
  }
}

/** A position in a token list. A "phrase" is lower-case keywords or symbols joined by spaces. */
export class Cursor {
  readonly dialect: SqlDialect;
  at = 0;
  readonly #tokens: Token[];
  readonly #keys: string[];
  /** The index of each `)`, by that of its `(`. */
  readonly #closings = new Map<number, number>();
  #depth = 0;

  constructor(tokens: Token[], dialect: SqlDialect) {
    this.dialect = dialect;
    this.#tokens = tokens;
    this.#keys = tokens.map(({ kind, text }) =>
      kind === 'word' || kind === 'symbol' ? text.toLowerCase() : '',
    );
    const open: number[] = [];
    for (const [at, token] of tokens.entries()) {
      if (is(token, '(')) open.push(at);
      if (is(token, ')')) this.#closings.set(open.pop() ?? -1, at);
    }
  }

  peek(ahead = 0): Token | undefined {
    return this.#tokens[this.at + ahead];
  }

  /** A keyword or symbol in lower case, and empty for any other token. */
  key(ahead = 0): string {
    return this.#keys[this.at + ahead] ?? '';
  }

  next(): Token {
    const token = this.peek() ?? this.fail();
    this.at++;
    return token;
  }

  /** The token count of the first phrase that matches here, or 0 if none does. */
  sees(...phrases: string[]): number {
    const key = this.key();
    const found = phrases.find(
      (phrase) =>
        phrase.startsWith(key) && phrase.split(' ').every((word, at) => word === this.key(at)),
    );
    return found?.split(' ').length ?? 0;
  }

  take(...phrases: string[]): boolean {
    const length = this.sees(...phrases);
    this.at += length;
    return length > 0;
  }

  expect(...phrases: string[]): void {
    if (!this.take(...phrases)) this.fail();
  }

  fail(ahead = 0): never {
    throw new Unreadable(this.at + ahead);
  }

  seesName(ahead = 0): boolean {
    return isName(this.peek(ahead)) && !RESERVED.has(this.key(ahead));
  }

  /** In SQLite even a string can stand for a name. */
  name({ mayBeReserved = false } = {}): Token {
    const isString = this.dialect === 'sqlite' && this.peek()?.kind === 'string';
    return this.seesName() || isString || (mayBeReserved && isName(this.peek()))
      ? this.next()
      : this.fail();
  }

  /** Reads a dotted name, and returns its last part and the qualifier before it. */
  path(): { schema?: Token; name: Token } {
    let [schema, name]: [Token | undefined, Token] = [undefined, this.name()];
    while (this.take('.')) [schema, name] = [name, this.name({ mayBeReserved: true })];
    return { schema, name };
  }

  alias(): Token | undefined {
    const isDeclared = this.take('as');
    if (this.dialect !== 'postgres' && this.peek()?.kind === 'string') return this.next();
    if (isDeclared) return this.name({ mayBeReserved: true });
    return this.seesName() && !NOT_ALIASES[this.dialect].has(this.key()) ? this.next() : undefined;
  }

  /** True of `(SELECT 1) UNION …`, and not of `(SELECT 1) + 1` or `(SELECT 1) a JOIN …`. */
  seesQuery(start = 0): boolean {
    let ahead = start;
    for (; this.key(ahead) === '(' && ahead < MAX_DEPTH; ahead++) {
      const closing = this.#closings.get(this.at + ahead) ?? Infinity;
      if (!AFTER_QUERY.has(this.#keys[closing + 1] ?? '')) return false;
    }
    if (this.key(ahead) === 'values') return ['(', 'row'].includes(this.key(ahead + 1));
    return ['select', 'with', 'table'].includes(this.key(ahead));
  }

  list(readItem: () => void): void {
    do readItem();
    while (this.take(','));
  }

  inside(readContent: () => void, opening = '(', closing = ')'): void {
    this.expect(opening);
    this.nested(readContent);
    this.expect(closing);
  }

  nested(read: () => void): void {
    if (++this.#depth > MAX_DEPTH) {
      throw unanalysable(`it is nested more than ${MAX_DEPTH} deep`, 'Simplify it.');
    }
    read();
    this.#depth--;
  }
}
