import { sql } from 'kysely';
import type { Db } from '../db/schema.js';
import { primary, required } from './columns.js';

/** The indexes start again from the beginning of the log, and are built in the background. */
export async function toFormat5(db: Db): Promise<void> {
  const { schema } = db;
  const indexes = [
    'facets',
    'run_usage',
    'model_calls',
    'step_failures',
    'approval_waits',
  ] as const;
  const statements = [
    schema.dropIndex('runs_to_index'),
    schema.alterTable('runs').dropColumn('indexed_seq'),
    schema
      .createTable('indexed')
      .addColumn('stream', 'text', primary)
      .addColumn('seq', 'integer', required),
    ...indexes.map((table) => db.deleteFrom(table)),
    schema.dropIndex('runs_stale'),
    schema.createIndex('runs_stale').on('runs').column('stale').where(sql.ref('stale'), '=', 1),
  ];
  for (const statement of statements) await statement.execute();
}
