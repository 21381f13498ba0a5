import { sql } from 'kysely';
import type { Alert } from '../../../core/alert.js';
import { DAY_MS } from '../../../core/duration.js';
import type { RunId } from '../../../core/run.js';
import type { StoreContext } from '../../../store/context.js';
import { indexable } from '../../../store/db/keys.js';
import type { Db } from '../../../store/db/schema.js';
import { onlyRow, statement } from '../../../store/db/statement.js';

const insertRow = statement((db, row: { id: string; received_at: number; arrival: string }) =>
  db
    .insertInto('inbox')
    .values(row)
    .onConflict((conflict) => conflict.column('id').doNothing()),
);
const clearRow = statement((db, { id }: { id: string }) =>
  db
    .updateTable('inbox')
    .set({ arrival: sql.lit(null) })
    .where('id', '=', id)
    .where('arrival', 'is not', null),
);
const countUnread = statement((db) =>
  db
    .selectFrom('inbox')
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .where('arrival', 'is not', null),
);
const countHeld = statement((db) =>
  db
    .selectFrom('alerts')
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .where('waiting', 'is not', null),
);

/** How long ids are remembered: longer than any sender's retries or any catch-up. */
export const REMEMBER_MS = 7 * DAY_MS;

export interface SlackPost {
  channel: string;
  ts: string;
  /** The time of the edit, if the event is an edit. */
  editedTs?: string;
  sender: { botId?: string; userId?: string };
}

/** A Slack message's channel and sender, in the form that triggers match. */
export interface Posting {
  /** Without a Slack token there is no name, and any name matches. */
  channel: { id: string; name?: string };
  sender: { botId: string } | { roles: string[] };
}

export interface AlertArrival {
  kind: 'alert';
  alert: Alert;
  /** Absent for a webhook. */
  slack?: SlackPost;
  /** Set on a kept alert: the skill that it waited for, and its original inbox id. */
  kept?: { skill: string; source: string };
}

type Arrival =
  | AlertArrival
  /** An alert's run has completed with follow-ups, which may be automatic fixes. */
  | { kind: 'response'; run: RunId };

export interface InboxEntry {
  id: string;
  number: number;
  receivedAt: number;
  arrival: Arrival;
}

export async function addToInbox(db: Db, id: string, arrival: Arrival, at: number): Promise<void> {
  await insertRow(db, { id: indexable(id), received_at: at, arrival: JSON.stringify(arrival) });
}

/** Returns false if another process took the entry. The row stays, to detect repeats. */
export async function takeFromInbox(db: Db, id: string): Promise<boolean> {
  return !!(await clearRow(db, { id })).numAffectedRows;
}

/** Counts unread entries and, with `andHeld`, the alerts that wait for a run. */
async function countWaiting(db: Db, andHeld: boolean): Promise<number> {
  const held = andHeld ? onlyRow(await countHeld(db, {})).count : 0;
  return onlyRow(await countUnread(db, {})).count + held;
}

/** The alerts that have been acknowledged, and not yet acted on. */
export class Inbox {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  /**
   * Ignores a repeated id. Returns false, and stores nothing, when `max` alerts are waiting. A
   * storm's backlog does not count against a resolve or a critical alert.
   */
  async add(id: string, arrival: Arrival, max: number): Promise<boolean> {
    const { connection, clock, signals } = this.#context;
    const alert = arrival.kind === 'alert' ? arrival.alert : undefined;
    const mayWait = alert?.state === 'firing' && alert.severity !== 'critical';
    const added = await connection.write(async (db) => {
      if (max < Infinity && (await countWaiting(db, mayWait)) >= max) return false;
      await addToInbox(db, id, arrival, clock.now());
      return true;
    });
    signals.emit('arrival');
    return added;
  }

  count(): Promise<number> {
    return countWaiting(this.#context.connection.db, true);
  }

  /** Oldest first. */
  async waiting(afterNumber: number, limit: number): Promise<InboxEntry[]> {
    const rows = await this.#context.connection.db
      .selectFrom('inbox')
      .selectAll()
      .where('arrival', 'is not', null)
      .where('number', '>', afterNumber)
      .orderBy('number')
      .limit(limit)
      .execute();
    return rows.map(({ id, number, received_at, arrival }) => ({
      id,
      number,
      receivedAt: received_at,
      arrival: JSON.parse(arrival ?? '') as Arrival,
    }));
  }

  async discard(id: string): Promise<void> {
    await this.#context.connection.write((db) => takeFromInbox(db, id));
  }

  async deleteOld(): Promise<void> {
    const { connection, clock } = this.#context;
    await connection.write((db) =>
      db
        .deleteFrom('inbox')
        .where('arrival', 'is', null)
        .where('received_at', '<', clock.now() - REMEMBER_MS)
        .execute(),
    );
  }
}
