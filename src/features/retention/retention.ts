import { DAY_MS } from '../../core/duration.js';
import type { ServiceParts } from '../../service/parts.js';
import { Pruner, type Dropped } from './store.js';

/** The fields are public JSON. */
export interface Pruning extends Dropped {
  ended_before: string;
}

/** Drops the content of runs that ended more than `limits.artifact_days` ago. */
export interface Retention {
  /** Stops early once the signal aborts. */
  prune(signal?: AbortSignal): Promise<Pruning>;
  /** What `prune` would drop now. */
  preview(): Promise<Pruning>;
}

export function createRetention({ store, config, clock, log }: ServiceParts): Retention {
  const pruner = new Pruner(store.context);
  const cutoff = (): number => Math.max(0, clock.now() - config.limits.artifact_days * DAY_MS);

  return {
    async preview() {
      const before = cutoff();
      return { ...(await pruner.due(before)), ended_before: new Date(before).toISOString() };
    },

    async prune(signal) {
      const before = cutoff();
      const total = { runs: 0, bytes: 0, ended_before: new Date(before).toISOString() };
      while (!signal?.aborted) {
        const { runs, bytes } = await pruner.dropBatch(before);
        if (runs === 0) break;
        total.runs += runs;
        total.bytes += bytes;
      }
      await pruner.dropSystemText(before);
      pruner.wipeDeleted();
      log.debug(total, 'Pruned old content');
      return total;
    },
  };
}
