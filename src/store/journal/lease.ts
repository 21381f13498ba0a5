import type { RunId } from '../../core/run.js';
import type { Job } from '../backend.js';
import type { StoreContext } from '../context.js';
import { whileStillHeld } from '../db/fence.js';
import { indexable } from '../db/keys.js';
import { concurrencyLock, runLock, SHARED } from '../db/locks.js';
import type { Db } from '../db/schema.js';
import { statement } from '../db/statement.js';
import type { Head } from '../log/chain.js';
import { lockRun, readRun, type RunRow } from '../log/run-row.js';
import { LeaseLost, type Entry } from '../log/writer.js';
import { signalCancel } from '../runs/cancel.js';
import { askForTurn, runsWithKey, type Turn } from '../runs/concurrency.js';
import { Appender } from './appender.js';
import { locksOf, makeChange, workOf, type Change, type Committed } from './change.js';

const extendLease = statement(
  (db, { id, epoch, until }: { id: RunId; epoch: number; until: number }) =>
    db
      .updateTable('runs')
      .set({ lease_until: until })
      .where('id', '=', id)
      .where('epoch', '=', epoch),
);

export interface Claim {
  runId: RunId;
  epoch: number;
  /** How long the lease lasts without being renewed. */
  forMs: number;
}

/** What the process that claimed a run has besides. */
export interface Taken {
  row: RunRow;
  jobs: Job[];
  /** Shared by a store's leases, so that their commits form batches. */
  appender: Appender;
}

/** One worker's hold on one run. Every write checks the epoch, and throws `LeaseLost` if it has moved. */
export class Lease {
  readonly runId: RunId;
  readonly epoch: number;
  readonly jobs: Job[];
  readonly #forMs: number;
  readonly #context: StoreContext;
  readonly #appender: Appender;
  /** The run's row as of this lease's last commit. A vote or a cancel may have moved its head since. */
  #row: RunRow | undefined;
  #extendedAt: number;

  constructor(context: StoreContext, { runId, epoch, forMs }: Claim, taken?: Taken) {
    this.#context = context;
    this.runId = runId;
    this.epoch = epoch;
    this.#forMs = forMs;
    this.jobs = taken?.jobs ?? [];
    this.#row = taken?.row;
    this.#extendedAt = context.clock.monotonic();
    this.#appender = taken?.appender ?? new Appender(context);
  }

  /** For the child process that is to work under this lease. */
  get claim(): Claim {
    return { runId: this.runId, epoch: this.epoch, forMs: this.#forMs };
  }

  /** Appends the entry and makes the change, atomically. */
  async commit(entry: Entry, change: Change): Promise<Committed> {
    const { connection, clock, signals } = this.#context;
    // A heartbeat skips a locked row, so a run that commits without pause extends its own lease.
    const isAging = clock.monotonic() - this.#extendedAt > this.#forMs / 3;
    const committed = await (change.kind === 'start_call' && change.call.effect === 'write'
      ? whileStillHeld(
          { clock, forMs: this.#forMs },
          () => this.#write(entry, change, true),
          () => connection.write((db) => this.#extend(db), [runLock(this.runId)]),
        )
      : this.#write(entry, change, isAging));
    if (change.kind === 'park' || change.kind === 'end')
      connection.backend.dispatch.finish(this.jobs);
    signals.emit('change', this.runId);
    // The run may be due again at once, or may have made way for the next with its key.
    if (change.kind === 'park' || (change.kind === 'end' && this.#row?.concurrency_key !== null))
      signals.emit('wake', this.runId);
    for (const work of workOf(change)) work.committed?.(this.#context);
    return committed;
  }

  /** Whether an older run holds the concurrency key. That run's end wakes this one. */
  async askForTurn(concurrencyKey: string, postingTools: string[]): Promise<Turn> {
    const { connection } = this.#context;
    const key = indexable(concurrencyKey);
    const [first] = await runsWithKey(connection.db, key, 1);
    if (first === this.runId) return { isBehind: false };
    const ask = async (db: Db): Promise<Turn> => {
      await this.#extend(db);
      return askForTurn(db, this.#context, key, this.runId, postingTools);
    };
    const turn = await connection.write(ask, [SHARED, concurrencyLock(key)]);
    if (turn.replaced) signalCancel(this.#context, turn.replaced);
    return turn;
  }

  async #write(entry: Entry, change: Change, extend: boolean): Promise<Committed> {
    const { connection, log, clock } = this.#context;
    const known = this.#row ?? { ...(await readRun(connection.db, this.runId)), epoch: this.epoch };
    const transact = async (db: Db): Promise<Committed & { head: Head }> => {
      const run = await lockRun(db, this.runId);
      if (run.epoch !== this.epoch || run.ended_at !== null) throw new LeaseLost();
      if (extend) await this.#extend(db);
      const made = await makeChange(db, this.#context, run, change);
      const events = [...entry.events, ...made.added];
      return { ...made, head: await log.appendToRun(db, run, { ...entry, events }) };
    };
    const leaseUntil = extend ? clock.now() + this.#forMs : null;
    const { head, ...committed } =
      (await this.#appender.tryAppend(known, entry, change, leaseUntil)) ??
      (await connection.write(transact, locksOf(change, known)));
    if (extend) this.#extendedAt = clock.monotonic();
    this.#row = { ...known, head_seq: head.seq, head_hash: head.hash };
    return committed;
  }

  async #extend(db: Db): Promise<void> {
    const until = this.#context.clock.now() + this.#forMs;
    const { numAffectedRows } = await extendLease(db, { id: this.runId, epoch: this.epoch, until });
    if (!numAffectedRows) throw new LeaseLost();
  }
}
