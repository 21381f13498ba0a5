import { isObject, type Json, type JsonObject } from '../../../core/json.js';
import type { SqlDialect } from '../../../core/sql.js';
import { fold } from './names.js';
import { notARead, unanalysable } from './refusals.js';

/** What a syntax tree says of a statement. Every name is folded. */
export interface Outline {
  selects: number;
  /** Every name in the tree, as often as it is there. */
  mentions: string[];
  /** Each table in a FROM, once under its name and once under each alias. */
  sources: { label: string; table: string }[];
  /** Those named with a schema, as `schema.table`. */
  qualifiedTables: string[];
  /** Tables whose every column is read. */
  starred: string[];
  columns: string[];
  /** The columns that had no qualifier. */
  bareColumns: string[];
  /** The tables of each FROM that has a NATURAL join and nothing but tables. */
  naturalJoins: string[][];
}

const QUERIES = new Set(['select', 'union', 'intersect', 'except', 'subquery', 'paren', 'values']);
const WRITES = new Set(['insert', 'update', 'delete', 'merge', 'next_value_for']);
const UNPARSED = new Set(['raw', 'command']);
/** Any other clause is a misreading, such as of the alias in `FROM employees qualify (a, b)`. */
const CLAUSES = new Set(
  `with operation_modifiers distinct distinct_on expressions from joins where_clause group_by having
  windows order_by limit offset fetch`.split(/\s+/),
);

export function outline(statement: JsonObject, dialect: SqlDialect): Outline {
  const [kind = ''] = Object.keys(statement);
  if (!QUERIES.has(kind)) throw notARead('is not a SELECT');
  const reader = new TreeReader(dialect);
  reader.visit(statement, new Set());
  return reader.found;
}

/** The identities of the CTEs in scope. */
type Scope = ReadonlySet<string>;

/** Visits every node, known or not, so that nothing hides inside syntax that is not named here. */
class TreeReader {
  readonly found: Outline = {
    selects: 0,
    mentions: [],
    sources: [],
    qualifiedTables: [],
    starred: [],
    columns: [],
    bareColumns: [],
    naturalJoins: [],
  };
  readonly #dialect: SqlDialect;

  constructor(dialect: SqlDialect) {
    this.#dialect = dialect;
  }

  visit(value: Json | undefined, outer: Scope): void {
    if (Array.isArray(value)) value.forEach((item) => this.visit(item, outer));
    if (!isObject(value)) return;
    const isIdentifier = 'quoted' in value && !('args' in value);
    if (isIdentifier) this.found.mentions.push(...this.#names(value));
    const scope = isObject(value.with) ? this.#visitWith(value.with, outer) : outer;
    for (const [key, child] of Object.entries(value)) {
      if (key === 'using') this.found.columns.push(...list(child).flatMap(this.#names));
      if (isObject(child)) this.#note(key, child, scope);
      if (key !== 'with') this.visit(child, scope);
    }
  }

  /** A CTE sees the ones before it; only a recursive one sees itself. */
  #visitWith({ ctes, recursive }: JsonObject, outer: Scope): Scope {
    const scope = new Set(outer);
    for (const cte of list(ctes).filter(isObject)) {
      if (recursive || this.#dialect === 'sqlite') scope.add(this.#identity(cte.alias));
      this.visit(cte, scope);
      scope.add(this.#identity(cte.alias));
    }
    return scope;
  }

  #note(kind: string, node: JsonObject, scope: Scope): void {
    if (WRITES.has(kind)) throw notARead('changes data');
    if (UNPARSED.has(kind)) throw unanalysable('part of it is not understood', 'Simplify it.');
    if (kind === 'select') this.#noteSelect(node, scope);
    if (kind === 'identifier') this.found.bareColumns.push(...this.#names(node));
    if (kind === 'dot') this.found.columns.push(...this.#names(node.field));
    if (kind === 'column') {
      this.found.columns.push(...this.#names(node.name));
      if (!node.table) this.found.bareColumns.push(...this.#names(node.name));
    }
    if (kind === 'table') this.#label(node.name, this.#tableOf(node, scope));
    if (kind === 'table' && node.schema)
      this.found.qualifiedTables.push(
        [node.schema, node.name ?? null].flatMap(this.#names).join('.'),
      );
  }

  #noteSelect(select: JsonObject, outer: Scope): void {
    this.found.selects++;
    const foreign = Object.keys(select).find((key) => !CLAUSES.has(key) && isPresent(select[key]));
    if (foreign) {
      const fix = 'If that word is a name, put it in quotes.';
      throw unanalysable(`${foreign.toUpperCase()} is a clause of some other database`, fix);
    }
    const ctes = isObject(select.with) ? list(select.with.ctes).filter(isObject) : [];
    const scope = new Set([...outer, ...ctes.map(({ alias }) => this.#identity(alias))]);
    const from: From = { tables: [], isNatural: false, hasDerived: false };
    this.#readFrom(
      [isObject(select.from) ? list(select.from.expressions) : [], list(select.joins)],
      from,
      scope,
    );

    // A subquery or CTE under a star has already told what it reads.
    if (list(select.expressions).some(hasBareStar)) this.found.starred.push(...from.tables);
    if (from.isNatural && from.hasDerived) this.found.starred.push(...from.tables);
    if (from.isNatural && !from.hasDerived) this.found.naturalJoins.push(from.tables);
  }

  #readFrom(value: Json | undefined, from: From, scope: Scope): void {
    if (Array.isArray(value)) value.forEach((item) => this.#readFrom(item, from, scope));
    if (!isObject(value)) return;
    const known = from.tables.length;
    const { table, paren, alias, joined_table, subquery, lateral } = value;
    const node = [table, paren, alias, joined_table, subquery, lateral].find(isObject) ?? value;
    const isJoin = typeof value.kind === 'string';
    if (typeof value.kind === 'string' && value.kind.startsWith('Natural')) from.isNatural = true;

    if (node === table) {
      const tables = this.#tableOf(node, scope);
      from.tables.push(...tables);
      from.hasDerived ||= tables.length === 0;
    } else if (isJoin || node !== value) {
      this.#readFrom([node.this ?? null, node.left ?? null, node.joins ?? null], from, scope);
    } else {
      from.hasDerived = true;
    }

    const inside = from.tables.slice(known);
    this.#label(node.alias, inside);
    // `employees AS e(a, b)` renames columns by position.
    if (list(node.column_aliases).length > 0) this.found.starred.push(...inside);
  }

  #tableOf(table: JsonObject, scope: Scope): string[] {
    if (!isObject(table.name)) return [];
    const isDual =
      this.#dialect === 'mysql' && !table.name.quoted && /^dual$/i.test(text(table.name));
    const isCte = scope.has(this.#identity(table.name));
    return !table.schema && (isCte || isDual) ? [] : this.#names(table.name);
  }

  #label(identifier: Json | undefined, tables: string[]): void {
    for (const label of this.#names(identifier)) {
      this.found.sources.push(...tables.map((table) => ({ label, table })));
    }
  }

  readonly #names = (identifier: Json | undefined): string[] => {
    const name = text(identifier);
    return name && name !== '*' ? [fold(name, this.#dialect)] : [];
  };

  /** Equal only for names that are surely the same: to PostgreSQL, a CTE "Emp" does not hide emp. */
  #identity(identifier: Json | undefined): string {
    const isQuoted = isObject(identifier) && identifier.quoted;
    const keepsCase = this.#dialect === 'mysql' || (this.#dialect === 'postgres' && isQuoted);
    const name = text(identifier);
    return keepsCase ? name : name.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  }
}

interface From {
  tables: string[];
  isNatural: boolean;
  /** It has a subquery, CTE or function, whose column names are not in the catalog. */
  hasDerived: boolean;
}

function hasBareStar(item: Json): boolean {
  if (!isObject(item)) return false;
  if (isObject(item.star)) return !item.star.table;
  return isObject(item.alias) && hasBareStar(item.alias.this ?? null);
}

function isPresent(value: Json | undefined): boolean {
  return Array.isArray(value) ? value.length > 0 : !!value;
}

function text(identifier: Json | undefined): string {
  const name = isObject(identifier) ? identifier.name : identifier;
  return typeof name === 'string' ? name : '';
}

function list(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}
