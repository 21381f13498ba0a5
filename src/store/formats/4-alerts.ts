import { sql } from 'kysely';
import type { CallFinished, CallStarted } from '../../core/events.js';
import { sha256 } from '../../core/hash.js';
import { UNKNOWN } from '../../core/urgency.js';
import type { Db } from '../db/schema.js';
import { Blobs } from '../log/blobs.js';
import { eventsAfter } from '../log/event-rows.js';
import { primary, required } from './columns.js';

const PAGING_TOOL = 'pagerduty_create_incident';

export async function addAlertTables(db: Db): Promise<void> {
  const { schema } = db;
  const alerts = schema.alterTable('alerts');
  const statements = [
    alerts.addColumn('number', 'bigint', (it) => it.notNull().defaultTo(0)),
    alerts.addColumn('urgency', 'integer', (it) => it.notNull().defaultTo(UNKNOWN)),
    alerts.addColumn('source', 'text'),
    alerts.addColumn('channel', 'text'),
    alerts.addColumn('first_run', 'text'),
    alerts.addColumn('first_posted', 'bigint'),
    alerts.addColumn('last_posted', 'bigint'),
    alerts.addColumn('last_firing', 'text'),
    alerts.addColumn('waiting', 'text'),
    alerts.addColumn('storm', 'text'),
    schema.createIndex('alerts_by_source').on('alerts').column('source'),
    schema.createIndex('alerts_by_first_run').on('alerts').column('first_run'),
    schema
      .createIndex('alerts_waiting')
      .on('alerts')
      .columns(['skill', 'urgency desc', 'number'])
      .where(sql.ref('waiting'), 'is not', null),
    schema
      .createIndex('alerts_by_storm')
      .on('alerts')
      .columns(['storm', 'skill', 'urgency'])
      .where(sql.ref('waiting'), 'is not', null),
    schema
      .createTable('resolves')
      .addColumn('key', 'text', required)
      .addColumn('level', 'integer', required)
      .addColumn('posted', 'bigint', required)
      .addColumn('received_at', 'bigint', required)
      .addPrimaryKeyConstraint('resolves_key', ['key', 'level']),
    schema
      .createTable('storms')
      .addColumn('id', 'text', primary)
      .addColumn('channel', 'text')
      .addColumn('changed_at', 'bigint', required)
      .addColumn('started', 'integer', required)
      .addColumn('resolved', 'integer', required)
      .addColumn('version', 'integer', required)
      .addColumn('shown', 'integer', required),
    schema
      .createTable('pages')
      .addColumn('run_id', 'text', required)
      .addColumn('call_key', 'text', required)
      .addColumn('name', 'text', required)
      .addColumn('level', 'integer', required)
      .addColumn('state', 'text', required)
      .addColumn('incident', 'text', required)
      .addColumn('tool', 'text', required)
      .addColumn('arguments', 'text', required)
      .addColumn('resolver', 'text')
      .addPrimaryKeyConstraint('pages_key', ['run_id', 'call_key']),
    schema.createIndex('pages_by_name').on('pages').columns(['name', 'state']),
    schema.createIndex('pages_by_state').on('pages').columns(['state', 'incident']),
  ];
  for (const statement of statements) await statement.execute();
  await indexSources(db);
  await indexOpenPages(db);
}

/** An edit that resolves a message finds its alert by this. A run's key is its source and its skill. */
async function indexSources(db: Db): Promise<void> {
  await sql`UPDATE alerts SET source = (
    SELECT substr(dedupe_key, 1, length(dedupe_key) - length(runs.skill) - 1) FROM runs
    WHERE runs.id = alerts.run_id AND dedupe_key LIKE 'slack:%'
  ) WHERE resolved_at IS NULL`.execute(db);
}

/** Lets an alert that was firing before the upgrade resolve its page after it. */
async function indexOpenPages(db: Db): Promise<void> {
  const blobs = new Blobs(db);
  const open = await db
    .selectFrom('alerts')
    .innerJoin('runs', 'runs.id', 'alerts.run_id')
    .select('run_id')
    .where('resolved_at', 'is', null)
    .where('dropped_at', 'is', null)
    .execute();
  for (const { run_id: runId } of open) {
    const calls = new Map<string, CallStarted>();
    const results: CallFinished[] = [];
    for (const event of await eventsAfter(db, runId, 0)) {
      if (event.type === 'call.started' && event.tool === PAGING_TOOL) calls.set(event.key, event);
      if (event.type === 'call.finished') results.push(event);
    }
    for (const { key, result } of results) {
      const call = calls.get(key);
      const page =
        call && (await blobs.json<{ incident_id: string; route: string } | null>(result));
      if (!page) continue;
      const { incident_id, route } = page;
      const { env } = await blobs.json<{ env?: string }>(call.arguments);
      await db
        .insertInto('pages')
        .values({
          run_id: runId,
          call_key: key,
          name: sha256(JSON.stringify([PAGING_TOOL, incident_id])),
          level: UNKNOWN,
          state: 'open',
          incident: incident_id,
          tool: 'pagerduty_resolve_incident',
          arguments: JSON.stringify({ incident_id, route, env }),
        })
        .execute();
    }
  }
}
