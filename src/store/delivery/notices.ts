import { randomUUID } from 'node:crypto';
import { HOUR_MS } from '../../core/duration.js';
import { sha256 } from '../../core/hash.js';
import type { StoreContext } from '../context.js';
import type { Db } from '../db/schema.js';

/** The topic of an unsent notice whose problem has ended. */
const CLOSED = '';

/** Something that the admins are told once. */
export interface Notice {
  /** Identifies the notice within its topic. */
  key: string;
  text: string;
}

/** Messages for the admins that belong to no run. Their deliveries are in the outbox, under their ids. */
export class Notices {
  readonly #context: StoreContext;

  constructor(context: StoreContext) {
    this.#context = context;
  }

  /** Makes these the topic's notices. The others are no longer true, and are withdrawn if unsent. */
  async replace(topic: string, notices: Notice[]): Promise<void> {
    const keys = notices.map(({ key }) => sha256(key));
    await this.#context.connection.write(async (db) => {
      for (const { id, key } of await inTopic(db, topic)) {
        if (!keys.includes(key)) await remove(db, id);
      }
      for (const notice of notices) await this.#insert(db, topic, notice);
    });
  }

  /** Does nothing when the topic has had `mostAnHour` already. */
  async add(topic: string, notice: Notice, mostAnHour: number): Promise<void> {
    const { connection, clock } = this.#context;
    await connection.write(async (db) => {
      const recent = (await inTopic(db, topic)).filter(({ at }) => at > clock.now() - HOUR_MS);
      if (recent.length < mostAnHour) await this.#insert(db, topic, notice);
    });
  }

  /** Closes every other topic, so that its problem is reported anew if it returns. Unsent notices still go. */
  async closeAllBut(topics: string[]): Promise<void> {
    await this.#context.connection.write(async (db) => {
      await db
        .updateTable('notices')
        .set({ topic: CLOSED })
        .where('topic', 'not in', topics)
        .execute();
      await db.deleteFrom('notices').where('topic', '=', CLOSED).where('sent', '=', 1).execute();
    });
  }

  /** The oldest unsent notice. */
  next(): Promise<{ id: string; text: string } | undefined> {
    return this.#context.connection.db
      .selectFrom('notices')
      .select(['id', 'text'])
      .where('sent', '=', 0)
      .orderBy('at')
      .limit(1)
      .executeTakeFirst();
  }

  /** Also erases the text, which may quote an alert. */
  async markSent(id: string): Promise<void> {
    await this.#context.connection.write(async (db) => {
      await db.updateTable('notices').set({ sent: 1, text: '' }).where('id', '=', id).execute();
      await db.deleteFrom('messages').where('run_id', '=', id).execute();
    });
  }

  async #insert(db: Db, topic: string, notice: Notice): Promise<void> {
    const key = sha256(notice.key);
    if ((await inTopic(db, topic)).some((known) => known.key === key)) return;
    const [id, at] = [`notice-${randomUUID()}`, this.#context.clock.now()];
    await db
      .insertInto('notices')
      .values({ id, topic, key, at, text: notice.text, sent: 0 })
      .execute();
  }
}

function inTopic(db: Db, topic: string): Promise<{ id: string; key: string; at: number }[]> {
  return db.selectFrom('notices').select(['id', 'key', 'at']).where('topic', '=', topic).execute();
}

async function remove(db: Db, id: string): Promise<void> {
  await db.deleteFrom('notices').where('id', '=', id).execute();
  await db.deleteFrom('messages').where('run_id', '=', id).execute();
}
