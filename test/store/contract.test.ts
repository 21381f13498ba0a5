// Three apps on one state, as three processes would be. This runs on SQLite and on PostgreSQL.
import { webhook } from '../features/alerts/setup.js';
import { eventually } from '../support/cli.js';
import { allow, HOUR, jumpingClock, rule, spyModel, spyTool } from '../support/fakes.js';
import { cli, makeProject } from '../support/project.js';

async function three(job, { answer, now, ...settings } = {}) {
  const project = makeProject({ skills: { job }, ...settings });
  const clock = jumpingClock(now);
  const [echo, pay] = [spyTool('echo', { answer }), spyTool('pay', { effect: 'write' })];
  const { models, requests } = spyModel(() => ({ usage: undefined }));
  const open = () => project.open({ clock, models, tools: [echo, pay] });
  const apps = [await open(), await open(), await open()];
  const each = (work) => Promise.all(apps.map(work));
  return { apps, each, clock, echo, pay, requests };
}

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, i) => make(i)));
const haveEnded = (app, runs) =>
  eventually(async () =>
    (await Promise.all(runs.map(({ id }) => app.runs.view(id)))).every(
      ({ status }) => status === 'completed',
    ),
  );
const findingsIn = async (app) => (await app.audit.verify({}, cli('UADMIN1'))).findings;
const byText = (a, b) => a.localeCompare(b);
const byAdmin = rule('payments', 'pay', 'REQUIRE_APPROVAL');

test('they share the runs, and each run is done once', async () => {
  // No run ends until six are under way, and no app may hold more than two.
  const answer = async ({ value }) => (await eventually(() => echo.calls.length >= 6), { value });
  const steps = [{ id: 'a', action: 'echo', value: '{{context.run.id}}' }];
  const config = { limits: { active_runs: 2 } };
  const { apps, each, echo } = await three({ steps }, { config, answer });
  await each((app) => app.worker.serve());
  const actor = { id: 'UMEMBER', via: 'api' };
  const runs = await times(12, () => apps[0].start('job', { actor }));
  await haveEnded(apps[1], runs);
  expect(echo.calls.toSorted(byText)).toEqual(runs.map(({ id }) => id).toSorted(byText));
  expect(await findingsIn(apps[2])).toEqual([]);
});

test('one request that reaches all three makes one run', async () => {
  const { each } = await three({ steps: [{ id: 'a', action: 'echo' }] });
  const runs = await each((app) => app.start('job', { dedupeKey: 'the-same' }));
  expect(new Set(runs.map(({ id }) => id)).size).toBe(1);
});

test('one click that reaches all three counts once, and the write is made once', async () => {
  const steps = [{ id: 'a', action: 'pay' }];
  const { apps, each, pay } = await three({ steps }, { policies: [byAdmin] });
  const run = await apps[0].run('job');
  const click = (app) => app.runs.decide(run.requests[0].id, cli('UADMIN1'), { choice: 'approve' });
  const clicks = await Promise.allSettled(apps.map(click));
  expect(clicks.map(({ reason }) => reason?.code ?? 'counted').toSorted(byText)).toEqual([
    'conflict',
    'conflict',
    'counted',
  ]);
  expect(await each((app) => app.settle(run))).toMatchObject(
    apps.map(() => ({ status: 'completed' })),
  );
  expect(pay.calls).toHaveLength(1);
});

test("they cannot share the last of the day's budget", async () => {
  // Each call reserves and keeps $0.40.
  const steps = [{ id: 'a', action: 'ai_generate', prompt: 'Hello', max_tokens: 400 }];
  const { apps, requests } = await three({ steps }, { config: { limits: { daily_cost_usd: 1 } } });
  await times(9, (i) => apps[i % 3].run('job'));
  expect(requests).toHaveLength(2);
});

test("they cannot share the last of a person's calls for the minute", async () => {
  const policies = [rule('rate', 'echo', 'DENY', 'context.api_calls_last_minute > 4')];
  const { apps, each, echo } = await three({ steps: [{ id: 'a', action: 'echo' }] }, { policies });
  await times(3, () => apps[0].run('job'));
  const runs = await each((app) => app.run('job'));
  expect(runs.map(({ status }) => status).toSorted(byText)).toEqual([
    'completed',
    'denied',
    'denied',
  ]);
  expect(echo.calls).toHaveLength(4);
});

test('runs with one concurrency key take turns', async () => {
  const steps = ['begin', 'end'].map((id) => ({ id, action: 'echo', value: id }));
  const { apps, each, echo } = await three({ steps, concurrency: { key: 'deploy' } });
  await each((app) => app.worker.serve());
  await haveEnded(apps[0], await each((app) => app.start('job')));
  expect(echo.calls).toEqual(['begin', 'end', 'begin', 'end', 'begin', 'end']);
});

test('an alert that fires at all three starts one run', async () => {
  const steps = [{ id: 'a', action: 'echo' }];
  const { apps, each } = await three({ steps, trigger: { type: 'webhook' } });
  await each((app, i) =>
    app.alerts.receiveWebhook({ ...webhook({ alertname: 'Down' }), externalURL: `am-${i}` }),
  );
  await each((app) => app.loops.run('alerts', 'schedules'));
  expect(await apps[0].runs.list({ limit: 9 })).toHaveLength(1);
});

test('a schedule that all three keep starts one run', async () => {
  const job = {
    steps: [{ id: 'a', action: 'echo' }],
    trigger: { type: 'schedule', cron: '0 9 * * *' },
  };
  const { apps, each, clock } = await three(job, { now: Date.parse('2026-01-05T08:59:00Z') });
  await each((app) => app.loops.run('alerts', 'schedules'));
  clock.jump(120_000);
  await each((app) => app.loops.run('alerts', 'schedules'));
  expect(await apps[0].runs.list({ limit: 9 })).toHaveLength(1);
});

test('a file that one made, another can read', async () => {
  const steps = [{ id: 'a', action: 'csv_export', rows: [{ city: '서울' }], outputs: ['file'] }];
  const { apps } = await three({ steps });
  const { outputs } = await apps[0].run('job');
  expect(new TextDecoder().decode(await apps[1].runs.download(outputs.file))).toContain('서울');
});

test('one delivers to Slack at a time, and one that was replaced saves nothing', async () => {
  const { apps, clock } = await three({ steps: [{ id: 'a', action: 'echo' }] });
  const { id } = await apps[0].run('job');
  const [first, second] = ['first', 'second'].map((owner) => ({ owner, forMs: HOUR }));
  const replaced = await apps[0].store.outbox.lead(first);
  expect(await apps[1].store.outbox.lead(second)).toBeUndefined();

  clock.jump(HOUR);
  const successor = await apps[1].store.outbox.lead(second);
  await successor.save(id, { key: 'status', status: 'sent' });
  await apps[1].store.outbox.keepLeading({ ...second, forMs: 0 });
  await expect(replaced.save(id, { key: 'status', status: 'queued' })).rejects.toThrow('Another');
  expect(await apps[0].store.outbox.keepLeading(first)).toBe(false);
  expect(await apps[2].store.outbox.deliveries(id)).toEqual([{ key: 'status', status: 'sent' }]);
});

test.each([
  ['NUL and the characters that stand in for it', 'a\0b\u0001\u0001\u0002\0'],
  ['more than an index can hold', Array.from({ length: 300 }, () => crypto.randomUUID()).join('')],
])('text with %s is a key like any other', async (_case, text) => {
  const job = {
    inputs: [{ name: 'key', type: 'text' }],
    concurrency: { key: '{{inputs.key}}' },
    steps: [{ id: 'a', action: 'pay', value: '{{inputs.key}}' }],
  };
  const { apps, pay } = await three(job, { policies: [byAdmin] });
  const run = (dedupeKey, key) => apps[0].run('job', { dedupeKey, inputs: { key } });
  const first = await run(text, text);
  expect((await run(text, text)).id).toBe(first.id);
  expect((await run(`${text}1`, text)).status).toBe('queued');
  expect((await run(`${text}2`, `${text}2`)).status).toBe('waiting_approval');
  await apps[1].answer(first, 'UADMIN1');
  expect(pay.calls).toEqual([text]);

  const stranger = { as: text };
  await expect(apps[0].start('job', stranger)).rejects.toMatchObject({ code: 'denied' });
  const { records } = await apps[2].audit.search({ user: text }, cli('UADMIN1'));
  expect(records).toMatchObject([{ user_id: text }]);
  expect(await findingsIn(apps[2])).toEqual([]);
});

test('a wait that ends between two milliseconds is kept', async () => {
  const steps = [
    { id: 'a', action: 'wait', for: 60.0005 },
    { id: 'b', action: 'pay' },
  ];
  const { apps, clock } = await three({ steps }, { policies: [allow('pay')] });
  const run = await apps[0].run('job');
  clock.jump(HOUR);
  expect([run.status, (await apps[1].settle(run)).status]).toEqual(['waiting', 'completed']);
});
