import { UsageStore } from '../../src/features/insights/usage/store.js';
import { CURRENT_FORMAT } from '../../src/store/formats/migrations.js';
import { HOUR } from '../support/fakes.js';
import { cli } from '../support/project.js';
import { format1, format2, format3, format4, format5 } from '../support/released-states.js';

const admin = cli('UADMIN1');

const fixtures = [format1, format2, format3, format4, format5];

test('every format has a fixture', () => {
  expect(fixtures.at(-1).format).toBe(CURRENT_FORMAT);
});

describe.each(fixtures)('state in format $format', (fixture) => {
  test('is brought to the current format, and still holds its head under its signatures', async () => {
    const project = fixture.copy();
    const format = () => project.query('SELECT version FROM schema_version', 'state.db').length;
    expect(format()).toBe(fixture.format);
    const app = await project.open();
    expect(format()).toBe(CURRENT_FORMAT);
    expect(await app.audit.verify({ head: fixture.head }, admin)).toMatchObject({
      findings: [],
      runs: 4,
      signatures: 'checked',
    });
  });

  test('its audit records, results and files read as they did', async () => {
    const app = await fixture.copy().open();
    expect((await app.audit.search({}, admin)).records).toMatchObject(fixture.records);
    const { summary, file } = await app.runs.outputs(fixture.runs.report);
    expect(summary).toBe('Two orders came in.');
    expect(new TextDecoder().decode(await app.runs.download(file))).toContain('Acme,120');
  });

  test('its chain still verifies after retention', async () => {
    const project = fixture.copy();
    const app = await project.open();
    project.clock.jump(100 * 24 * HOUR);
    expect(await app.retention.prune()).toMatchObject({ runs: 3 });
    expect((await app.audit.verify({ head: fixture.head }, admin)).findings).toEqual([]);
  });

  test('its waiting approval can be given, and the write is made once', async () => {
    const project = fixture.copy();
    const app = await project.open();
    const ended = await app.answer(await app.runs.view(fixture.runs.waiting), 'UMANAGER');
    expect(ended.status).toBe('completed');
    expect(project.query('SELECT * FROM refunds')).toEqual([{ order_id: 1, amount: 120 }]);
    expect((await app.audit.verify({ head: fixture.head }, admin)).findings).toEqual([]);
  });
});

test('the pause and the usage figures of format 2 are kept', async () => {
  const app = await format2.copy().open();
  expect(await app.store.pauses.list()).toMatchObject([{ skill: 'stock' }]);
  const period = { since: 0, before: app.ports.clock.now() };
  const { runs, calls } = await new UsageStore(app.store.context).facts({
    period,
    withModels: false,
  });
  expect([runs.length, calls.map(({ cost }) => cost)]).toEqual([4, [40 * 2 + 6 * 10]]);
});

test('a key too long for format 2 to index still finds its run', async () => {
  const project = format1.copy();
  const { approved } = format1.runs;
  const dedupeKey = '😀'.repeat(300);
  project.query(`UPDATE runs SET dedupe_key = '${dedupeKey}' WHERE id = '${approved}'`, 'state.db');
  const app = await project.open();
  expect(await app.store.runs.idByKey(dedupeKey)).toBe(approved);
});

test('the thread of a run that was waiting in format 2 still finds it', async () => {
  const project = format2.copy();
  const { waiting } = format2.runs;
  const status = { key: 'status', status: 'sent', channel: 'C01SALES', id: '1.5' };
  const row = `'${waiting}', 'status', '${JSON.stringify(status)}'`;
  project.query(`INSERT INTO messages VALUES (${row})`, 'state.db');
  const { store } = await project.open();
  expect(await store.outbox.liveIn('C01SALES', '1.5')).toEqual([{ ...status, runId: waiting }]);
});
