import type { CallStarted, Logged, RunEvent } from '../core/events.js';
import type { Micros } from '../core/money.js';
import type { Request, RequestStatus } from '../core/request.js';
import type { RunId } from '../core/run.js';
import type { Job } from './backend.js';
import { callsLastMinute } from './call-count.js';
import { signalCancel } from './cancel.js';
import { announceWake, wakeRun, type StoreContext, type Work } from './context.js';
import { addSpend, spentOn } from './daily-spend.js';
import { whileStillHeld } from './fence.js';
import { indexable } from './keys.js';
import { askForTurn, lineFor, wakeThoseBehind, type Turn } from './line.js';
import { LeaseLost, type Entry } from './log.js';
import { postKey, recallPosts, wasPosted } from './outbox.js';
import { isRunPaused } from './pause-store.js';
import { cancelOpenRequests, closeRequest, insertRequest } from './request-store.js';
import type { Db } from './schema.js';
import { onlyRow, statement } from './statement.js';

const extendLease = statement(
  (db, { id, epoch, until }: { id: RunId; epoch: number; until: number }) =>
    db
      .updateTable('runs')
      .set({ lease_until: until })
      .where('id', '=', id)
      .where('epoch', '=', epoch),
);
const dropLease = statement((db, { id }: { id: RunId }) =>
  db
    .updateTable('runs')
    .set({ lease_owner: null, lease_until: null })
    .where('id', '=', id)
    .returning('wake_at'),
);
const readCancelled = statement((db, { id }: { id: RunId }) =>
  db.selectFrom('runs').select('cancelled').where('id', '=', id),
);
const endRun = statement((db, { id, at }: { id: RunId; at: number }) =>
  db
    .updateTable('runs')
    .set({ ended_at: at, wake_at: null, lease_owner: null, lease_until: null })
    .where('id', '=', id)
    .returning('concurrency_key'),
);

/** How many calls in the last minute the policies took this one to make. */
export interface JudgedRate {
  caller: string;
  calls: number;
}

/** A feature's say on a call: more fields for its event, or why its step is to be skipped. */
export type StartVerdict = { fields: Partial<CallStarted> } | { skip: string };

/** What a worker wants to record. The store answers with the events that it added itself. */
export type Change =
  | { kind: 'append'; refund?: { day: string; micros: Micros } }
  | {
      kind: 'start_call';
      call: CallStarted;
      dailyBudget: Micros;
      despiteCancel: boolean;
      despitePause: boolean;
      rate?: JudgedRate;
      work: Work<StartVerdict>[];
    }
  | { kind: 'open_request'; request: Omit<Request, 'id'>; despiteCancel: boolean }
  | { kind: 'close_request'; id: string; status: RequestStatus }
  /** `keys` are the calls that may have queued one. */
  | { kind: 'recall_posts'; keys: string[] }
  | { kind: 'conclude'; event: Extract<RunEvent, { type: 'run.concluded' }> }
  | { kind: 'park'; event: Extract<RunEvent, { type: 'run.parked' }> }
  | {
      kind: 'end';
      event: Extract<RunEvent, { type: 'run.ended' }>;
      work?: Work[];
    };

export interface Committed {
  added: Logged<RunEvent>[];
  refusal?: 'cancelled' | 'paused' | 'daily_budget' | 'rate_has_risen';
  skip?: string;
}

export interface Claim {
  runId: RunId;
  epoch: number;
  /** How long it lasts without being renewed. */
  forMs: number;
  job?: Job;
}

/** One worker's hold on one run. Every write checks the epoch, and throws `LeaseLost` if it has moved. */
export class Lease {
  readonly runId: RunId;
  readonly epoch: number;
  readonly jobs: Job[];
  readonly #forMs: number;
  readonly #context: StoreContext;

  constructor(context: StoreContext, { runId, epoch, forMs, job }: Claim) {
    this.#context = context;
    this.runId = runId;
    this.epoch = epoch;
    this.jobs = job ? [job] : [];
    this.#forMs = forMs;
  }

  /** For the child process that is to work under it. */
  get claim(): Claim {
    return { runId: this.runId, epoch: this.epoch, forMs: this.#forMs };
  }

  /** Appends the entry and makes the change, in one transaction. */
  async commit(entry: Entry, change: Change): Promise<Committed> {
    const { connection, clock, signals } = this.#context;
    const record = (db: Db): Promise<Committed> => this.#record(db, entry, change);
    const committed = await (change.kind === 'start_call' && change.call.effect === 'write'
      ? whileStillHeld(
          { clock, forMs: this.#forMs },
          () => connection.write((db) => this.#extend(db).then(() => record(db))),
          () => connection.write((db) => this.#extend(db)),
        )
      : connection.write(record));
    if (change.kind === 'park' || change.kind === 'end')
      await connection.backend.dispatch.finish(this.jobs);
    signals.emit('change', this.runId);
    if ('work' in change) for (const work of change.work ?? []) work.committed?.(this.#context);
    return committed;
  }

  /** Whether an older run holds the concurrency key. That run's end wakes this one. */
  async askForTurn(key: string, postingTools: string[]): Promise<Turn> {
    const { connection } = this.#context;
    const [first] = await lineFor(connection.db, indexable(key), 1);
    if (first === this.runId) return { isBehind: false };
    const turn = await connection.write(async (db) => {
      await this.#extend(db);
      return askForTurn(db, this.#context, indexable(key), this.runId, postingTools);
    });
    if (turn.replaced) signalCancel(this.#context, turn.replaced);
    return turn;
  }

  async #record(db: Db, entry: Entry, change: Change): Promise<Committed> {
    const { log, clock } = this.#context;
    const at = clock.now();
    const result = await this.#make(db, change, at);
    const events = [...entry.events, ...result.added];
    const head = await log.appendToRun(db, this.runId, { ...entry, events }, this.epoch);
    if (change.kind === 'end') {
      await log.appendToSystem(db, {
        events: [{ type: 'run.sealed', run: this.runId, events: head.seq, head: head.hash, at }],
      });
      await this.#close(db, at);
      for (const work of change.work ?? []) await work.apply(db, this.#context);
    }
    return result;
  }

  async #extend(db: Db): Promise<void> {
    const until = this.#context.clock.now() + this.#forMs;
    const { numAffectedRows } = await extendLease(db, { id: this.runId, epoch: this.epoch, until });
    if (!numAffectedRows) throw new LeaseLost();
  }

  async #make(db: Db, change: Change, at: number): Promise<Committed> {
    if ('despiteCancel' in change && !change.despiteCancel && (await this.#isCancelled(db))) {
      return { added: [], refusal: 'cancelled' };
    }
    switch (change.kind) {
      case 'append':
        if (change.refund) await addSpend(db, change.refund.day, -change.refund.micros);
        return { added: [] };
      case 'start_call': {
        if (!change.despitePause && (await isRunPaused(db, this.runId)))
          return { added: [], refusal: 'paused' };
        const { rate, call } = change;
        if (
          rate &&
          (await callsLastMinute(db, rate.caller, at)) + Number(call.counted) > rate.calls
        )
          return { added: [], refusal: 'rate_has_risen' };
        const { day, reserved } = call;
        if (day) {
          if ((await spentOn(db, day)) + reserved > change.dailyBudget)
            return { added: [], refusal: 'daily_budget' };
          await addSpend(db, day, reserved);
        }
        const started = { ...call, at };
        for (const work of change.work) {
          const verdict = await work.apply(db, this.#context);
          if ('skip' in verdict) return { added: [], skip: verdict.skip };
          Object.assign(started, verdict.fields);
        }
        return { added: [started] };
      }
      case 'open_request':
        return {
          added: [
            {
              type: 'request.opened',
              request: await insertRequest(db, this.runId, change.request),
              at,
            },
          ],
        };
      case 'close_request':
        return { added: await closeRequest(db, change.id, change.status, at) };
      case 'park':
        await this.#letGo(db);
        if (change.event.until !== undefined)
          await wakeRun(db, this.#context, this.runId, change.event.until);
        if (change.event.status === 'waiting_approval')
          await wakeThoseBehind(db, this.#context, this.runId);
        // The pause was lifted while a worker had the run, so the resume did not wake it.
        if (change.event.paused && !(await isRunPaused(db, this.runId)))
          await wakeRun(db, this.#context, this.runId, at);
        return { added: [{ ...change.event, at }] };
      case 'recall_posts': {
        const deliveries = await recallPosts(db, this.runId);
        const added = change.keys.flatMap((key) => {
          const sent = wasPosted(deliveries.find((delivery) => delivery.key === postKey(key)));
          return sent === undefined ? [] : [{ type: 'post.settled', key, sent, at } as const];
        });
        return { added };
      }
      case 'conclude':
      case 'end':
        return {
          added: [...(await cancelOpenRequests(db, this.runId, at)), { ...change.event, at }],
        };
    }
  }

  async #letGo(db: Db): Promise<void> {
    const { wake_at: wakeAt } = onlyRow(await dropLease(db, { id: this.runId }));
    // It was woken while this worker had it, when no other could take up the job.
    if (wakeAt !== null) await announceWake(db, this.#context, this.runId, wakeAt);
  }

  async #isCancelled(db: Db): Promise<boolean> {
    return onlyRow(await readCancelled(db, { id: this.runId })).cancelled === 1;
  }

  async #close(db: Db, at: number): Promise<void> {
    const { concurrency_key: key } = onlyRow(await endRun(db, { id: this.runId, at }));
    const [next] = key === null ? [] : await lineFor(db, key, 1);
    if (next) await wakeRun(db, this.#context, next, at);
  }
}
