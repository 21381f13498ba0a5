import type { StoreContext } from '../../../store/context.js';
import { indexable } from '../../../store/db/keys.js';
import { alertsResolvedBy, rangeOfGroup } from './fingerprint.js';
import { addToInbox, REMEMBER_MS, type AlertArrival, type SlackPost } from './inbox.js';
import { postedAt } from './rows.js';

/** The withheld skill that an alert waits for. A fix may rename the file or the skill. */
export interface WithheldSkill {
  file: string;
  skill: string;
}

interface KeptAlert extends WithheldSkill {
  /** The channel (or `webhook`) and the fingerprint. */
  key: string;
  /** The alert's inbox id. */
  source: string;
  receivedAt: number;
  arrival: AlertArrival;
}

/** The latest firing of each alert that a withheld skill listens for. */
export class KeptAlerts {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  async keep({ file, skill, key, source, receivedAt, arrival }: KeptAlert): Promise<void> {
    const firing = { skill, source, received_at: receivedAt, arrival: JSON.stringify(arrival) };
    await this.#context.connection.write((db) =>
      db
        .insertInto('kept_alerts')
        .values({ file, key: indexable(key), ...firing })
        .onConflict((conflict) => conflict.columns(['file', 'key']).doUpdateSet(firing))
        .execute(),
    );
  }

  /** Deletes resolved alerts, by key or by inbox id. An alert posted after the resolve stays. */
  async resolve(key: string, slack: SlackPost | undefined, source = ''): Promise<void> {
    const { from, to } = rangeOfGroup(key);
    await this.#context.connection.write(async (db) => {
      const near = await db
        .selectFrom('kept_alerts')
        .select(['key', 'arrival'])
        .where('key', '>=', from)
        .where('key', '<', to)
        .execute();
      const resolvedAt = postedAt(slack) ?? Infinity;
      const later = near
        .filter(
          (row) => (postedAt((JSON.parse(row.arrival) as AlertArrival).slack) ?? 0) > resolvedAt,
        )
        .map((row) => row.key);
      const ended = [
        indexable(key),
        ...alertsResolvedBy(
          key,
          near.map((row) => row.key),
        ),
      ];
      const keys = ended.filter((one) => !later.includes(one));
      await db
        .deleteFrom('kept_alerts')
        .where((row) =>
          row.or([row('source', '=', source), ...keys.map((one) => row('key', '=', one))]),
        )
        .execute();
    });
  }

  skills(): Promise<WithheldSkill[]> {
    const { db } = this.#context.connection;
    return db.selectFrom('kept_alerts').select(['file', 'skill']).distinct().execute();
  }

  async count(): Promise<number> {
    const { count } = await this.#context.connection.db
      .selectFrom('kept_alerts')
      .select(({ fn }) => fn.countAll<number>().as('count'))
      .executeTakeFirstOrThrow();
    return count;
  }

  /** Moves a file's alerts back to the inbox. Drops those from before `since`, and returns their count. */
  release(file: string, skill: string, since: number): Promise<number> {
    return this.#context.connection.write(async (db) => {
      const rows = await db
        .deleteFrom('kept_alerts')
        .where('file', '=', file)
        .returningAll()
        .execute();
      const fresh = rows.filter(({ received_at: at }) => at >= since);
      for (const row of fresh.sort((a, b) => a.received_at - b.received_at)) {
        const arrival = JSON.parse(row.arrival) as AlertArrival;
        const released = { ...arrival, kept: { skill, source: row.source } };
        await addToInbox(db, `${row.source}:kept:${row.file}`, released, row.received_at);
      }
      return rows.length - fresh.length;
    });
  }

  /** Alerts for a skill that is never fixed must not outlast retention. */
  async deleteOld(): Promise<void> {
    const { connection, clock } = this.#context;
    const time = clock.now() - REMEMBER_MS;
    await connection.write((db) =>
      db.deleteFrom('kept_alerts').where('received_at', '<', time).execute(),
    );
  }
}
