import { sql } from 'kysely';
import type { RunError } from '../../core/errors.js';
import type { Post } from '../../core/ports.js';
import type { RunId } from '../../core/run.js';
import { wakeRun, type StoreContext } from '../context.js';
import { whileStillHeld, type Holder } from '../db/fence.js';
import type { Db } from '../db/schema.js';
import { LeaseLost } from '../log/writer.js';
import { keepDelivery, takeDelivery } from './delivery-lease.js';

/** The delivery state of one of a run's Slack messages. */
export interface Delivery {
  /** Unique in its run. */
  key: string;
  /** `sending` is saved first, so that after a crash Slack is searched before anything is resent. */
  status: 'queued' | 'sending' | 'sent' | 'failed';
  /** Present when a skill asked for the message. The others are drawn from the run's view. */
  post?: Post;
  channel?: string;
  /** The `ts` of the message that it is a reply to. */
  thread?: string;
  /** The message's `ts`, or the file's id. */
  id?: string;
  /** When it was last handed to Slack, which bounds the search for it. */
  attemptedAt?: number;
  /** A hash of the content that Slack last accepted. */
  fingerprint?: string;
  /** Why it goes to the requester's DM and not where it was meant to. */
  detour?: RunError;
  /** The post was too long for a message, so a file with all of it must follow. */
  overflows?: boolean;
  /** Slack refused its layout, so it goes as plain text. */
  plain?: boolean;
  /** Its run has stopped, so the post is not tried again. An attempt under way may yet arrive. */
  recalled?: boolean;
  /** The name of the person whose DM it went to. */
  recipient?: string;
  /** A person is being asked about this post, so the next call to send it is their Retry. */
  referred?: boolean;
  error?: RunError;
}

export const WITHDRAWN: RunError = {
  code: 'cancelled',
  message: 'Its post was withdrawn, and not sent.',
};

/** Which runs Slack shows out of date, and what has been sent for each. */
export class Outbox {
  readonly #context: StoreContext;
  readonly #leader: Holder | undefined;

  constructor(context: StoreContext, leader?: Holder) {
    this.#context = context;
    this.#leader = leader;
  }

  /** Calls back when this process changes a run, and returns a way to stop. Poll for the others. */
  onChange(listener: (runId: RunId) => void): () => void {
    this.#context.signals.on('change', listener);
    return () => void this.#context.signals.off('change', listener);
  }

  /**
   * Takes the right to deliver, which one process holds at a time, under an owner never used before.
   * The outbox that it gives saves nothing once another has taken over.
   */
  async lead(leader: Holder): Promise<Outbox | undefined> {
    const { connection, clock } = this.#context;
    const isTaken = await connection.write((db) => takeDelivery(db, leader, clock.now()));
    return isTaken ? new Outbox(this.#context, leader) : undefined;
  }

  /** Renews the delivery lease; zero milliseconds releases it. False once another process has it. */
  keepLeading(leader: Holder): Promise<boolean> {
    const { connection, clock } = this.#context;
    return connection.write((db) => keepDelivery(db, leader, clock.now()));
  }

  /** Oldest first, each with the version that its view has now. */
  staleRuns(): Promise<{ id: RunId; version: number }[]> {
    return this.#context.connection.db
      .selectFrom('runs')
      .select((run) => ['id', run('head_seq', '+', run.ref('revision')).as('version')])
      .where('stale', '=', sql.lit(1))
      .orderBy('number')
      .execute();
  }

  /** Does nothing if the run has moved past that version, or has a post that is not settled. */
  async markShown(runId: RunId, version: number): Promise<void> {
    await this.#context.connection.write(async (db) => {
      const deliveries = await readDeliveries(db, runId);
      if (deliveries.some(isUnsettledPost)) return;
      await db
        .updateTable('runs')
        .set({ stale: 0 })
        .where('id', '=', runId)
        .where((run) => run(run('head_seq', '+', run.ref('revision')), '=', version))
        .execute();
    });
  }

  deliveries(runId: RunId): Promise<Delivery[]> {
    return readDeliveries(this.#context.connection.db, runId);
  }

  /** Unfinished runs' messages in the thread. With no thread, those being sent to the channel itself. */
  async liveIn(channel: string, thread?: string): Promise<(Delivery & { runId: RunId })[]> {
    const rows = await this.#context.connection.db
      .selectFrom('messages')
      .select(['run_id', 'data'])
      .where('thread', '=', threadKey(channel, thread))
      .where((row) =>
        row.exists(
          row
            .selectFrom('runs')
            .select('id')
            .whereRef('id', '=', 'run_id')
            .where('ended_at', 'is', null),
        ),
      )
      .execute();
    return rows.map(({ run_id: runId, data }) => ({ ...(JSON.parse(data) as Delivery), runId }));
  }

  delivery(runId: RunId, key: string): Promise<Delivery | undefined> {
    return readDelivery(this.#context.connection.db, runId, key);
  }

  /** Queues a skill's post, unless its key is known already, and gives its delivery. */
  async queuePost(runId: RunId, key: string, post: Post): Promise<Delivery> {
    const delivery = await this.#context.connection.write(async (db) => {
      const known = await readDelivery(db, runId, key);
      if (known) return known;
      const queued: Delivery = { key, status: 'queued', post };
      await writeDelivery(db, runId, queued);
      await db.updateTable('runs').set({ in_slack: 1, stale: 1 }).where('id', '=', runId).execute();
      return queued;
    });
    this.#context.signals.emit('change', runId);
    return delivery;
  }

  /**
   * Gives what was saved: a recalled post is withdrawn instead of being queued or sent again.
   * Saving a skill's post as sent or failed wakes the run that waits for it.
   */
  async save(runId: RunId, delivery: Delivery): Promise<Delivery> {
    const { clock, signals } = this.#context;
    let saved = delivery;
    await this.#writeAsLeader(async (db) => {
      const isRecalled =
        isUnsettledPost(delivery) && (await readDelivery(db, runId, delivery.key))?.recalled;
      saved = isRecalled ? withdrawn(delivery) : delivery;
      await writeDelivery(db, runId, saved);
      if (saved.post && !isUnsettledPost(saved))
        await wakeRun(db, this.#context, runId, clock.now());
    });
    if (saved.post && !isUnsettledPost(saved)) signals.emit('wake', runId);
    return saved;
  }

  #writeAsLeader(work: (db: Db) => Promise<void>): Promise<void> {
    const { connection, clock } = this.#context;
    const leader = this.#leader;
    if (!leader) return connection.write(work);
    const keep = async (db: Db): Promise<void> => {
      if (!(await keepDelivery(db, leader, clock.now())))
        throw new LeaseLost('Another process delivers to Slack now.');
    };
    return whileStillHeld(
      { clock, forMs: leader.forMs },
      () => connection.write((db) => keep(db).then(() => work(db))),
      () => connection.write(keep),
    );
  }
}

export function postKey(callKey: string): string {
  return `post/${callKey}`;
}

/** Undefined while the outcome is unknown. */
export function wasPosted(delivery: Delivery | undefined): boolean | undefined {
  if (delivery?.status === 'sent') return true;
  return delivery?.status === 'failed' && delivery.error?.code !== 'timeout' ? false : undefined;
}

/**
 * Stops a run's posts, and gives its deliveries as they then stand. It competes with the write that
 * marks a post as `sending`, so a post is either withdrawn or known to have been attempted.
 */
export async function recallPosts(db: Db, runId: RunId): Promise<Delivery[]> {
  const deliveries = await readDeliveries(db, runId);
  for (const [index, post] of deliveries.entries()) {
    if (!isUnsettledPost(post)) continue;
    const recalled = post.status === 'queued' ? withdrawn(post) : { ...post, recalled: true };
    await writeDelivery(db, runId, recalled);
    deliveries[index] = recalled;
  }
  return deliveries;
}

function isUnsettledPost({ post, status }: Delivery): boolean {
  return !!post && (status === 'queued' || status === 'sending');
}

function withdrawn({ key, post }: Delivery): Delivery {
  return { key, post, status: 'failed', recalled: true, error: WITHDRAWN };
}

/** The thread that a message is in or starts, as `messages.thread` holds it. */
export function threadOf({ channel, thread, id, status }: Delivery): string | null {
  const root = thread ?? id;
  return channel && (root || status === 'sending') ? threadKey(channel, root) : null;
}

function threadKey(channel: string, root = ''): string {
  return `${channel}/${root}`;
}

async function readDeliveries(db: Db, runId: RunId): Promise<Delivery[]> {
  const rows = await db.selectFrom('messages').select('data').where('run_id', '=', runId).execute();
  return rows.map(({ data }) => JSON.parse(data) as Delivery);
}

export async function readDelivery(
  db: Db,
  runId: RunId,
  key: string,
): Promise<Delivery | undefined> {
  const row = await db
    .selectFrom('messages')
    .select('data')
    .where('run_id', '=', runId)
    .where('key', '=', key)
    .executeTakeFirst();
  return row && (JSON.parse(row.data) as Delivery);
}

async function writeDelivery(db: Db, runId: RunId, delivery: Delivery): Promise<void> {
  const row = { data: JSON.stringify(delivery), thread: threadOf(delivery) };
  await db
    .insertInto('messages')
    .values({ run_id: runId, key: delivery.key, ...row })
    .onConflict((conflict) => conflict.columns(['run_id', 'key']).doUpdateSet(row))
    .execute();
}
