import { sha256, type Hash } from '../../../core/hash.js';
import type { SqlDialect } from '../../../core/sql.js';
import { childEntry, ChildPool } from '../../../sandbox/child-pool.js';
import type { ParseRequest } from './parser-child.js';
import type { References } from './references.js';

const entry = childEntry('../tools/database/inspection/parser-child');
const CACHED_STATEMENTS = 1000;

/** Parses SQL in a child process, so that a huge statement cannot block the bot. */
export class Parser {
  readonly #child = new ChildPool<ParseRequest, References>(entry, { max: 1, shared: true });
  /** An LRU cache, oldest first. */
  readonly #cache = new Map<Hash, References>();

  /** Throws `denied` unless the SQL is a single read that parses completely. */
  async parse(sql: string, dialect: SqlDialect, signal: AbortSignal): Promise<References> {
    const key = sha256(`${dialect}:${sql}`);
    const found = this.#cache.get(key) ?? (await this.#child.request({ sql, dialect }, signal));
    this.#cache.delete(key);
    this.#cache.set(key, found);
    const [oldest] = this.#cache.keys();
    if (oldest && this.#cache.size > CACHED_STATEMENTS) this.#cache.delete(oldest);
    return found;
  }

  close(): void {
    this.#child.close();
  }
}
