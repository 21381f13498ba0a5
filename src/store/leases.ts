import type { RunId } from '../core/run.js';
import type { Job } from './backend.js';
import type { StoreContext } from './context.js';
import { dueRuns, type DueRun } from './due-runs.js';
import { Lease, type Claim } from './lease.js';
import type { Db } from './schema.js';
import { statement } from './statement.js';

const takeRun = statement(
  (db, { id, epoch, owner, until }: DueRun & { owner: string; until: number }) =>
    db
      .updateTable('runs')
      .set({ epoch, wake_at: null, lease_owner: owner, lease_until: until })
      .where('id', '=', id),
);

export interface Holder {
  owner: string;
  forMs: number;
}

export interface Among {
  only?: RunId;
  /** Those that the holder is working on. After a stall their leases have run out, but it is not dead. */
  except: RunId[];
}

interface Offer extends Among {
  jobs: Job[];
}

/** Hands runs to workers. A run is due when its wake time has come, or its worker has gone quiet. */
export class Leases {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  /** Claims up to `limit` due runs. */
  async claim(holder: Holder, limit: number, among: Among): Promise<Lease[]> {
    const { connection } = this.#context;
    const { dispatch } = connection.backend;
    const jobs = among.only ? [] : await dispatch.take(limit);
    const offer = { ...among, jobs };
    // An idle worker polls, and should not take the write lock each time.
    if (jobs.length === 0 && (await this.#claimable(connection.db, holder, 1, offer)).length === 0)
      return [];
    const leases = await connection.write((db) => this.#claim(db, holder, limit, offer));
    const used = new Set(leases.flatMap((lease) => lease.jobs));
    await dispatch.finish(jobs.filter((job) => !used.has(job)));
    return leases;
  }

  /** The lease that this process's parent holds, and keeps alive. */
  share(claim: Claim): Lease {
    return new Lease(this.#context, claim);
  }

  /** Extends those of the leases that the holder still has, and says which runs have been cancelled. */
  async renew(
    holder: Holder,
    leases: Lease[],
  ): Promise<{ id: RunId; epoch: number; cancelled: number }[]> {
    const { connection, clock } = this.#context;
    const runIds = leases.map(({ runId }) => runId);
    const renewed = await connection.write((db) =>
      db
        .updateTable('runs')
        .set({ lease_until: clock.now() + holder.forMs })
        .where('id', 'in', runIds)
        .where('lease_owner', '=', holder.owner)
        .returning(['id', 'epoch', 'cancelled'])
        .execute(),
    );
    await connection.backend.dispatch.renew(leases.flatMap(({ jobs }) => jobs));
    return renewed;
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

  async #claim(db: Db, holder: Holder, limit: number, offer: Offer): Promise<Lease[]> {
    const { log, clock } = this.#context;
    const { owner, forMs } = holder;
    const at = clock.now();
    const leases = [];
    for (const { id, epoch: last } of await this.#claimable(db, holder, limit, offer)) {
      const epoch = last + 1;
      await takeRun(db, { id, epoch, owner, until: at + forMs });
      await log.appendToRun(db, id, { events: [{ type: 'run.claimed', at }] });
      const job = offer.jobs.find(({ runId }) => runId === id);
      leases.push(new Lease(this.#context, { runId: id, epoch, forMs, job }));
    }
    return leases;
  }

  async #claimable(db: Db, holder: Holder, limit: number, offer: Offer): Promise<DueRun[]> {
    return (await this.#due(db, holder, limit, offer)).slice(0, limit);
  }

  /** The runs that were asked for or offered, and then those that the queue has overlooked. */
  async #due(db: Db, { owner }: Holder, limit: number, offer: Offer): Promise<DueRun[]> {
    const { clock, connection } = this.#context;
    const now = clock.now();
    const find = (dueBy: number, ids?: RunId[]): Promise<DueRun[]> =>
      dueRuns(db, { now, dueBy, owner, limit }, offer.except, ids);
    if (offer.only) return find(now, [offer.only]);
    const runIds = offer.jobs.map(({ runId }) => runId);
    const offered = runIds.length > 0 ? await find(now, runIds) : [];
    const overlooked = await find(now - connection.backend.dispatch.sweepAfterMs);
    return [...offered, ...overlooked.filter(({ id }) => !runIds.includes(id))];
  }
}
