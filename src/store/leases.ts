import type { RunId } from '../core/run.js';
import type { StoreContext } from './context.js';
import { Lease } from './lease.js';
import type { Db } from './schema.js';

export interface Holder {
  owner: string;
  forMs: number;
}

export interface Among {
  only?: RunId;
  /** Those that the holder is working on. After a stall their leases have run out, but it is not dead. */
  except: RunId[];
}

/** Hands runs to workers. A run is due when its wake time has come, or its worker has gone quiet. */
export class Leases {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  /** Claims up to `limit` due runs. */
  async claim(holder: Holder, limit: number, among: Among): Promise<Lease[]> {
    const { connection, log, clock } = this.#context;
    // An idle worker polls, and should not take the write lock each time.
    if ((await this.#due(connection.db, holder, 1, among)).length === 0) return [];
    return connection.write(async (db) => {
      const at = clock.now();
      const leases = [];
      for (const { id, epoch } of await this.#due(db, holder, limit, among)) {
        await db
          .updateTable('runs')
          .set({
            epoch: epoch + 1,
            wake_at: null,
            lease_owner: holder.owner,
            lease_until: at + holder.forMs,
          })
          .where('id', '=', id)
          .execute();
        await log.appendToRun(db, id, { events: [{ type: 'run.claimed', at }] });
        leases.push(new Lease(this.#context, id, epoch + 1));
      }
      return leases;
    });
  }

  /** Extends those of the runs that the holder still has, and says which have been cancelled. */
  renew(
    holder: Holder,
    runIds: RunId[],
  ): Promise<{ id: RunId; epoch: number; cancelled: number }[]> {
    return this.#context.connection.write((db) =>
      db
        .updateTable('runs')
        .set({ lease_until: this.#context.clock.now() + holder.forMs })
        .where('id', 'in', runIds)
        .where('lease_owner', '=', holder.owner)
        .returning(['id', 'epoch', 'cancelled'])
        .execute(),
    );
  }

  /** True when no worker has the run and none is needed now: it has ended, or it waits. */
  async isAtRest(runId: RunId): Promise<boolean> {
    const { connection, clock } = this.#context;
    const run = await connection.db
      .selectFrom('runs')
      .select(['wake_at', 'lease_until'])
      .where('id', '=', runId)
      .executeTakeFirstOrThrow();
    return run.lease_until === null && (run.wake_at === null || run.wake_at > clock.now());
  }

  async #due(
    db: Db,
    { owner }: Holder,
    limit: number,
    { only, except }: Among,
  ): Promise<{ id: RunId; epoch: number }[]> {
    const now = this.#context.clock.now();
    let runs = db.selectFrom('runs').select(['id', 'epoch']).limit(limit);
    if (only) runs = runs.where('id', '=', only);
    const abandoned = await runs
      .where('lease_until', '<', now)
      .where('id', 'not in', except)
      .execute();
    const woken = await runs
      .where('wake_at', '<=', now)
      .where((run) =>
        run.or([
          run('lease_until', 'is', null),
          // Reserved for this worker when it was made.
          run.and([
            run('epoch', '=', 0),
            run('lease_owner', '=', owner),
            run('lease_until', '>=', now),
          ]),
        ]),
      )
      .orderBy('wake_at')
      .execute();
    return [...abandoned, ...woken].slice(0, limit);
  }
}
