import type { Db } from '../schema.js';

export async function toFormat3(db: Db): Promise<void> {
  const { schema } = db;
  const statements = [
    schema.alterTable('messages').addColumn('thread', 'text'),
    schema.createIndex('messages_by_thread').on('messages').column('thread'),
  ];
  for (const statement of statements) await statement.execute();
}
