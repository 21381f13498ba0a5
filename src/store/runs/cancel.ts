import type { RunEvent } from '../../core/events.js';
import type { RunId } from '../../core/run.js';
import { wakeRun, type StoreContext } from '../context.js';
import type { Db } from '../db/schema.js';
import { recallPosts } from '../delivery/outbox.js';
import { lockRun } from '../log/run-row.js';
import { cancelOpenRequests } from './request-store.js';

type Cancellation = Omit<Extract<RunEvent, { type: 'run.cancel_requested' }>, 'type'>;

/** Closes a run's requests and bars its next call. False when the run has already ended. */
export async function cancelRun(
  db: Db,
  context: StoreContext,
  id: RunId,
  cancellation: Cancellation,
): Promise<boolean> {
  const run = await lockRun(db, id);
  if (run.ended_at !== null) return false;
  const at = context.clock.now();
  const concluded = await db
    .selectFrom('events')
    .select('seq')
    .where('stream', '=', id)
    .where('type', '=', 'run.concluded')
    .executeTakeFirst();
  // The posts of `finally` outlive a cancel.
  if (!concluded) await recallPosts(db, id);
  const closings = await cancelOpenRequests(db, id, at);
  const asked = { type: 'run.cancel_requested', ...cancellation, at } as const;
  await context.log.appendToRun(db, run, { events: [asked, ...closings] });
  await db.updateTable('runs').set({ cancelled: 1 }).where('id', '=', id).execute();
  await wakeRun(db, context, id, at);
  return true;
}

/** Tells this process of a cancel, once that is committed. */
export function signalCancel({ signals }: StoreContext, id: RunId): void {
  for (const signal of ['cancel', 'wake', 'change'] as const) signals.emit(signal, id);
}
