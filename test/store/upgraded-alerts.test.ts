import { ends, fires, startPaging } from '../features/alerts/paging.js';
import { message } from '../features/alerts/setup.js';

/** Takes away what formats 4 and 5 added, since no released fixture has a pager to call. */
async function asFormat3(bot) {
  await bot.app.close();
  const { state } = bot.project.loadConfig();
  const query = (statement) => bot.project.query(statement, state.slice(bot.project.folder.length));
  const columns = {
    runs: ['priority', 'queue_group'],
    alerts:
      `number urgency source channel first_run first_posted last_posted last_firing waiting storm`.split(
        ' ',
      ),
  };
  const added = new RegExp(`"(${Object.values(columns).flat().join('|')})"`);
  const indexes = query(
    `SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name IN ('alerts', 'runs')`,
  );
  for (const { name, sql } of indexes)
    if (/on "alerts"|"priority"/.test(sql) && added.test(sql)) query(`DROP INDEX ${name}`);
  for (const [table, names] of Object.entries(columns))
    for (const name of names) query(`ALTER TABLE ${table} DROP COLUMN ${name}`);
  for (const table of ['pages', 'resolves', 'storms', 'indexed']) query(`DROP TABLE ${table}`);
  query('CREATE INDEX runs_by_wake ON runs (wake_at)');
  query('ALTER TABLE runs ADD COLUMN indexed_seq');
  query('CREATE INDEX runs_to_index ON runs (id)');
  query('DELETE FROM schema_version WHERE version > 3');
  query(`UPDATE inbox SET arrival = json_remove(arrival, '$.alert.severity', '$.alert.heartbeat')`);
  await bot.restart();
}

test('a page from before the upgrade is resolved after it, on its route, and is not sent anew', async () => {
  const bot = await startPaging({
    page: { assigned_to: 'db', dedup_key: '{{context.trigger.fingerprint}}' },
    connector: { routes: { db: { routing_key: 'the-key-of-db' } } },
  });
  await bot.hear(fires('Down'));
  await asFormat3(bot);
  await bot.hear(fires('Down'));
  await bot.hear(ends('Down'));
  expect(bot.pager.incidents).toMatchObject([{ state: 'resolved', routing_key: 'the-key-of-db' }]);
});

test('an edit resolves an alert from before the upgrade, whatever its words', async () => {
  const bot = await startPaging();
  const first = message('Down');
  await bot.hear(first);
  await asFormat3(bot);
  const edit = message('All clear', { state: 'RESOLVED' });
  const edited = { ...edit, ts: first.ts };
  await bot.hear({
    type: 'message',
    subtype: 'message_changed',
    channel: first.channel,
    ts: edit.ts,
    message: edited,
  });
  expect(bot.pager.states()).toEqual(['resolved']);
});

test('an alert that was in the inbox at the upgrade pages', async () => {
  const bot = await startPaging();
  await bot.app.alerts.receiveWebhook(fires('Down'));
  await asFormat3(bot);
  await bot.runs();
  expect(bot.paged()).toEqual(['Down']);
});
