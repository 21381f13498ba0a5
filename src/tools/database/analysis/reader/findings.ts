import type { SqlDialect } from '../../../../core/sql.js';
import { fold } from '../names.js';
import type { Token } from '../tokens.js';

/** The tables and columns that a statement names, case-folded. */
export interface Outline {
  /** Each table that is read, once under its name and once under each alias. */
  sources: { label: string; table: string }[];
  /** Schema-qualified tables, as `schema.table`. */
  qualifiedTables: string[];
  /** Tables whose every column is read. */
  starred: string[];
  columns: string[];
  /** The tables of each FROM that has a NATURAL join and nothing but tables. */
  naturalJoins: string[][];
}

/** Collects an outline while a statement is read, and knows which CTEs are in scope. */
export class Findings {
  readonly outline: Outline = {
    sources: [],
    qualifiedTables: [],
    starred: [],
    columns: [],
    naturalJoins: [],
  };
  /** Tokens that name a table or declare an alias, and so cannot be columns. */
  readonly declarations = new Set<Token>();
  readonly #dialect: SqlDialect;
  readonly #ctes: string[] = [];

  constructor(dialect: SqlDialect) {
    this.#dialect = dialect;
  }

  column(name: Token): void {
    this.outline.columns.push(this.#fold(name));
  }

  /** Records a table name and returns it. Returns nothing for a CTE or MySQL's DUAL. */
  table({ schema, name }: { schema?: Token; name: Token }): string[] {
    const isDual = this.#dialect === 'mysql' && name.kind === 'word' && /^dual$/i.test(name.text);
    const isReal = schema || !(isDual || this.#ctes.includes(this.#identity(name)));
    const tables = isReal ? [this.#fold(name)] : [];
    if (schema) this.outline.qualifiedTables.push(`${this.#fold(schema)}.${this.#fold(name)}`);
    this.alias(name, tables);
    return tables;
  }

  alias(name: Token | undefined, tables: string[] = []): void {
    if (!name) return;
    this.declarations.add(name);
    this.outline.sources.push(...tables.map((table) => ({ label: this.#fold(name), table })));
  }

  cte(name: Token): void {
    this.declarations.add(name);
    this.#ctes.push(this.#identity(name));
  }

  /** Runs `read`, and then drops the CTEs that it declared from scope. */
  scoped(read: () => void): void {
    const { length } = this.#ctes;
    read();
    this.#ctes.length = length;
  }

  #fold({ text }: Token): string {
    return fold(text, this.#dialect);
  }

  /** A key for exact name matching: in PostgreSQL, a CTE "Emp" does not shadow the table emp. */
  #identity({ kind, text }: Token): string {
    const keepsCase =
      this.#dialect === 'mysql' || (this.#dialect === 'postgres' && kind === 'quoted');
    return keepsCase ? text : text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  }
}
