import { threadOf, type Delivery } from '../outbox.js';
import type { Db } from '../schema.js';

export async function toFormat3(db: Db): Promise<void> {
  const { schema } = db;
  const statements = [
    schema.alterTable('messages').addColumn('thread', 'text'),
    schema.createIndex('messages_by_thread').on('messages').column('thread'),
  ];
  for (const statement of statements) await statement.execute();
  await indexThreads(db);
}

/** Only an unfinished run takes replies. */
async function indexThreads(db: Db): Promise<void> {
  const messages = await db
    .selectFrom('messages')
    .innerJoin('runs', 'runs.id', 'messages.run_id')
    .select(['run_id', 'key', 'data'])
    .where('ended_at', 'is', null)
    .execute();
  for (const { run_id: runId, key, data } of messages) {
    await db
      .updateTable('messages')
      .set({ thread: threadOf(JSON.parse(data) as Delivery) })
      .where('run_id', '=', runId)
      .where('key', '=', key)
      .execute();
  }
}
