import { sql } from 'kysely';
import type { Micros } from '../../core/money.js';
import { liveStatuses, type RunStatus } from '../../core/run.js';
import type { StoreContext } from '../context.js';
import { spentOn } from './daily-spend.js';

/** Counts unfinished work, across every process that shares the store. */
export class Backlog {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  async runsByStatus(): Promise<Map<RunStatus, number>> {
    const rows = await this.#context.connection.db
      .selectFrom('runs')
      .select(({ fn }) => ['status', fn.countAll<number>().as('count')])
      .where('status', 'in', liveStatuses)
      .groupBy('status')
      .execute();
    return new Map(rows.map(({ status, count }) => [status, count]));
  }

  /** Runs whose Slack messages are behind the log. */
  async unshownRuns(): Promise<number> {
    const { count } = await this.#context.connection.db
      .selectFrom('runs')
      .select(({ fn }) => fn.countAll<number>().as('count'))
      .where('stale', '=', sql.lit(1))
      .executeTakeFirstOrThrow();
    return count;
  }

  /** The day's spend, with the reservations of calls in progress. */
  spentOn(day: string): Promise<Micros> {
    return spentOn(this.#context.connection.db, day);
  }

  /** Commits a row, which a full disk or a stuck lock prevents while reads still work. */
  async tryWriting(): Promise<void> {
    const { connection, clock } = this.#context;
    const at = clock.now();
    await connection.write((db) =>
      db
        .insertInto('cursors')
        .values({ name: 'readiness', at })
        .onConflict((conflict) => conflict.column('name').doUpdateSet({ at }))
        .execute(),
    );
  }
}
