import type { Clock } from '../core/ports.js';
import type { RunStore } from '../store/runs/run-store.js';

/** How long a count from the store is reused. The commit that starts a call checks it again. */
const REUSE_MS = 100;

/** Tracks one call in its caller's rate, from policy evaluation until it starts or is dropped. */
export interface RateTicket {
  /** The caller's calls in the last minute, including those still being evaluated. */
  lastMinute(): Promise<number>;
  release(outcome: 'started' | 'not_started' | 'rate_has_risen'): void;
}

interface Count {
  stored: Promise<number>;
  readAt: number;
  /** The calls that this process has started since `readAt`. */
  started: number;
}

/** Counts each caller's recent calls, including those that are not yet in the log. */
export class CallRate {
  /** By caller, the counted calls that are still being evaluated. */
  readonly #pending = new Map<string, number>();
  /** Oldest first. */
  readonly #counts = new Map<string, Count>();

  constructor(
    private readonly runs: RunStore,
    private readonly clock: Clock,
  ) {}

  take(caller: string, counted: boolean): RateTicket {
    const weight = counted ? 1 : 0;
    const pending = this.#addPending(caller, weight);
    const known = this.#fresh(caller);
    const unstored = pending + (known?.started ?? 0);
    return {
      lastMinute: async () => {
        const count = known ?? this.#fresh(caller) ?? this.#read(caller);
        return unstored + (await count.stored);
      },
      release: (outcome) => {
        this.#addPending(caller, -weight);
        const count = this.#counts.get(caller);
        if (count && outcome === 'started') count.started += weight;
        if (outcome === 'rate_has_risen') this.#counts.delete(caller);
      },
    };
  }

  #fresh(caller: string): Count | undefined {
    const now = this.clock.now();
    for (const [name, { readAt }] of this.#counts) {
      if (Math.abs(now - readAt) < REUSE_MS) break;
      this.#counts.delete(name);
    }
    return this.#counts.get(caller);
  }

  #read(caller: string): Count {
    const stored = this.runs.callsLastMinute(caller);
    const count = { stored, readAt: this.clock.now(), started: 0 };
    this.#counts.set(caller, count);
    stored.catch(() => this.#counts.delete(caller));
    return count;
  }

  #addPending(caller: string, calls: number): number {
    const pending = (this.#pending.get(caller) ?? 0) + calls;
    if (pending === 0) this.#pending.delete(caller);
    else this.#pending.set(caller, pending);
    return pending;
  }
}
