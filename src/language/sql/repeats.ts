// A server matches a GROUP BY or ORDER BY key with the same expression in the select list, but
// treats two placeholders as different values. This file finds the expressions that repeat a key.
import { stringifyJson } from '../../core/json-text.js';
import type { SqlValue } from '../../core/sql.js';
import type { SqlToken } from './tokens.js';

/** A token that is not space, or a name with its qualifier. */
interface Term {
  /** Equal for equivalent terms. */
  id: string;
  qualifier?: string;
  tokens: SqlToken[];
  /** The term's token, if it holds values. */
  bound?: SqlToken;
}

/** A range of terms. `end` is exclusive. */
type Span = [start: number, end: number];

const words = (text: string): Set<string> => new Set(text.split(' '));
const LIST_ENDS = words(
  'FROM HAVING WINDOW ORDER LIMIT OFFSET FETCH FOR UNION INTERSECT EXCEPT WITH ROWS RANGE GROUPS ;',
);
const KEY_ENDS = words('ASC DESC NULLS USING');
const GROUPINGS = words('ROLLUP CUBE GROUPING SETS');
const SET_OPERATORS = words('UNION INTERSECT EXCEPT ALL DISTINCT');

export class Repeats {
  readonly #terms: Term[] = [];

  constructor(tokens: SqlToken[], values: Map<SqlToken, SqlValue[]>) {
    let qualifying: SqlToken[] = [];
    for (const token of tokens) {
      if (token.kind === 'space' || token.kind === 'comment') continue;
      const isQualifier = token.next?.key === '.' && !/^\d/.test(token.text) && isName(token);
      if (isQualifier || (token.key === '.' && qualifying.length > 0)) {
        qualifying.push(token);
        continue;
      }
      const held = values.get(token);
      const table = qualifying.at(-2);
      this.#terms.push({
        id: idOf(token) + (held ? stringifyJson(held) : ''),
        qualifier: table && idOf(table),
        tokens: [...qualifying, token],
        bound: held && token,
      });
      qualifying = [];
    }
  }

  /** Maps each value in a key, or in a repeat of that key, to one representative token. */
  sharedValues(): Map<SqlToken, SqlToken> {
    const shared = new Map<SqlToken, SqlToken>();
    const places = new Map<string, number[]>();
    for (const [at, { id, bound }] of this.#terms.entries()) {
      if (bound && !places.has(id)) places.set(id, []);
      places.get(id)?.push(at);
    }
    const keys = this.#lists().flatMap((start) => this.#keys(start));
    for (const key of keys.flatMap((each) => this.#ungrouped(each))) {
      const terms = this.#terms.slice(...key);
      if (terms.every(({ bound }) => !bound || shared.has(bound))) continue;
      const first = terms.findIndex(({ bound }) => bound);
      for (const place of places.get(terms[first]?.id ?? '') ?? []) {
        if (!this.#isAt(key, place - first)) continue;
        for (const [at, { bound }] of terms.entries()) {
          const copy = this.#terms[place - first + at]?.bound;
          if (bound && copy) shared.set(copy, shared.get(bound) ?? bound);
        }
      }
    }
    return shared;
  }

  /** The keys that hold values and are also whole result columns, with those columns' numbers. */
  selectedKeys(): { tokens: SqlToken[]; column: number }[] {
    return this.#lists().flatMap((start) => {
      const keys = this.#keys(start).filter((key) =>
        this.#terms.slice(...key).some(({ bound }) => bound),
      );
      const columns = keys.length > 0 ? this.#columnsFor(start) : [];
      return keys.flatMap((key) => {
        const column = columns.findIndex((each) => this.#isColumn(key, each)) + 1;
        const tokens = this.#terms.slice(...key).flatMap((term) => term.tokens);
        return column > 0 ? [{ tokens, column }] : [];
      });
    });
  }

  /** Where each list of keys starts. */
  #lists(): number[] {
    return [...this.#terms.keys()].filter(
      (at) =>
        (this.#id(at - 1) === 'BY' && ['GROUP', 'ORDER'].includes(this.#id(at - 2))) ||
        (this.#id(at - 2) === 'ON' && this.#id(at - 3) === 'DISTINCT'),
    );
  }

  #keys(start: number): Span[] {
    return this.#items(start).map(([from, to]) => {
      const length = this.#terms.slice(from, to).findLastIndex(({ id }) => id === ')') + 1;
      let end = from + length;
      while (end < to && !KEY_ENDS.has(this.#id(end))) end++;
      return [from, end];
    });
  }

  /** The keys inside `ROLLUP (…)` or plain parentheses, or else the key itself. */
  #ungrouped([start, end]: Span): Span[] {
    let opening = start;
    while (GROUPINGS.has(this.#id(opening))) opening++;
    const inner = this.#id(opening) === '(' ? this.#items(opening + 1) : [];
    if (inner.at(-1)?.[1] !== end - 1) return [[start, end]];
    return inner.flatMap((key) => this.#ungrouped(key));
  }

  #items(start: number): Span[] {
    const items: Span[] = [];
    for (let at = start, depth = 0; ; at++) {
      const id = this.#id(at);
      depth += depthChange(id);
      const isWord = depth === 0 && LIST_ENDS.has(id) && this.#id(at - 1) !== 'DISTINCT';
      const isEnd = at >= this.#terms.length || depth < 0 || isWord;
      if (isEnd || (depth === 0 && id === ','))
        items.push([(items.at(-1)?.[1] ?? start - 1) + 1, at]);
      if (isEnd) return items;
    }
  }

  /** The select columns that the keys at `start` can refer to by number: those before any `*`. */
  #columnsFor(start: number): Span[] {
    let at = start - 1;
    for (let depth = 0; depth < 0 || this.#id(at) !== 'SELECT'; at--) {
      depth += depthChange(this.#id(at));
      if (at < 0 || depth > 0) return [];
    }
    if (this.#id(start - 2) === 'ORDER' && SET_OPERATORS.has(this.#id(at - 1))) return [];
    const columns = this.#items(at + (this.#id(at + 1) === 'DISTINCT' ? 2 : 1));
    const star = columns.findIndex(([, end]) => this.#id(end - 1) === '*');
    return star < 0 ? columns : columns.slice(0, star);
  }

  #isColumn(key: Span, [start, end]: Span): boolean {
    const after = start + key[1] - key[0];
    const aliasLength = this.#id(after) === 'AS' ? 2 : 1;
    return this.#isAt(key, start) && (after === end || after + aliasLength === end);
  }

  #isAt([start, end]: Span, place: number): boolean {
    for (let at = start; at < end; at++) {
      const [one, other] = [this.#terms[at], this.#terms[place + at - start]];
      if (!one || one.id !== other?.id) return false;
      if (one.qualifier && other.qualifier && one.qualifier !== other.qualifier) return false;
    }
    return true;
  }

  #id(at: number): string {
    return this.#terms[at]?.id ?? '';
  }
}

function isName({ kind }: SqlToken): boolean {
  return kind === 'word' || kind === 'name';
}

function idOf({ key, text }: SqlToken): string {
  return key || text;
}

function depthChange(id: string): number {
  return Number(id === '(' || id === '[') - Number(id === ')' || id === ']');
}
