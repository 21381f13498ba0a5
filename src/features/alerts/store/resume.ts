import type { Pause } from '../../../core/pause.js';
import type { RunId } from '../../../core/run.js';
import type { Db } from '../../../store/db/schema.js';

// What lifting a pause changes about alerts, in that same transaction.

/** An alert that was turned away has had no response, so its next repeat must start one. */
export async function endCooldowns(
  db: Db,
  skill: Pause['skill'],
  pausedAt: number,
  at: number,
): Promise<void> {
  await db
    .updateTable('alerts')
    .set({ joins_until: at })
    .where('joins_until', '>', at)
    .$if(skill !== null, (alerts) => alerts.where('skill', '=', skill))
    .where((alert) =>
      alert.exists(
        alert
          .selectFrom('runs')
          .select('id')
          .whereRef('runs.id', '=', 'alerts.run_id')
          .where('requested_at', '>=', pausedAt),
      ),
    )
    .execute();
}

/** Counts a resumed run against its skill's rate of alert runs, at the time that it goes on. */
export async function takeTurn(db: Db, runId: RunId, at: number): Promise<void> {
  await db.updateTable('alerts').set({ starts_at: at }).where('run_id', '=', runId).execute();
}
