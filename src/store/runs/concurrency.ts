import type { RunId } from '../../core/run.js';
import { wakeRun, type StoreContext } from '../context.js';
import type { Db } from '../db/schema.js';
import { replaceableAt, replaceRun, loadRun } from './unconfirmed.js';

/** A run's position among those that share its concurrency key. */
export interface Turn {
  isBehind: boolean;
  /** When the run ahead can be replaced. */
  until?: number;
  /** The run that was just replaced. */
  replaced?: RunId;
}

/** The unfinished runs with a concurrency key, oldest first. The first holds the key. */
export async function runsWithKey(db: Db, key: string, most?: number): Promise<RunId[]> {
  const query = db
    .selectFrom('runs')
    .select('id')
    .where('concurrency_key', '=', key)
    .where('ended_at', 'is', null)
    .orderBy('number');
  const rows = await (most ? query.limit(most) : query).execute();
  return rows.map(({ id }) => id);
}

/** Takes the key from a holder that has waited too long for its requester's confirmation. */
export async function askForTurn(
  db: Db,
  context: StoreContext,
  key: string,
  id: RunId,
  postingTools: string[],
): Promise<Turn> {
  const [first] = await runsWithKey(db, key, 1);
  if (first === id || first === undefined) return { isBehind: first !== id };
  const [holder, waiting] = [await loadRun(db, first), await loadRun(db, id)];
  const newcomer = { id, requested: waiting.requested, postingTools };
  const until = waiting.cancelledBy ? undefined : replaceableAt(holder, newcomer);
  const now = context.clock.now();
  if (until === undefined || until > now) return { isBehind: true, until };

  await replaceRun(db, context, holder, newcomer);
  const [next] = await runsWithKey(db, key, 1);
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
  for (const other of await runsWithKey(db, key))
    if (other !== id) await wakeRun(db, context, other, context.clock.now());
}
