import { deadline } from '../core/deadline.js';
import type { Clock, Log } from '../core/ports.js';
import type { QueuePosition } from '../core/priority.js';
import type { RunId } from '../core/run.js';
import { cancellation } from '../gateway/budget.js';
import type { Holder } from '../store/db/fence.js';
import type { Store } from '../store/index.js';
import type { Lease } from '../store/journal/lease.js';
import type { ClaimedRun } from '../store/journal/leases.js';
import { LeaseLost } from '../store/log/writer.js';
import type { Controls, Runner } from './runner.js';
import { Slots, type Capacity } from './slots.js';

/** How long a dead worker's runs stay untouched. */
export const LEASE_MS = 6000;
const HEARTBEAT_MS = 1000;
const POLL_MS = 250;

export interface WorkerParts {
  store: Store;
  runner: () => Runner;
  holder: Holder;
  capacity: () => Capacity;
  clock: Clock;
  log: Log;
}

interface Held extends QueuePosition {
  controls: Controls;
  done: Promise<void>;
  /** Heartbeats since the last that was answered. Counted, not timed: a stall alone loses no run. */
  unanswered: number;
}

/** Claims runs that are due, a bounded number at a time, and keeps their leases alive. */
export class Worker {
  readonly #parts: WorkerParts;
  readonly #active = new Map<Lease, Held>();
  readonly #slots = new Slots();
  readonly #toHandBack = new WeakSet<Lease>();
  #timers: NodeJS.Timeout[] = [];
  #serving = false;
  #stopping = false;
  #claiming: Promise<void> | undefined;
  #claimAgain = false;
  /** The last claim may have left due runs behind, for want of slots. */
  #hasBacklog = false;

  constructor(parts: WorkerParts) {
    this.#parts = parts;
    this.#timers.push(setInterval(() => void this.#heartbeat(), HEARTBEAT_MS).unref());
    parts.store.signals.on('wake', () => this.#fill());
    parts.store.signals.on('cancel', (id) => this.#cancel(id));
  }

  /** Takes every run that is due, from now until `stop`. */
  serve(): void {
    this.#serving = true;
    this.#timers.push(setInterval(() => this.#fill(), POLL_MS));
    this.#fill();
  }

  /** Works on this one run until it has ended or waits. If another process has it, waits for that one. */
  async settle(runId: RunId): Promise<void> {
    const { store, holder } = this.#parts;
    while (!this.#stopping && !(await store.leases.isAtRest(runId))) {
      const claimed = await store.leases.claimOne(holder, runId, this.#held());
      await (claimed
        ? this.#take(claimed)
        : new Promise((resolve) => setTimeout(resolve, POLL_MS / 5)));
    }
  }

  /** Settles the run, and stays with it while its calls wait for passing trouble or a policy. */
  async follow(runId: RunId): Promise<void> {
    await this.settle(runId);
    // Polled, since a cancel or another process may end the wait early.
    while (!this.#stopping && (await this.#isDelayed(runId))) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      await this.settle(runId);
    }
  }

  /** Releases each active run after its current step, so that the next runner takes it up. */
  async handBack(): Promise<void> {
    for (const lease of this.#active.keys()) this.#toHandBack.add(lease);
    await Promise.all([...this.#active.values()].map(({ done }) => done));
  }

  /** Releases each run after its current step. A step that outlasts the grace is abandoned, as in a crash. */
  async stop(graceMs: number): Promise<void> {
    this.#stopping = true;
    await this.#claiming;
    const grace = deadline(this.#parts.clock, graceMs, () => new LeaseLost());
    const abandonAll = (): void =>
      this.#active.forEach(({ controls }) => controls.abandon.abort(new LeaseLost()));
    if (graceMs === 0) abandonAll();
    grace.signal.addEventListener('abort', abandonAll);
    await this.handBack();
    grace.clear();
    this.#timers.forEach(clearInterval);
  }

  async #isDelayed(runId: RunId): Promise<boolean> {
    const { ended, status, delays } = await this.#parts.store.runs.load(runId);
    return !ended && (status === 'running' || delays.pending().length > 0);
  }

  #fill(): void {
    if (!this.#serving || this.#stopping) return;
    this.#claimAgain = true;
    this.#claiming ??= this.#claim().finally(() => {
      this.#claiming = undefined;
      if (this.#claimAgain) this.#fill();
    });
  }

  async #claim(): Promise<void> {
    const { store, holder, capacity, log } = this.#parts;
    this.#claimAgain = false;
    try {
      const { runs, isAll } = await this.#slots.fill(
        capacity(),
        [...this.#active.values()],
        (opening) => store.leases.claim(holder, opening, this.#held()),
      );
      this.#hasBacklog = !isAll;
      for (const run of runs) void this.#take(run);
      // A group that has now had its allowance may have been hiding others behind it.
      if (runs.length > 0 && !isAll) this.#claimAgain = true;
    } catch (err) {
      log.error({ err }, 'Could not claim runs');
    }
  }

  #take({ lease, ...position }: ClaimedRun): Promise<void> {
    const { runner, log } = this.#parts;
    const controls = {
      cancel: new AbortController(),
      abandon: new AbortController(),
      shouldHandBack: () => this.#stopping || this.#toHandBack.has(lease),
    };
    const done = runner()
      .run(lease, controls)
      .catch((err: unknown) => {
        // Steps running beside the one that threw must not carry on without a lease.
        controls.abandon.abort(new LeaseLost());
        if (!(err instanceof LeaseLost))
          log.error({ err, run: lease.runId }, 'A run was interrupted, and will be taken up again');
      })
      .finally(() => {
        this.#active.delete(lease);
        if (this.#hasBacklog || this.#claiming) this.#fill();
      });
    this.#active.set(lease, { ...position, controls, done, unanswered: 0 });
    return done;
  }

  async #heartbeat(): Promise<void> {
    const { store, holder, log } = this.#parts;
    const held = [...this.#active];
    if (held.length === 0) return;
    // Cut off from the store for a whole lease, it must stop its calls: another may have the run.
    for (const [, work] of held)
      if (++work.unanswered * HEARTBEAT_MS >= LEASE_MS)
        work.controls.abandon.abort(new LeaseLost());
    try {
      const renewed = await store.leases.renew(
        holder,
        held.map(([lease]) => lease),
      );
      for (const [lease, work] of held) {
        const { controls } = work;
        work.unanswered = 0;
        const run = renewed.find(({ id, epoch }) => id === lease.runId && epoch === lease.epoch);
        if (!run) controls.abandon.abort(new LeaseLost());
        else if (run.cancelled) controls.cancel.abort(cancellation());
      }
    } catch (err) {
      log.error({ err }, 'Could not renew leases');
    }
  }

  #held(): RunId[] {
    return [...this.#active.keys()].map(({ runId }) => runId);
  }

  #cancel(id: RunId): void {
    for (const [{ runId }, { controls }] of this.#active)
      if (runId === id) controls.cancel.abort(cancellation());
  }
}
