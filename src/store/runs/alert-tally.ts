import type { RunId } from '../../core/run.js';
import type { Db } from '../db/schema.js';

/** What has happened to a run's alert since the run started. */
export interface AlertTally {
  /** How often it has fired, the first time included. */
  count: number;
  lastAt: number;
  resolvedAt?: number;
  /** When the paging service's own card came back. */
  cardAt?: number;
  /** The run that first answered this outage, if this one followed it after the cooldown. */
  continues?: RunId;
  /** How often it has fired for the runs that continue this one. */
  laterCount: number;
  /** What became of the run's pages once the alert had resolved. */
  page?: 'resolved' | 'left_open';
}

/** Undefined for a run that no alert started. */
export async function readAlertTally(db: Db, runId: RunId): Promise<AlertTally | undefined> {
  const rows = await db
    .selectFrom('alerts')
    .select(['run_id', 'count', 'last_at', 'resolved_at', 'card_at', 'first_run'])
    .where((row) => row('run_id', '=', runId).or('first_run', '=', runId))
    .execute();
  const row = rows.find(({ run_id: id }) => id === runId);
  if (!row) return undefined;
  const pages =
    row.resolved_at === null
      ? []
      : await db
          .selectFrom('pages')
          .select('state')
          .where('run_id', '=', runId)
          .where('state', '!=', 'unsent')
          .execute();
  const isResolved = pages.length > 0 && pages.every(({ state }) => state === 'resolved');
  const isLeftOpen = pages.some(({ state }) => state === 'left_open');
  return {
    count: row.count,
    lastAt: row.last_at,
    resolvedAt: row.resolved_at ?? undefined,
    cardAt: row.card_at ?? undefined,
    continues: row.first_run ?? undefined,
    laterCount: rows.reduce((sum, { count }) => sum + count, 0) - row.count,
    page: isLeftOpen ? 'left_open' : isResolved ? 'resolved' : undefined,
  };
}
