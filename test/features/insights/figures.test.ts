import { once } from 'node:events';
import { createServer } from 'node:http';
import { OPERATOR } from '../../../src/core/people.js';
import { usageDocument } from '../../../src/features/insights/usage/document.js';
import { launch } from '../../support/cli.js';
import { HOUR } from '../../support/fakes.js';
import { onCleanup } from '../../support/project.js';
import { format1 } from '../../support/released-states.js';
import { DAY, makeHistory, makeTeam } from './history.js';
import { rawSums } from './raw-sums.js';

const usage = async (app, query = {}) =>
  usageDocument(await app.insights.usage({ by: 'skill', since: '2025-01-01', ...query }, OPERATOR));

async function expectRawSums(app, project, query = {}, keep?) {
  for (const by of ['skill', 'user', 'model', 'day']) {
    const { total, rows } = await usage(app, { ...query, by });
    const busy = rows.filter((row) => row.runs + row.model_calls + row.dry_runs + row.suggestions);
    const figuresOf = (row) =>
      Object.fromEntries(Object.keys(total).map((name) => [name, row[name]]));
    const byKey = busy.map((row) => [row[by], figuresOf(row)]);
    expect({ total, rows: new Map(byKey) }).toEqual(rawSums(project, by, keep));
  }
}

test('each figure is what its definition gives for a known history', async () => {
  const { app } = await makeHistory();
  expect((await usage(app)).total).toEqual({
    cost_usd: 0.995,
    reserved_cost_usd: 0.9,
    model_calls: 15,
    input_tokens: 11_000,
    output_tokens: 95,
    cache_read_tokens: 800,
    cache_write_tokens: 800,
    cache_hits: 1,
    cache_hit_rate: 800 / 11_000,
    runs: 14,
    completed: 6,
    failed: 4,
    stopped: 3,
    unfinished: 1,
    failure_rate: 0.4,
    dry_runs: 2,
    suggestions: 1,
    duration_total_ms: 4500,
    duration_median_ms: 400,
    duration_p95_ms: 900,
    approval_waits: 3,
    approval_wait_total_ms: HOUR / 6 + HOUR + 2 * HOUR,
    approval_wait_median_ms: HOUR,
    approval_wait_p95_ms: 2 * HOUR,
  });
  const { rows } = await usage(app, { by: 'day' });
  expect(rows.map(({ day, runs, cost_usd }) => [day, runs, cost_usd])).toEqual([
    ['2025-03-01', 6, 0.655],
    ['2025-03-02', 3, 0.02],
    ['2025-03-03', 0, 0],
    ['2025-03-04', 5, 0.32],
  ]);
});

test('every figure equals a sum of the raw events, also after kill -9 in a model call', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  onCleanup(() => server.close().closeAllConnections());
  const { app, project, clock } = await makeHistory({
    modelUrl: `http://127.0.0.1:${server.address().port}`,
  });
  await app.close();
  project.writeSkill('cut', {
    steps: [{ id: 'a', action: 'ai_generate', prompt: 'Hi', max_tokens: 50 }],
  });
  const doomed = launch(project, ['run', 'cut', '--as', 'UOTHER']);
  await once(server, 'request');
  await doomed.kill();

  clock.set(Date.now() + HOUR);
  const later = await project.open(app.ports);
  const [cut] = await later.runs.list({ skill: 'cut', limit: 1 });
  expect((await usage(later, { skill: 'cut' })).total).toMatchObject({
    cost_usd: 0.05,
    unfinished: 1,
  });
  await later.settle(cut);
  expect((await usage(later, { skill: 'cut' })).total).toMatchObject({
    cost_usd: 0.06,
    completed: 1,
  });

  await expectRawSums(later, project);
  const [from, to] = [Date.parse('2025-03-02T00:00+09:00'), Date.parse('2025-03-03T00:00+09:00')];
  await expectRawSums(
    later,
    project,
    { since: '2025-03-02', until: '2025-03-02' },
    ({ at }) => at >= from && at < to,
  );
  await expectRawSums(
    later,
    project,
    { skill: '/gated', user: 'Mina@example.com' },
    ({ skill, user }) => skill === 'gated' && user === 'UMEMBER',
  );

  const charged = project.query('select day, micros from daily_spend order by day', 'state.db');
  const { rows } = await usage(later, { by: 'day' });
  expect(
    rows.filter(({ cost_usd }) => cost_usd).map(({ day, cost_usd }) => [day, cost_usd]),
  ).toEqual(charged.map(({ day, micros }) => [day, micros / 1e6]));
});

test('the figures outlive the content that retention drops', async () => {
  const { app, clock } = await makeHistory();
  const { rows, total } = await usage(app);
  clock.jump(200 * DAY);
  expect((await app.retention.prune()).runs).toBe(16);
  expect(await usage(app)).toMatchObject({ rows, total });
});

test('a new time zone moves the days of the past too', async () => {
  const { app, project, open } = await makeHistory();
  await app.close();
  project.writeConfig({ timezone: 'Asia/Kathmandu' });
  const moved = await open();
  expect((await usage(moved, { by: 'day' })).rows.at(0)).toMatchObject({
    day: '2025-03-01',
    runs: 9,
  });
  await expectRawSums(moved, project);
});

test('one person is one row, whether a run knew them by id or only by email', async () => {
  const { project, open } = makeTeam();
  project.writeConfig({ roles: { admin: ['UADMIN1'], member: ['mina@example.com'] } });
  const app = await open();
  await app.run('idle');
  const withoutSlack = await project.open({ clock: app.ports.clock, tools: app.ports.tools });
  await withoutSlack.run('idle', { as: 'Mina@example.com' });
  expect((await usage(app, { by: 'user' })).rows).toMatchObject([
    { user: 'UMEMBER', user_name: '=Mina', runs: 2 },
  ]);
});

test.each([
  [{}, '2025-02-03T00:00:00+09:00', '2025-03-04T09:30:00+09:00'],
  [{ since: '1d' }, '2025-03-04T00:00:00+09:00', '2025-03-04T09:30:00+09:00'],
  [{ since: '7D' }, '2025-02-26T00:00:00+09:00', '2025-03-04T09:30:00+09:00'],
  [{ since: '12h', until: '2030-01-01' }, '2025-03-03T21:30:00+09:00', '2025-03-04T09:30:00+09:00'],
  [{ until: '2025-01-30' }, '2025-01-01T00:00:00+09:00', '2025-01-30T23:59:59+09:00'],
])('the period of %j', async (period, since, until) => {
  const { clock, open } = makeTeam();
  clock.set('2025-03-04T09:30+09:00');
  const report = await usage(await open(), { by: 'day', since: undefined, ...period });
  expect(report).toMatchObject({ since, until, rows: [], total: { runs: 0, failure_rate: null } });
});

test.each([
  [{ since: '0d' }, '"since" is "0d".'],
  [{ since: 'yesterday' }, '"yesterday" is not a time.'],
  [{ since: '2025-04-01' }, '"since" (2025-04-01) is in the future.'],
  [{ since: '2025-02-10', until: '2025-02-01' }, 'is later than "until"'],
  [{ skill: 'wrte' }, 'There is no skill "wrte"'],
])('%j is refused', async (query, cause) => {
  await expect(usage(await makeTeam().open(), query)).rejects.toThrow(cause);
});

describe('a state in format 1', () => {
  test('has its past in the figures, and its waiting run joins them', async () => {
    const project = format1.copy();
    const app = await project.open();
    const { total } = await usage(app);
    expect(total).toMatchObject({
      cost_usd: 0.0002,
      runs: 4,
      failed: 1,
      unfinished: 1,
      approval_waits: 1,
    });
    await expectRawSums(app, project);

    const [waiting] = await app.runs.awaiting();
    await app.answer(waiting, 'UMANAGER');
    expect((await usage(app)).total).toMatchObject({ unfinished: 0, approval_waits: 2 });
    await expectRawSums(app, project);
  });

  test('opens with a damaged run, which is left out and reported', async () => {
    const project = format1.copy();
    project.query(
      `update events set data = '{}' where stream = '${format1.runs.failed}' and seq = 1`,
      'state.db',
    );
    const app = await project.open();
    expect((await usage(app)).total).toMatchObject({ runs: 3, failed: 0 });
    expect(JSON.stringify(await app.audit.verify({}, OPERATOR))).toContain(format1.runs.failed);
  });
});

test('a run that is indexed a few events at a time is counted once', async () => {
  let current;
  const observe = () => void current?.store.context.indexes.caughtUp().catch(() => {});
  const { app, project } = await makeHistory({ observe, onOpen: (opened) => (current = opened) });
  await expectRawSums(app, project);
});

test('a period too long to read at once loses nothing at the seams', async () => {
  const { project, clock, open } = makeTeam();
  const app = await open();
  await app.run('write');
  await usage(app);
  // Copies of that run, seven to each millisecond.
  const copies = 'with recursive n(i) as (select 1 union all select i + 1 from n where i < 2499)';
  project.query(
    `${copies} insert into run_usage (run_id, at, kind, skill, requester) select i, at + i / 7, kind, skill, requester from n, run_usage`,
    'state.db',
  );
  project.query(
    `${copies} insert into model_calls (run_id, key, seq, at, model, cost) select i, key, seq, at + i / 7, model, cost from n, model_calls`,
    'state.db',
  );
  clock.jump(HOUR);
  expect((await usage(app, { by: 'model' })).rows).toMatchObject([
    { model: 'big', runs: 2500, model_calls: 2500, cost_usd: 25 },
  ]);
});
