import type { StoreContext } from '../../../store/context.js';
import { indexable } from '../../../store/db/keys.js';
import { alertsResolvedBy, rangeOfGroup } from './fingerprint.js';
import { insertArrival, type AlertArrival, type PostedIn } from './inbox.js';
import { postedAt } from './rows.js';

/** The withheld skill that an alert waits for. Either part may change as it is mended. */
export interface Keeper {
  file: string;
  skill: string;
}

export interface KeptAlert extends Keeper {
  /** The alert's fingerprint in the place that it came from. */
  key: string;
  /** Its id in the inbox. */
  source: string;
  receivedAt: number;
  arrival: AlertArrival;
}

/** The latest firing of each alert that a withheld skill would have heard. */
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

  /** Lets go of an alert that is over: by its key, or by the message that an edit has resolved. One that Slack took after `slack` stays. */
  async resolve(key: string, slack: PostedIn | undefined, source = ''): Promise<void> {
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

  keepers(): Promise<Keeper[]> {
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

  /** Puts a file's alerts back in the inbox, for that one skill. Gives how many were from before `since`, and let go. */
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
        await insertArrival(db, `${row.source}:kept:${row.file}`, released, row.received_at);
      }
      return rows.length - fresh.length;
    });
  }

  async forgetBefore(time: number): Promise<void> {
    await this.#context.connection.write((db) =>
      db.deleteFrom('kept_alerts').where('received_at', '<', time).execute(),
    );
  }
}
