import { replayRun } from '../../../src/authoring/replay/index.js';
import { eventually } from '../../support/cli.js';
import { HOUR, rule } from '../../support/fakes.js';
import { cli } from '../../support/project.js';
import { ends, fires, MINUTE, startPaging } from './paging.js';
import { message } from './setup.js';

const admin = cli('UADMIN1');
const failing = (action, status) => (event) => event.event_action === action && status;

describe.each([
  ['no key', {}],
  ["the alert's fingerprint", { dedup_key: '{{context.trigger.fingerprint}}' }],
  ['a fixed key', { dedup_key: 'checkout' }],
])('a page with %s', (_, page) => {
  test('is resolved with its alert, and the next outage notifies again', async () => {
    const bot = await startPaging({ page });
    await bot.hear(fires('Down'));
    expect(bot.pager.states()).toEqual(['open']);
    await bot.hear(ends('Down'));
    expect(bot.pager.states()).toEqual(['resolved']);
    const [first] = await bot.hear(fires('Down'));
    expect(bot.pager.states()).toEqual(['resolved', 'open']);
    expect(first.alert.page).toBe('resolved');
  });

  test("is resolved after the pager's outage and a restart, and not the page that came meanwhile", async () => {
    const bot = await startPaging({ page });
    await bot.hear(fires('Down'));
    bot.pager.before = failing('resolve', 503);
    await bot.hear(ends('Down'), fires('Down'));
    for (let hour = 0; hour < 5; hour++) await bot.later(HOUR);
    expect(bot.pager.states()).toEqual(['open', 'open']);
    await bot.restart();
    bot.pager.before = undefined;
    await bot.later(HOUR);
    expect(bot.pager.states()).toEqual(['resolved', 'open']);
  });

  test('notifies again on a rise and not on a fall, and the resolve closes both', async () => {
    const bot = await startPaging({ page });
    for (const severity of ['warning', 'info', 'critical', 'warning', 'critical', 'warning'])
      await bot.hear(fires('Disk', severity));
    expect(bot.pager.incidents.map(({ severity }) => severity)).toEqual(['warning', 'critical']);
    await bot.hear(ends('Disk', 'warning'));
    expect(bot.pager.states()).toEqual(['resolved', 'resolved']);
  });

  test('notifies once in an outage of three days, and is resolved once', async () => {
    const bot = await startPaging({ page });
    await bot.hear(fires('Down'));
    for (const severity of ['critical', 'warning', 'warning', 'warning', 'warning', 'critical']) {
      bot.clock.jump(12 * HOUR);
      await bot.hear(fires('Down', severity));
    }
    await bot.hear(ends('Down'));
    expect(bot.pager.states()).toEqual(['resolved']);
    expect(bot.pager.events.filter((it) => it.event_action === 'resolve')).toHaveLength(1);
  });

  test('notifies again if its incident was closed while the alert fires, or after a day of silence', async () => {
    const bot = await startPaging({ page });
    await bot.hear(fires('Down'));
    bot.pager.incidents[0].state = 'resolved';
    bot.clock.jump(4 * HOUR);
    await bot.hear(fires('Down'));
    bot.clock.jump(25 * HOUR);
    await bot.hear(fires('Down'));
    expect(bot.pager.states()).toEqual(['resolved', 'open', 'open']);
  });
});

test('the resolve takes the route and the environment of its page, and is audited', async () => {
  const routes = { db: { routing_key: 'the-key-of-db-in-eu' } };
  const bot = await startPaging({
    page: { assigned_to: 'db', env: 'eu' },
    connector: { environments: { us: { routing_key: 'the-key-in-us' }, eu: { routes } } },
  });
  await bot.hear(fires('Down'));
  const [paging, resolving] = await bot.hear(ends('Down'));
  expect(bot.pager.incidents).toMatchObject([
    { state: 'resolved', routing_key: 'the-key-of-db-in-eu' },
  ]);
  expect(resolving).toMatchObject({ status: 'completed', parent: paging.id });
  const { records } = await bot.app.audit.search({ tool: 'pagerduty_resolve_incident' }, admin);
  expect(records).toHaveLength(1);
  expect((await bot.app.audit.verify({}, admin)).findings).toEqual([]);
});

test('a route that is set up after the page does not get its resolve', async () => {
  const bot = await startPaging({ page: { assigned_to: 'db' } });
  await bot.hear(fires('Down'));
  const routes = { db: { routing_key: 'the-key-of-db' } };
  const pagerduty = { routing_key: 'the-default-key', events_url: bot.pager.url, routes };
  bot.project.writeConfig({ connectors: { pagerduty } });
  await bot.restart();
  await bot.hear(ends('Down'));
  expect(bot.pager.states()).toEqual(['resolved']);
});

test('a resolve waits for the page that is on its way', async () => {
  const bot = await startPaging();
  let release;
  bot.pager.before = (event) =>
    event.event_action === 'trigger' && new Promise((resolve) => (release = resolve));
  const paging = bot.hear(fires('Down'));
  await eventually(() => release);
  await bot.app.alerts.receiveWebhook(ends('Down'));
  await bot.app.loops.run('alerts', 'schedules');
  expect(await bot.app.runs.list({ limit: 10 })).toHaveLength(1);
  release();
  await paging;
  await bot.runs();
  expect(bot.pager.states()).toEqual(['resolved']);
});

test('a page that may have arrived is resolved, and not tried again', async () => {
  const bot = await startPaging();
  bot.pager.after = failing('trigger', 500);
  await bot.hear(fires('Down'));
  const sent = bot.pager.events.length;
  await bot.hear(ends('Down'));
  const [run] = await bot.later(MINUTE);
  expect(bot.pager.states()).toEqual(['resolved']);
  expect(bot.pager.events.slice(sent).map((it) => it.event_action)).toEqual(['resolve']);
  expect(run.steps.map(({ status }) => status)).toEqual(['skipped', 'done']);
});

test('a page that is still to come when its alert resolves is skipped', async () => {
  const bot = await startPaging({ before: [{ id: 'hold', action: 'wait', for: '10m' }] });
  await bot.hear(fires('Down'));
  await bot.hear(ends('Down'));
  const [run, ...others] = await bot.later(11 * MINUTE);
  expect([run.status, others, bot.pager.events]).toEqual(['completed', [], []]);
  expect(run.steps[1]).toMatchObject({
    status: 'skipped',
    fact: 'The alert has resolved, so the page was dropped.',
  });
});

test('a page that the pager refused has nothing to resolve', async () => {
  const bot = await startPaging();
  bot.pager.before = failing('trigger', 400);
  await bot.hear(fires('Down'));
  expect(await bot.hear(ends('Down'))).toMatchObject([{ status: 'failed' }]);
});

test("alerts that share a skill's key share its incident, until the last resolves", async () => {
  const bot = await startPaging({ page: { dedup_key: 'checkout' } });
  await bot.hear(fires('Slow'), fires('Failing'));
  await bot.hear(ends('Slow'));
  expect(bot.pager.incidents).toMatchObject([{ state: 'open', dedup_key: 'checkout' }]);
  await bot.hear(ends('Failing'));
  expect(bot.pager.states()).toEqual(['resolved']);
});

test("where each severity is reported apart, the warning's resolve leaves the critical page open", async () => {
  const bot = await startPaging();
  const groupBy = ['alertname', 'severity'];
  await bot.hear(fires('Disk', 'warning', groupBy));
  await bot.hear(fires('Disk', 'critical', groupBy));
  await bot.hear(ends('Disk', 'warning', groupBy));
  expect(bot.pager.states()).toEqual(['resolved', 'open']);
  await bot.hear(ends('Disk', 'critical', groupBy));
  expect(bot.pager.states()).toEqual(['resolved', 'resolved']);
});

test('a pause does not hold a resolve', async () => {
  const bot = await startPaging();
  await bot.hear(fires('Down'));
  await bot.app.pauses.pause(null, admin);
  await bot.hear(ends('Down'));
  expect(bot.pager.states()).toEqual(['resolved']);
});

test('a policy can deny the resolve, and the admins are told that the page is still open', async () => {
  const bot = await startPaging({ policies: [rule('no', 'pagerduty_resolve_incident', 'DENY')] });
  await bot.hear(fires('Down'));
  const [paging, resolving] = await bot.hear(ends('Down'));
  expect([bot.pager.states(), resolving.status]).toEqual([['open'], 'denied']);
  expect(paging.alert.page).toBe('left_open');
  expect((await bot.app.store.notices.next()).text).toContain(
    `run ${paging.id} is over, and its page is still open`,
  );
});

test('a heartbeat starts no run', async () => {
  const bot = await startPaging();
  expect(await bot.hear(fires('Watchdog', 'none'))).toEqual([]);
});

test.each([
  [
    [0, 1, 2],
    ['resolved', 'open'],
  ],
  [
    [0, 2, 1],
    ['resolved', 'open'],
  ],
  [[1, 0, 2], ['open']],
  [[1, 2, 0], ['open']],
  [[2, 1, 0], ['open']],
  [[2, 0, 1], ['open']],
])(
  'a firing, its resolve and a new firing that come from Slack in the order %j leave %j',
  async (order, states) => {
    const bot = await startPaging();
    const posts = [message('Down'), message('Down', { state: 'RESOLVED' }), message('Down')];
    for (const index of order) await bot.hear(posts[index]);
    expect(bot.pager.states()).toEqual(states);
    const firing = (await bot.runs()).filter(({ alert }) => alert && !alert.resolvedAt);
    expect(firing.map(({ conversation }) => conversation.thread)).toEqual([posts[2].ts]);
  },
);

test('a firing from history is over if its recovery, in other words, has been heard', async () => {
  const bot = await startPaging();
  const post = (text) => ({ ...message(''), attachments: [], text });
  const down = post('🔴 checkout-api is DOWN: connection refused');
  await bot.hear(post('✅ checkout-api is UP again'));
  const [run] = await bot.hear(down);
  expect([bot.pager.events, run.alert.resolvedAt]).toEqual([[], expect.any(Number)]);
});

test('two bots on one state send each page and each resolve once', async () => {
  const bot = await startPaging();
  const { clock, directory, echo, fix } = bot;
  const apps = [bot.app, await bot.project.open({ clock, directory, tools: [echo, fix] })];
  for (const app of apps) {
    app.worker.serve();
    app.loops.start();
  }
  const names = ['A', 'B', 'C', 'D', 'E', 'F'];
  const toBoth = (body) =>
    Promise.all(apps.flatMap((app) => names.map((name) => app.alerts.receiveWebhook(body(name)))));
  const count = (state) => bot.pager.states().filter((one) => one === state).length;
  for (const outages of [1, 2]) {
    await toBoth(fires);
    await eventually(() => count('open') === names.length);
    await toBoth(ends);
    await eventually(() => count('resolved') === outages * names.length);
  }
  expect(bot.pager.events).toHaveLength(4 * names.length);
});

test("a page that today's config cannot resolve is reported as still open", async () => {
  const bot = await startPaging();
  await bot.hear(fires('Down'));
  const environments = {
    us: { routing_key: 'the-key-in-us' },
    eu: { routing_key: 'the-key-in-eu' },
  };
  bot.project.writeConfig({
    connectors: { pagerduty: { events_url: bot.pager.url, environments } },
  });
  bot.project.writeSkill('respond', {
    trigger: { type: 'webhook' },
    steps: [{ action: 'echo', id: 'look' }],
  });
  await bot.restart();
  await bot.hear(ends('Down'));
  expect((await bot.runs())[0].alert.page).toBe('left_open');
});

test('a replay drops the page that its run dropped', async () => {
  const bot = await startPaging();
  const [run] = await bot.hear(fires('Down'), ends('Down'));
  const { document } = await replayRun(bot.project.loadConfig(), run.id, { tools: [bot.echo] });
  expect([run.steps[0].status, document.difference]).toEqual(['skipped', null]);
});
