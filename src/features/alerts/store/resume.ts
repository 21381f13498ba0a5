import type { Pause } from '../../../core/pause.js';
import type { RunId } from '../../../core/run.js';
import type { Db } from '../../../store/db/schema.js';

// Changes to alerts in the transaction that lifts a pause.

/** Ends the cooldowns that began in the pause, so that a refused alert's next repeat starts a run. */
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

/** Counts a resumed run against its skill's alert rate, at the time that it wakes. */
export async function takeTurn(db: Db, runId: RunId, at: number): Promise<void> {
  await db.updateTable('alerts').set({ starts_at: at }).where('run_id', '=', runId).execute();
}
