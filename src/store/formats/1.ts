import { sql } from 'kysely';
import type { Db } from '../db/schema.js';
import { primary, required } from './columns.js';

export async function createTables({ schema }: Db): Promise<void> {
  const statements = [
    schema
      .createTable('events')
      .addColumn('stream', 'text', required)
      .addColumn('seq', 'integer', required)
      .addColumn('at', 'bigint', required)
      .addColumn('type', 'text', required)
      .addColumn('version', 'integer', required)
      .addColumn('data', 'text', required)
      .addColumn('hash', 'text', required)
      .addColumn('signature', 'text')
      .addColumn('caller', 'text')
      .addPrimaryKeyConstraint('events_key', ['stream', 'seq']),
    schema
      .createIndex('events_by_caller')
      .on('events')
      .columns(['caller', 'at'])
      .where('caller', 'is not', null),
    schema
      .createIndex('events_of_settings')
      .on('events')
      .column('seq')
      .where(sql.ref('type'), '=', 'settings.changed'),
    schema
      .createTable('blobs')
      .addColumn('hash', 'text', required)
      .addColumn('stream', 'text', required)
      .addColumn('content', 'blob', required)
      .addPrimaryKeyConstraint('blobs_key', ['hash', 'stream']),
    schema
      .createTable('runs')
      .addColumn('number', 'integer', (column) => column.primaryKey().autoIncrement())
      .addColumn('id', 'text', (column) => column.notNull().unique())
      .addColumn('dedupe_key', 'text', (column) => column.notNull().unique())
      .addColumn('skill', 'text', required)
      .addColumn('requester', 'text', required)
      .addColumn('caller', 'text', required)
      .addColumn('concurrency_key', 'text')
      .addColumn('status', 'text', required)
      .addColumn('requested_at', 'bigint', required)
      .addColumn('ended_at', 'bigint')
      .addColumn('head_seq', 'integer', required)
      .addColumn('head_hash', 'text', required)
      .addColumn('revision', 'integer', required)
      .addColumn('wake_at', 'bigint')
      .addColumn('epoch', 'integer', required)
      .addColumn('lease_owner', 'text')
      .addColumn('lease_until', 'bigint')
      .addColumn('cancelled', 'integer', required)
      .addColumn('in_slack', 'integer', required)
      .addColumn('stale', 'integer', required),
    schema.createIndex('runs_by_status').on('runs').column('status'),
    schema.createIndex('runs_by_requester').on('runs').column('requester'),
    schema
      .createIndex('runs_by_wake')
      .on('runs')
      .column('wake_at')
      .where('wake_at', 'is not', null),
    schema
      .createIndex('runs_by_lease')
      .on('runs')
      .column('lease_until')
      .where('lease_until', 'is not', null),
    schema
      .createIndex('runs_by_concurrency')
      .on('runs')
      .columns(['concurrency_key', 'ended_at'])
      .where('concurrency_key', 'is not', null),
    schema.createIndex('runs_stale').on('runs').column('stale'),
    schema
      .createTable('requests')
      .addColumn('id', 'integer', (column) => column.primaryKey().autoIncrement())
      .addColumn('run_id', 'text', required)
      .addColumn('status', 'text', required)
      .addColumn('expires_at', 'bigint')
      .addColumn('requirements', 'text', required),
    schema.createIndex('requests_by_status').on('requests').columns(['status', 'run_id']),
    schema
      .createTable('votes')
      .addColumn('request_id', 'integer', required)
      .addColumn('person', 'text', required)
      .addColumn('vote', 'text', required)
      .addPrimaryKeyConstraint('votes_key', ['request_id', 'person']),
    schema
      .createTable('facets')
      .addColumn('entry', 'text', required)
      .addColumn('name', 'text', required)
      .addColumn('value', 'text', required)
      .addColumn('at', 'bigint', required)
      .addPrimaryKeyConstraint('facets_key', ['entry', 'name', 'value']),
    schema.createIndex('facets_by_value').on('facets').columns(['name', 'value', 'at', 'entry']),
    schema
      .createTable('inbox')
      .addColumn('number', 'integer', (column) => column.primaryKey().autoIncrement())
      .addColumn('id', 'text', (column) => column.notNull().unique())
      .addColumn('received_at', 'bigint', required)
      .addColumn('arrival', 'text'),
    schema
      .createIndex('inbox_waiting')
      .on('inbox')
      .column('number')
      .where(sql.ref('arrival'), 'is not', null),
    schema
      .createTable('cursors')
      .addColumn('name', 'text', primary)
      .addColumn('at', 'bigint', required),
    schema
      .createTable('alerts')
      .addColumn('run_id', 'text', primary)
      .addColumn('skill', 'text', required)
      .addColumn('key', 'text', required)
      .addColumn('starts_at', 'bigint', required)
      .addColumn('joins_until', 'bigint', required)
      .addColumn('count', 'integer', required)
      .addColumn('last_at', 'bigint', required)
      .addColumn('card_at', 'bigint')
      .addColumn('resolved_at', 'bigint'),
    schema.createIndex('alerts_by_key').on('alerts').columns(['key', 'resolved_at']),
    schema.createIndex('alerts_by_start').on('alerts').columns(['skill', 'starts_at']),
    schema
      .createTable('automatic_fixes')
      .addColumn('run_id', 'text', primary)
      .addColumn('target', 'text', required)
      .addColumn('at', 'bigint', required),
    schema.createIndex('fixes_by_target').on('automatic_fixes').columns(['target', 'at']),
    schema
      .createTable('step_evidence')
      .addColumn('skill', 'text', required)
      .addColumn('step', 'text', required)
      .addColumn('hash', 'text', required)
      .addColumn('level', 'text', required)
      .addColumn('decisions', 'integer', required)
      .addColumn('approvals', 'integer', required)
      .addColumn('revisions', 'integer', required)
      .addColumn('failures', 'integer', required)
      .addColumn('waivable', 'integer', required)
      .addPrimaryKeyConstraint('step_evidence_key', ['skill', 'step', 'hash', 'level']),
    schema
      .createTable('promotions')
      .addColumn('skill', 'text', required)
      .addColumn('step', 'text', required)
      .addColumn('hash', 'text', required)
      .addColumn('level', 'text', required)
      .addPrimaryKeyConstraint('promotions_key', ['skill', 'step', 'hash']),
    schema
      .createIndex('events_of_autonomy')
      .on('events')
      .column('seq')
      .where(sql.ref('type'), '=', 'autonomy.changed'),
    schema
      .createTable('daily_spend')
      .addColumn('day', 'text', primary)
      .addColumn('micros', 'bigint', required),
    schema
      .createTable('messages')
      .addColumn('run_id', 'text', required)
      .addColumn('key', 'text', required)
      .addColumn('data', 'text', required)
      .addPrimaryKeyConstraint('messages_key', ['run_id', 'key']),
    schema
      .createTable('leases')
      .addColumn('name', 'text', primary)
      .addColumn('owner', 'text', required)
      .addColumn('until', 'bigint', required),
  ];
  for (const statement of statements) await statement.execute();
}
