import { sql, type SelectQueryBuilder } from 'kysely';
import type { Opening, QueuePosition } from '../../core/priority.js';
import type { RunId } from '../../core/run.js';
import type { Job, Search } from '../backend.js';
import type { StoreContext } from '../context.js';
import type { Holder } from '../db/fence.js';
import type { Db, Tables } from '../db/schema.js';
import { isAmong, onlyRow, onPostgres, statement } from '../db/statement.js';
import { send } from '../db/transaction.js';
import { insertEvents } from '../log/event-rows.js';
import { RUN_COLUMNS } from '../log/run-row.js';
import { isDue } from '../runs/due-runs.js';
import { Appender } from './appender.js';
import { Lease, type Claim } from './lease.js';

type Wanted = Pick<Search, 'now' | 'owner' | 'held'> & { ids: RunId[] };

/** Leaves out the rows that another transaction holds, so that one busy run never delays the rest. */
function unlockedRuns(db: Db, ids: RunId[]): SelectQueryBuilder<Tables, 'runs', { id: RunId }> {
  return db
    .selectFrom('runs')
    .select('id')
    .where(isAmong(db, 'id', ids))
    .$if(onPostgres(db), (rows) => rows.forUpdate().skipLocked());
}

const findClaimable = statement((db, wanted: Wanted) =>
  unlockedRuns(db, wanted.ids)
    .clearSelect()
    .select([...RUN_COLUMNS, 'priority', 'queue_group as group'])
    .where(isDue(db, { ...wanted, dueBy: wanted.now })),
);
const takeRun = statement(
  (
    db,
    {
      id,
      ...row
    }: Pick<
      Tables['runs'],
      'id' | 'epoch' | 'head_seq' | 'head_hash' | 'lease_owner' | 'lease_until'
    >,
  ) =>
    db
      .updateTable('runs')
      .set({ ...row, status: 'running', wake_at: null, stale: sql`in_slack` })
      .where('id', '=', id),
);
const extendLeases = statement(
  (db, { ids, owner, until }: { ids: RunId[]; owner: string; until: number }) =>
    db
      .updateTable('runs')
      .set({ lease_until: until })
      .where('id', 'in', unlockedRuns(db, ids).where('lease_owner', '=', owner)),
);
const findOwned = statement((db, { ids, owner }: { ids: RunId[]; owner: string }) =>
  db
    .selectFrom('runs')
    .select(['id', 'epoch', 'cancelled'])
    .where(isAmong(db, 'id', ids))
    .where('lease_owner', '=', owner),
);
const readTimes = statement((db, { id }: { id: RunId }) =>
  db.selectFrom('runs').select(['wake_at', 'lease_until']).where('id', '=', id),
);

export interface ClaimedRun extends QueuePosition {
  lease: Lease;
}

/** Gives workers their leases, and keeps them alive. */
export class Leases {
  readonly #context: StoreContext;
  readonly #appender: Appender;

  constructor(context: StoreContext) {
    this.#context = context;
    this.#appender = new Appender(context);
  }

  /** Claims the due runs that fit the opening, except those that the holder is working on. */
  async claim(holder: Holder, opening: Opening, held: RunId[]): Promise<ClaimedRun[]> {
    const { connection, clock } = this.#context;
    const { dispatch } = connection.backend;
    const search = { ...opening, now: clock.now(), owner: holder.owner, held };
    const jobs = await dispatch.take(search);
    if (jobs.length === 0) return [];
    const ids = jobs.map(({ runId }) => runId);
    const claimed = await this.#claim(holder, ids, held, jobs);
    const used = new Set(claimed.flatMap(({ lease }) => lease.jobs));
    const unused = jobs.filter((job) => !used.has(job));
    // A job that cannot be given back goes unrenewed, and the queue then offers it again.
    await dispatch.giveBack(unused, { ...search, now: clock.now() }).catch(() => undefined);
    return claimed;
  }

  /** Claims this one run, if it is due. */
  async claimOne(holder: Holder, id: RunId, held: RunId[]): Promise<ClaimedRun | undefined> {
    return (await this.#claim(holder, [id], held, []))[0];
  }

  /** The lease that this process's parent holds, and keeps alive. */
  share(claim: Claim): Lease {
    return new Lease(this.#context, claim);
  }

  /** Extends the leases that the holder still has. Gives those runs, and whether each has been cancelled. */
  async renew(
    { owner, forMs }: Holder,
    leases: Lease[],
  ): Promise<{ id: RunId; epoch: number; cancelled: number }[]> {
    const { connection, clock } = this.#context;
    const ids = leases.map(({ runId }) => runId);
    const { rows } = await connection.write(async (db) => {
      await send(db, extendLeases(db, { ids, owner, until: clock.now() + forMs }));
      return findOwned(db, { ids, owner });
    }, []);
    await connection.backend.dispatch.renew(leases.flatMap(({ jobs }) => jobs));
    return rows;
  }

  /** True when no worker has the run and none is needed now: it has ended, or it waits. */
  async isAtRest(id: RunId): Promise<boolean> {
    const { connection, clock } = this.#context;
    const { wake_at: wakeAt, lease_until: until } = onlyRow(await readTimes(connection.db, { id }));
    return until === null && (wakeAt === null || wakeAt > clock.now());
  }

  #claim(holder: Holder, ids: RunId[], held: RunId[], jobs: Job[]): Promise<ClaimedRun[]> {
    const { connection, log, clock } = this.#context;
    const { owner, forMs } = holder;
    return connection.write(async (db) => {
      const at = clock.now();
      const [{ rows: due }] = await Promise.all([
        findClaimable(db, { ids, held, owner, now: at }),
        log.assertCanWrite(db),
      ]);
      const claimed: ClaimedRun[] = [];
      const events = [];
      due.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
      for (const { priority, group, ...run } of due) {
        const { id } = run;
        const after = { seq: run.head_seq, hash: run.head_hash };
        const { rows, head } = log.chain(id, after, [{ type: 'run.claimed', at }], null);
        const moved = { id, epoch: run.epoch + 1, head_seq: head.seq, head_hash: head.hash };
        await send(db, takeRun(db, { ...moved, lease_owner: owner, lease_until: at + forMs }));
        events.push(...rows);
        const lease = new Lease(
          this.#context,
          { runId: id, epoch: moved.epoch, forMs },
          {
            row: { ...run, ...moved },
            jobs: jobs.filter(({ runId }) => runId === id),
            appender: this.#appender,
          },
        );
        claimed.push({ priority, group, lease });
      }
      await insertEvents(db, events);
      return claimed;
    }, []);
  }
}
