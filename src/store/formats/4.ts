import { sql } from 'kysely';
import type { Db } from '../db/schema.js';
import { addAlertTables } from './4-alerts.js';

export async function toFormat4(db: Db): Promise<void> {
  const { schema } = db;
  const statements = [
    schema
      .alterTable('runs')
      .addColumn('priority', 'integer', (column) => column.notNull().defaultTo(0)),
    schema
      .alterTable('runs')
      .addColumn('queue_group', 'text', (column) => column.notNull().defaultTo('')),
    schema.dropIndex('runs_by_wake'),
    schema
      .createIndex('runs_by_priority')
      .on('runs')
      .columns(['priority desc', 'wake_at', 'queue_group'])
      .where('wake_at', 'is not', null),
  ];
  for (const statement of statements) await statement.execute();
  await groupUnfinishedRuns(db);
  await addAlertTables(db);
}

/** A triggered run is its own caller. Its severity was not kept, so it gets the lowest. */
async function groupUnfinishedRuns(db: Db): Promise<void> {
  await db
    .updateTable('runs')
    .set({
      priority: sql`case when caller = id then 1 else 0 end`,
      queue_group: sql`case when caller = id then skill || ':1' else requester end`,
    })
    .where('ended_at', 'is', null)
    .execute();
}
