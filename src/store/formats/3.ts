import { sql } from 'kysely';
import type { Db } from '../db/schema.js';
import { threadOf, type Delivery } from '../delivery/outbox.js';
import { primary, required } from './columns.js';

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
    schema
      .createTable('good_skills')
      .addColumn('file', 'text', primary)
      .addColumn('source', 'text', required),
    schema
      .createTable('kept_alerts')
      .addColumn('file', 'text', required)
      .addColumn('key', 'text', required)
      .addColumn('skill', 'text', required)
      .addColumn('source', 'text', required)
      .addColumn('received_at', 'bigint', required)
      .addColumn('arrival', 'text', required)
      .addPrimaryKeyConstraint('kept_alerts_key', ['file', 'key']),
    schema
      .createTable('notices')
      .addColumn('id', 'text', primary)
      .addColumn('topic', 'text', required)
      .addColumn('key', 'text', required)
      .addColumn('at', 'bigint', required)
      .addColumn('text', 'text', required)
      .addColumn('sent', 'integer', required),
    schema
      .createTable('held_requests')
      .addColumn('id', 'text', primary)
      .addColumn('kind', 'text', required)
      .addColumn('key', 'text', (column) => column.unique())
      .addColumn('received_at', 'bigint', required)
      .addColumn('due_at', 'bigint')
      .addColumn('data', 'text', required),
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
