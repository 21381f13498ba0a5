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

/** Longer than any sender retries, and than any catch-up reaches back. */
export const REMEMBER_MS = 7 * DAY_MS;

export interface PostedIn {
  channel: string;
  ts: string;
  /** When it was edited, if the edit is what is being told. */
  editedTs?: string;
  sender: { botId?: string; userId?: string };
}

/** Where a Slack message was posted, and by whom, as triggers know them. */
export interface Posting {
  /** With no Slack to ask there is no name, and any name is taken to fit. */
  channel: { id: string; name?: string };
  sender: { botId: string } | { roles: string[] };
}

export interface AlertArrival {
  kind: 'alert';
  alert: Alert;
  /** Without it, the alert came by webhook. */
  slack?: PostedIn;
  /** It was kept for this one skill, and first arrived under the id `source`. */
  kept?: { skill: string; source: string };
}

export type Arrival =
  | AlertArrival
  /** A run that an alert started has completed with follow-ups, of which one may be automatic. */
  | { kind: 'response'; run: RunId };

export interface InboxEntry {
  id: string;
  number: number;
  receivedAt: number;
  arrival: Arrival;
}

export async function insertArrival(
  db: Db,
  id: string,
  arrival: Arrival,
  at: number,
): Promise<void> {
  await insertRow(db, { id: indexable(id), received_at: at, arrival: JSON.stringify(arrival) });
}

/** False when another process has dealt with it. Its id stays, so that a repeat is known. */
export async function takeArrival(db: Db, id: string): Promise<boolean> {
  return !!(await clearRow(db, { id })).numAffectedRows;
}

/** The alerts that are still to be read, and with `andHeld` also those that wait for their run. */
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
   * A repeated id changes nothing. False, with nothing stored, when `most` are waiting already.
   * A storm's backlog does not count against a resolve or a critical alert.
   */
  async add(id: string, arrival: Arrival, most: number): Promise<boolean> {
    const { connection, clock, signals } = this.#context;
    const alert = arrival.kind === 'alert' ? arrival.alert : undefined;
    const mayWait = alert?.state === 'firing' && alert.severity !== 'critical';
    const added = await connection.write(async (db) => {
      if (most < Infinity && (await countWaiting(db, mayWait)) >= most) return false;
      await insertArrival(db, id, arrival, clock.now());
      return true;
    });
    signals.emit('arrival');
    return added;
  }

  /** The alerts that are still to be read, or that wait for their run. */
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
    await this.#context.connection.write((db) => takeArrival(db, id));
  }

  async forgetOld(): Promise<void> {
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
