import type { RunId } from '../../core/run.js';
import { wakeRun, type StoreContext } from '../context.js';
import type { Db } from '../db/schema.js';
import { givesWayAt, giveWay, loadRun } from './unconfirmed.js';

/** How a run stands among those that share its concurrency key. */
export interface Turn {
  isBehind: boolean;
  /** When the run ahead will have to give way. */
  until?: number;
  /** The run that gave way just now. */
  replaced?: RunId;
}

/** The unfinished runs with a concurrency key, oldest first. The first holds the key. */
export async function lineFor(db: Db, key: string, most?: number): Promise<RunId[]> {
  const query = db
    .selectFrom('runs')
    .select('id')
    .where('concurrency_key', '=', key)
    .where('ended_at', 'is', null)
    .orderBy('number');
  const rows = await (most ? query.limit(most) : query).execute();
  return rows.map(({ id }) => id);
}

/** Takes the key from a holder that only waits for its requester, once that is due. */
export async function askForTurn(
  db: Db,
  context: StoreContext,
  key: string,
  id: RunId,
  postingTools: string[],
): Promise<Turn> {
  const [first] = await lineFor(db, key, 1);
  if (first === id || first === undefined) return { isBehind: first !== id };
  const [holder, waiting] = [await loadRun(db, first), await loadRun(db, id)];
  const newcomer = { id, requested: waiting.requested, postingTools };
  const until = waiting.cancelledBy ? undefined : givesWayAt(holder, newcomer);
  const now = context.clock.now();
  if (until === undefined || until > now) return { isBehind: true, until };

  await giveWay(db, context, holder, newcomer);
  const [next] = await lineFor(db, key, 1);
  if (next && next !== id) await wakeRun(db, context, next, now);
  return { isBehind: next !== id, replaced: first };
}

/** Has the other runs with the key ask for their turn again. */
export async function wakeThoseBehind(
  db: Db,
  context: StoreContext,
  key: string,
  id: RunId,
): Promise<void> {
  for (const other of await lineFor(db, key))
    if (other !== id) await wakeRun(db, context, other, context.clock.now());
}
