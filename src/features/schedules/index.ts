import type { Catalog } from '../../catalog/index.js';
import { explain, toRunError } from '../../core/errors.js';
import type { ServiceParts } from '../../service/parts.js';
import type { Feature } from '../feature.js';
import { schedulesOf, type Schedule } from './schedule.js';

export interface Schedules {
  /** Starts the runs that are due. A schedule that fails holds up no other. */
  startDue(): Promise<void>;
}

/** Starts skills on their `schedule` triggers. */
export const schedules: Feature<Schedules> = {
  create: createSchedules,
  loop: { everyMs: 1000, run: (api) => api.startDue() },
};

function createSchedules(parts: ServiceParts): Schedules {
  const byCatalog = new WeakMap<Catalog, Schedule[]>();
  const postpone = (error: unknown): void =>
    parts.log.warn({ error: explain(toRunError(error)) }, 'A schedule has to wait');
  return {
    async startDue() {
      const catalog = parts.catalog();
      const current = byCatalog.get(catalog) ?? schedulesOf(parts);
      byCatalog.set(catalog, current);
      for (const schedule of current) await schedule.tick().catch(postpone);
    },
  };
}
