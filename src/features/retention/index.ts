import { HOUR_MS } from '../../core/duration.js';
import type { Feature } from '../feature.js';
import { addPrune } from './commands.js';
import { createRetention, type Retention } from './retention.js';

/** Drops the content of old runs, and keeps their audit trail. */
export const retention: Feature<Retention> = {
  create: createRetention,
  loop: {
    everyMs: HOUR_MS,
    async run(api, signal) {
      await api.prune(signal);
    },
  },
  commands: addPrune,
};
