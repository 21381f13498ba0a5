import { sql } from 'kysely';
import type { RunError } from '../../../core/errors.js';
import type { RunId } from '../../../core/run.js';
import type { StoreContext } from '../../../store/context.js';
import type { Db } from '../../../store/db/schema.js';
import { Outbox } from '../../../store/delivery/outbox.js';
import { giveUp } from '../../../store/journal/give-up.js';
import { Journal } from '../../../store/journal/journal.js';
import { Lease } from '../../../store/journal/lease.js';
import { Blobs } from '../../../store/log/blobs.js';
import { addSpend, spentOn } from '../../../store/runs/daily-spend.js';
import { RunStore } from '../../../store/runs/run-store.js';
import { lastRequestOf, type LaterHistory } from './replaced-state.js';

/** More requests than a team opens between two backups. */
const UNKNOWN_REQUESTS = 100_000;

const stoppedByRestore: RunError = {
  code: 'cancelled',
  message:
    'The state was restored from a backup in which this run was unfinished. It may have gone on since, so it was stopped here.',
  fix: 'Check whether its writes and its "finally" steps happened before you run it again.',
};

/** Cancels a run without its `finally` steps, which may have run. Returns true if it owes a clean-up. */
export async function abandon(
  context: StoreContext,
  { id, epoch }: { id: RunId; epoch: number },
  isOwed: (step: string) => boolean,
): Promise<boolean> {
  const { connection, clock } = context;
  const state = await new RunStore(context).load(id);
  const lease = new Lease(context, { runId: id, epoch, forMs: 0 });
  const journal = new Journal(state, lease, new Blobs(connection.db), clock);
  const ending = { status: 'cancelled', error: stoppedByRestore } as const;
  await giveUp(journal, ending, isOwed);
  const owes = state.cleanups.owed.length > 0;
  // The first worker to claim a run that owes a clean-up tells the admins.
  await journal.commit(
    owes
      ? {
          kind: 'park',
          event: { type: 'run.parked', status: 'needs_attention', until: clock.now() },
        }
      : { kind: 'end', event: { type: 'run.ended', ...ending, reply: journal.keep([]) } },
  );

  for (const { key, post, status } of await new Outbox(context).deliveries(id)) {
    if (!post || status === 'sent' || status === 'failed') continue;
    await connection.write((db) =>
      db.deleteFrom('messages').where('run_id', '=', id).where('key', '=', key).execute(),
    );
  }
  return owes;
}

/** Stops the restored state from repeating later work. Returns the number of alerts discarded. */
export async function skipLostTime(
  db: Db,
  later: LaterHistory | undefined,
  lastReplacedRequest = 0,
): Promise<number> {
  // Schedules and alert channels with no cursor start from now.
  await db.deleteFrom('cursors').execute();
  // Held requests may have been carried out since the backup.
  await db.deleteFrom('held_requests').execute();

  // Slack cards name requests by number, so a number must never be reused.
  const unknown = later ? 0 : UNKNOWN_REQUESTS;
  const last = Math.max(lastReplacedRequest, (await lastRequestOf(db)) + unknown);
  await sql`DELETE FROM sqlite_sequence WHERE name = 'requests'`.execute(db);
  await sql`INSERT INTO sqlite_sequence VALUES ('requests', CAST(${last} AS INTEGER))`.execute(db);

  for (const { day, micros } of later?.spend ?? [])
    await addSpend(db, day, Math.max(0, micros - (await spentOn(db, day))));

  const { numUpdatedRows } = await db
    .updateTable('inbox')
    .set({ arrival: null })
    .where('arrival', 'is not', null)
    .executeTakeFirstOrThrow();
  const { numDeletedRows } = await db.deleteFrom('kept_alerts').executeTakeFirstOrThrow();
  const held = await db
    .deleteFrom('alerts')
    .where('waiting', 'is not', null)
    .executeTakeFirstOrThrow();
  return Number(numUpdatedRows + numDeletedRows + held.numDeletedRows);
}
