import type { RunId } from '../../core/run.js';
import type { Db } from '../db/schema.js';
import { statement } from '../db/statement.js';

const raiseRevision = statement((db, { id }: { id: RunId }) =>
  db
    .updateTable('runs')
    .set((run) => ({ revision: run('revision', '+', run.lit(1)), stale: run.ref('in_slack') }))
    .where('id', '=', id),
);

/** Has Slack show a change to a run that is not in the run's own log. */
export async function redraw(db: Db, id: RunId): Promise<void> {
  await raiseRevision(db, { id });
}
