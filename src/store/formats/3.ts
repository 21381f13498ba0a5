import { sql } from 'kysely';
import { threadOf, type Delivery } from '../outbox.js';
import type { Db } from '../schema.js';

export async function toFormat3(db: Db): Promise<void> {
  const { schema } = db;
  const statements = [
    schema.alterTable('messages').addColumn('thread', 'text'),
    schema.createIndex('messages_by_thread').on('messages').column('thread'),
    schema.alterTable('events').addColumn('free_text', 'text'),
    schema
      .createIndex('events_with_text')
      .on('events')
      .columns(['stream', 'at'])
      .where(sql.ref('free_text'), 'is not', null),
  ];
  for (const statement of statements) await statement.execute();
  await indexThreads(db);
  await removeReasonsFromVotes(db);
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

async function removeReasonsFromVotes(db: Db): Promise<void> {
  const votes = await db
    .selectFrom('votes')
    .selectAll()
    .where('vote', 'like', '%"reason"%')
    .execute();
  for (const { request_id: requestId, person, vote } of votes) {
    await db
      .updateTable('votes')
      .set({ vote: JSON.stringify({ ...JSON.parse(vote), reason: undefined }) })
      .where('request_id', '=', requestId)
      .where('person', '=', person)
      .execute();
  }
}
