import { setImmediate as nextTurn } from 'node:timers/promises';
import { CompiledQuery } from 'kysely';
import { groupBy } from '../core/collections.js';
import { StateUnavailable } from '../core/errors.js';
import type { Backend } from './backend.js';
import { lock, SHARED } from './db/locks.js';
import type { Db } from './db/schema.js';
import { execute, onPostgres } from './db/statement.js';
import { send, transactions, type Transaction } from './db/transaction.js';
import type { LogWriter } from './log/writer.js';

const MAX_TRIES = 3;
const COMMIT = CompiledQuery.raw('commit');
const ROLLBACK = CompiledQuery.raw('rollback');

/** A kind of write that is done for many items at once, in a few statements for them all. */
export interface BatchWrite<Item, Result> {
  /** Gives a result for each item. It may be rolled back and done again, so it must change nothing but the database. */
  apply(db: Db, items: Item[]): Promise<Result[]>;
}

interface Write {
  batch: BatchWrite<unknown, unknown>;
  item: unknown;
  locks: string[];
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

interface Lane {
  waiting: Write[];
  drained: Promise<void>;
}

const oneByOne: BatchWrite<(db: Db) => Promise<unknown>, unknown> = {
  async apply(db, works) {
    const results = [];
    for (const work of works) results.push(await work(db));
    return results;
  },
};

/**
 * Group commit: the writes that wait in one lane share a transaction, and so one flush to disk.
 * Each is still atomic alone, and none resolves before it is durable. SQLite has one lane. On
 * PostgreSQL lanes commit side by side, so a write waits only for those that lock what it locks.
 */
export class Connection {
  /** For reads. Using it inside a write would deadlock on SQLite. */
  readonly db: Db;
  readonly backend: Backend;
  readonly #log: LogWriter;
  readonly #begin: CompiledQuery;
  readonly #isPostgres: boolean;
  readonly #lanes = new Map<string, Lane>();

  constructor(backend: Backend, log: LogWriter) {
    this.db = backend.db;
    this.backend = backend;
    this.#log = log;
    this.#begin = CompiledQuery.raw(backend.begin);
    this.#isPostgres = onPostgres(backend.db);
  }

  /**
   * The work may be rolled back and done again, so it must change nothing but the database. Its
   * first lock also names its lane. Before it relies on a run's row, it must call `lockRun`.
   */
  write<T>(work: (db: Db) => Promise<T>, locks: string[] = [SHARED]): Promise<T> {
    return this.writeInBatch(locks[0] ?? '', oneByOne, work, locks) as Promise<T>;
  }

  writeInBatch<Item, Result>(
    lane: string,
    batch: BatchWrite<Item, Result>,
    item: Item,
    locks: string[] = [],
  ): Promise<Result> {
    return new Promise((resolve, reject) => {
      const write = { batch, item, locks, resolve, reject };
      const name = this.#isPostgres ? lane : '';
      const busy = this.#lanes.get(name);
      if (busy) return void busy.waiting.push(write);
      const waiting = [write];
      this.#lanes.set(name, { waiting, drained: this.#drain(name, waiting) });
    });
  }

  async close(): Promise<void> {
    for (const { drained } of this.#lanes.values()) await drained;
    await this.backend.close();
  }

  async #drain(lane: string, waiting: Write[]): Promise<void> {
    while (waiting.length > 0) {
      await nextTurn();
      await this.#settle(waiting.splice(0));
    }
    this.#lanes.delete(lane);
  }

  /** When a transaction fails, its halves are tried apart, until only the write at fault is refused. */
  async #settle(writes: Write[], tries = 1): Promise<void> {
    try {
      for (const [write, result] of await this.#transact(writes)) write.resolve(result);
    } catch (error) {
      // In an outage the commit may have gone through, so nothing is done again.
      const mayRepeat = !(error instanceof StateUnavailable);
      if (mayRepeat && writes.length > 1) {
        await this.#settle(writes.slice(0, writes.length >> 1));
        await this.#settle(writes.slice(writes.length >> 1));
      } else if (mayRepeat && tries < MAX_TRIES && this.backend.isCollision(error)) {
        await this.#settle(writes, tries + 1);
      } else {
        for (const write of writes) write.reject(error);
      }
    }
  }

  #transact(writes: Write[]): Promise<[Write, unknown][]> {
    return this.db.connection().execute(async (db) => {
      const transaction: Transaction = {
        connection: await db.getExecutor().provideConnection((one) => Promise.resolve(one)),
        inFlight: this.#isPostgres ? [] : undefined,
        systemEvents: [],
      };
      transactions.set(db, transaction);
      const { inFlight = [] } = transaction;
      try {
        await send(db, execute(db, this.#begin, []));
        const results = await this.#apply(db, writes);
        await Promise.all([...inFlight, execute(db, COMMIT, [])]);
        return results;
      } catch (error) {
        await execute(db, ROLLBACK, []).catch(() => undefined);
        // After one statement has failed, the rest only say that the transaction is aborted.
        await Promise.all(inFlight);
        throw error;
      }
    });
  }

  async #apply(db: Db, writes: Write[]): Promise<[Write, unknown][]> {
    const done: [Write, unknown][] = [];
    await lock(
      db,
      writes.flatMap(({ locks }) => locks),
    );
    for (const [batch, members] of groupBy(writes, ({ batch }) => batch)) {
      const results = await batch.apply(
        db,
        members.map(({ item }) => item),
      );
      members.forEach((write, index) => done.push([write, results[index]]));
    }
    await this.#log.flushSystem(db);
    return done;
  }
}
