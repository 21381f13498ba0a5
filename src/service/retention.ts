import { DAY_MS } from '../core/duration.js';
import type { Dropped } from '../store/retention-store.js';
import type { ServiceParts } from './parts.js';

/** Its fields are the public JSON. */
export interface Pruning extends Dropped {
  ended_before: string;
}

/** Takes the content of runs that ended more than `limits.artifact_days` ago. */
export interface Retention {
  /** The bot calls this at start, and then hourly. It stops early once the signal aborts. */
  prune(signal?: AbortSignal): Promise<Pruning>;
  /** What `prune` would drop now. */
  preview(): Promise<Pruning>;
}

export function createRetention({ store, config, clock }: ServiceParts): Retention {
  const cutoff = (): number => Math.max(0, clock.now() - config.limits.artifact_days * DAY_MS);

  return {
    async preview() {
      const before = cutoff();
      return { ...(await store.retention.due(before)), ended_before: iso(before) };
    },

    async prune(signal) {
      const before = cutoff();
      const total = { runs: 0, bytes: 0, ended_before: iso(before) };
      for (;;) {
        if (signal?.aborted) break;
        const { runs, bytes } = await store.retention.dropSome(before);
        if (runs === 0) break;
        total.runs += runs;
        total.bytes += bytes;
      }
      await store.retention.dropSystemText(before);
      store.retention.flush();
      return total;
    },
  };
}

function iso(epochMs: number): string {
  return new Date(epochMs).toISOString();
}
