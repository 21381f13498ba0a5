import { sql } from 'kysely';
import type { Request } from '../../core/request.js';
import { indexable, LONGEST_KEY } from '../db/keys.js';
import type { Db } from '../db/schema.js';
import { decidersOf } from '../runs/deciders.js';
import { primary, required } from './columns.js';

export async function toFormat2(db: Db): Promise<void> {
  const { schema } = db;
  const statements = [
    schema
      .createTable('pauses')
      .addColumn('skill', 'text', primary)
      .addColumn('actor', 'text', required)
      .addColumn('actor_name', 'text')
      .addColumn('at', 'bigint', required)
      .addColumn('reason', 'text'),
    schema
      .createTable('deciders')
      .addColumn('decider', 'text', required)
      .addColumn('request_id', 'integer', required)
      .addPrimaryKeyConstraint('deciders_key', ['decider', 'request_id']),
    schema.createIndex('deciders_by_request').on('deciders').column('request_id'),
    schema.alterTable('runs').addColumn('dropped_at', 'bigint'),
    schema.createIndex('runs_by_retention').on('runs').columns(['dropped_at', 'ended_at']),
    schema.createIndex('blobs_by_stream').on('blobs').column('stream'),
    schema
      .alterTable('runs')
      .addColumn('indexed_seq', 'integer', (column) => column.notNull().defaultTo(0)),
    schema
      .createIndex('runs_to_index')
      .on('runs')
      .column('id')
      .where(sql.ref('indexed_seq'), '<', sql.ref('head_seq')),
    schema
      .createTable('run_usage')
      .addColumn('run_id', 'text', primary)
      .addColumn('at', 'bigint', required)
      .addColumn('kind', 'text', required)
      .addColumn('skill', 'text', required)
      .addColumn('requester', 'text', required)
      .addColumn('name', 'text')
      .addColumn('email', 'text')
      .addColumn('status', 'text')
      .addColumn('working_ms', 'bigint'),
    schema.createIndex('run_usage_by_time').on('run_usage').column('at'),
    schema.createIndex('run_usage_by_skill').on('run_usage').columns(['skill', 'kind', 'at']),
    schema
      .createTable('model_calls')
      .addColumn('run_id', 'text', required)
      .addColumn('key', 'text', required)
      .addColumn('seq', 'integer', required)
      .addColumn('at', 'bigint', required)
      .addColumn('model', 'text', required)
      .addColumn('cost', 'bigint', required)
      .addColumn('input_tokens', 'integer')
      .addColumn('output_tokens', 'integer')
      .addColumn('cache_read_tokens', 'integer')
      .addColumn('cache_write_tokens', 'integer')
      .addPrimaryKeyConstraint('model_calls_key', ['run_id', 'key', 'seq']),
    schema.createIndex('model_calls_by_time').on('model_calls').column('at'),
    schema
      .createTable('step_failures')
      .addColumn('run_id', 'text', required)
      .addColumn('seq', 'integer', required)
      .addColumn('at', 'bigint', required)
      .addColumn('step', 'text', required)
      .addPrimaryKeyConstraint('step_failures_key', ['run_id', 'seq']),
    schema.createIndex('step_failures_by_time').on('step_failures').column('at'),
    schema
      .createTable('approval_waits')
      .addColumn('run_id', 'text', required)
      .addColumn('seq', 'integer', required)
      .addColumn('waited_ms', 'bigint', required)
      .addPrimaryKeyConstraint('approval_waits_key', ['run_id', 'seq']),
    schema
      .createTable('known_skills')
      .addColumn('skill', 'text', primary)
      .addColumn('since', 'bigint', required),
    // Format 1 did not note when a skill was added, but it was there by its first run.
    db
      .insertInto('known_skills')
      .columns(['skill', 'since'])
      .expression(
        db
          .selectFrom('runs')
          .select(({ fn }) => ['skill', fn.min('requested_at').as('since')])
          .groupBy('skill'),
      ),
  ];
  for (const statement of statements) await statement.execute();
  await listDeciders(db);
  await shortenKeys(db);
}

async function shortenKeys(db: Db): Promise<void> {
  const keys = [
    ['runs', 'dedupe_key'],
    ['runs', 'concurrency_key'],
    ['facets', 'value'],
    ['inbox', 'id'],
    ['alerts', 'key'],
    ['automatic_fixes', 'target'],
  ] as const;
  for (const [name, columnName] of keys) {
    const [table, column] = [sql.table(name), sql.ref(columnName)];
    // SQL counts an emoji once where JavaScript counts it twice.
    const { rows } = await sql<{ key: string }>`
      select distinct ${column} as key from ${table} where length(${column}) > ${LONGEST_KEY / 2}
    `.execute(db);
    for (const { key } of rows)
      await sql`update ${table} set ${column} = ${indexable(key)} where ${column} = ${key}`.execute(
        db,
      );
  }
}

async function listDeciders(db: Db): Promise<void> {
  const rows = await db
    .selectFrom('requests')
    .innerJoin('runs', 'runs.id', 'requests.run_id')
    .innerJoin('events', 'events.stream', 'requests.run_id')
    .select(['requests.id', 'runs.requester', 'events.data'])
    .where('requests.status', '=', 'open')
    .where('events.type', '=', 'request.opened')
    .execute();
  for (const { id, requester, data } of rows) {
    const { request } = JSON.parse(data) as { request: Request };
    if (request.id !== String(id)) continue;
    for (const decider of decidersOf(request, requester))
      await db.insertInto('deciders').values({ decider, request_id: id }).execute();
  }
}
