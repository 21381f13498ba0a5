import { SkillrailError } from '../../core/errors.js';
import { SYSTEM_STREAM, type Logged, type RunEvent } from '../../core/events.js';
import type { Actor } from '../../core/people.js';
import { liveStatuses, type RunId, type RunStatus } from '../../core/run.js';
import type { BatchWrite } from '../connection.js';
import type { StoreContext } from '../context.js';
import { onlyRow, statement } from '../db/statement.js';
import { eventsAfter } from '../log/event-rows.js';
import { RunState } from '../run-state/index.js';
import { callsLastMinute } from './call-count.js';
import { cancelRun, signalCancel } from './cancel.js';
import { insertRun, insertRuns, locksOf, runIdByKey, type NewRun } from './new-run.js';

const readViewFacts = statement((db, { id }: { id: RunId }) =>
  db.selectFrom('runs').select(['revision', 'dropped_at as droppedAt']).where('id', '=', id),
);

export interface RunQuery {
  skill?: string;
  skills?: string[];
  requester?: string;
  statuses?: RunStatus[];
  limit: number;
}

/** Creates, reads and cancels runs. Workers use `Leases`. */
export class RunStore {
  readonly #context: StoreContext;
  readonly #insertRuns: BatchWrite<NewRun, RunId | SkillrailError>;

  constructor(context: StoreContext) {
    this.#context = context;
    this.#insertRuns = {
      // Under the system chain's lock, processes cannot each give away the queue's last place.
      apply: async (db, runs) =>
        (await Promise.all([context.log.lockSystem(db), insertRuns(db, context, runs)]))[1],
    };
  }

  /** The new run's id, or the first one's for a repeated request. Throws when paused, or when the queue is full. */
  async create(run: NewRun): Promise<RunId> {
    const { connection, signals } = this.#context;
    const id = await (run.replaces
      ? connection.write((db) => insertRun(db, this.#context, run))
      : connection.writeInBatch('create', this.#insertRuns, run, locksOf(run)));
    if (id instanceof SkillrailError) throw id;
    for (const signal of ['wake', 'change'] as const) signals.emit(signal, id);
    return id;
  }

  idByKey(dedupeKey: string): Promise<RunId | undefined> {
    return runIdByKey(this.#context.connection.db, dedupeKey);
  }

  events(id: RunId): Promise<Logged<RunEvent>[]> {
    return eventsAfter(this.#context.connection.db, id, 0);
  }

  async load(id: RunId): Promise<RunState> {
    const events = await this.events(id);
    if (events.length === 0 || id === SYSTEM_STREAM) {
      throw new SkillrailError('not_found', `There is no run "${id}".`, {
        fix: '"skillrail runs list" shows the recent ones.',
      });
    }
    return new RunState(id, events);
  }

  /** `revision` counts the changes to the run's view that are not in its own log. */
  async viewFacts(id: RunId): Promise<{ revision: number; droppedAt: number | undefined }> {
    const { revision, droppedAt } = onlyRow(
      await readViewFacts(this.#context.connection.db, { id }),
    );
    return { revision, droppedAt: droppedAt ?? undefined };
  }

  /** Newest first. */
  async list({ skill, skills, requester, statuses, limit }: RunQuery): Promise<RunId[]> {
    let query = this.#context.connection.db.selectFrom('runs').select('id');
    if (skill) query = query.where('skill', '=', skill);
    if (skills) query = query.where('skill', 'in', skills);
    if (requester) query = query.where('requester', '=', requester);
    if (statuses) query = query.where('status', 'in', statuses);
    const rows = await query.orderBy('number', 'desc').limit(limit).execute();
    return rows.map(({ id }) => id);
  }

  /** The runs that owe a clean-up, oldest first. The query narrows the search, and the log decides. */
  async owing(): Promise<RunState[]> {
    const { db } = this.#context.connection;
    // Only a request for attention has no expiry.
    const everAsked = db.selectFrom('requests').select('run_id').where('expires_at', 'is', null);
    const rows = await db
      .selectFrom('runs')
      .select('id')
      .where('status', 'in', liveStatuses)
      .where((run) => run('status', '=', 'needs_attention').or('id', 'in', everAsked))
      .orderBy('number')
      .execute();
    const runs = await Promise.all(rows.map(({ id }) => this.load(id)));
    return runs.filter(({ cleanups }) => cleanups.owed.length > 0);
  }

  callsLastMinute(caller: string): Promise<number> {
    const { connection, clock } = this.#context;
    return callsLastMinute(connection.db, caller, clock.now());
  }

  /** False when the run has already ended. */
  async requestCancel(id: RunId, actor: Actor): Promise<boolean> {
    const live = await this.#context.connection.write((db) =>
      cancelRun(db, this.#context, id, { by: actor.id, via: actor.via }),
    );
    signalCancel(this.#context, id);
    return live;
  }
}
