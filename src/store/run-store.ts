import { SkillrailError } from '../core/errors.js';
import { SYSTEM_STREAM, type RunEvent, type RunRequested } from '../core/events.js';
import type { Actor } from '../core/people.js';
import type { RunId, RunStatus } from '../core/run.js';
import { insertBlobs, type Blob } from './blobs.js';
import { EMPTY_HEAD } from './chain.js';
import { wakeRun, type StoreContext } from './context.js';
import { toEvent } from './log.js';
import { cancelOpenRequests } from './request-store.js';
import { RunState } from './run-state.js';

export interface NewRun {
  id: RunId;
  dedupeKey: string;
  requested: RunRequested;
  inputs: Blob;
  skill: Blob;
  /** Keeps other processes off it, for as long as a lease lasts. */
  reserve?: { owner: string; forMs: number };
  maxQueued: number;
}

export interface RunQuery {
  skill?: string;
  requester?: string;
  statuses?: RunStatus[];
  limit: number;
}

/** Runs as people see them: made, read and cancelled. Workers use `Leases`. */
export class RunStore {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  /** The new run's id, the first one's for a repeated request, or undefined when the queue is full. */
  async create(run: NewRun): Promise<RunId | undefined> {
    const { connection, log, clock, signals } = this.#context;
    const { requested, reserve } = run;
    const id = await connection.write(async (db) => {
      const first = await db
        .selectFrom('runs')
        .select('id')
        .where('dedupe_key', '=', run.dedupeKey)
        .executeTakeFirst();
      if (first) return first.id;
      const { queued } = await db
        .selectFrom('runs')
        .select(({ fn }) => fn.countAll<number>().as('queued'))
        .where('status', '=', 'queued')
        .executeTakeFirstOrThrow();
      if (queued >= run.maxQueued) return undefined;

      const at = clock.now();
      await db
        .insertInto('runs')
        .values({
          id: run.id,
          dedupe_key: run.dedupeKey,
          skill: requested.skill.name,
          requester: requested.requester.id,
          concurrency_key: requested.concurrencyKey ?? null,
          status: 'queued',
          requested_at: at,
          head_seq: EMPTY_HEAD.seq,
          head_hash: EMPTY_HEAD.hash,
          wake_at: at,
          epoch: 0,
          lease_owner: reserve?.owner ?? null,
          lease_until: reserve ? at + reserve.forMs : null,
          cancelled: 0,
          in_slack: requested.conversation ? 1 : 0,
          stale: 0,
        })
        .execute();
      // One copy of a skill serves all its runs.
      await insertBlobs(db, SYSTEM_STREAM, [run.skill]);
      await log.appendToRun(db, run.id, { events: [{ ...requested, at }], blobs: [run.inputs] });
      return run.id;
    });
    if (id === run.id) {
      signals.emit('wake', id);
      signals.emit('change', id);
    }
    return id;
  }

  async load(id: RunId): Promise<RunState> {
    const rows = await this.#context.connection.db
      .selectFrom('events')
      .select(['at', 'type', 'data'])
      .where('stream', '=', id)
      .orderBy('seq')
      .execute();
    if (rows.length === 0 || id === SYSTEM_STREAM) {
      throw new SkillrailError('not_found', `There is no run "${id}".`, {
        fix: '"skillrail runs list" shows the recent ones.',
      });
    }
    return new RunState(id, rows.map(toEvent<RunEvent>));
  }

  /** Newest first. */
  async list({ skill, requester, statuses, limit }: RunQuery): Promise<RunId[]> {
    let query = this.#context.connection.db.selectFrom('runs').select('id');
    if (skill) query = query.where('skill', '=', skill);
    if (requester) query = query.where('requester', '=', requester);
    if (statuses) query = query.where('status', 'in', statuses);
    const rows = await query.orderBy('number', 'desc').limit(limit).execute();
    return rows.map(({ id }) => id);
  }

  async countCallsSince(caller: string, since: number): Promise<number> {
    const { calls } = await this.#context.connection.db
      .selectFrom('events')
      .select(({ fn }) => fn.countAll<number>().as('calls'))
      .where('caller', '=', caller)
      .where('at', '>', since)
      .executeTakeFirstOrThrow();
    return calls;
  }

  /** False when the run has already ended. */
  async requestCancel(id: RunId, actor: Actor): Promise<boolean> {
    const { connection, log, clock, signals } = this.#context;
    const live = await connection.write(async (db) => {
      const run = await db
        .selectFrom('runs')
        .select(['ended_at', 'cancelled'])
        .where('id', '=', id)
        .executeTakeFirstOrThrow();
      if (run.ended_at !== null) return false;
      const at = clock.now();
      const closings = await cancelOpenRequests(db, id, at);
      const asked = { type: 'run.cancel_requested', by: actor.id, via: actor.via, at } as const;
      await log.appendToRun(db, id, { events: [asked, ...closings] });
      await db.updateTable('runs').set({ cancelled: 1 }).where('id', '=', id).execute();
      await wakeRun(db, id, at);
      return true;
    });
    for (const signal of ['cancel', 'wake', 'change'] as const) signals.emit(signal, id);
    return live;
  }
}
