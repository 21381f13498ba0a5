import Sqlite from 'better-sqlite3';
import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { SkillrailError } from '../../src/core/errors.js';
import { startWorkspace } from '../slack/workspace.js';
import { eventually } from '../support/cli.js';
import { allow, spyModel, spyTool } from '../support/fakes.js';
import { onCleanup } from '../support/project.js';

const skills = {
  hello: 'steps: [{ id: a, action: peek }]',
  broken: 'steps: [{ id: a, action: fail, retry: { attempts: 2, delay: 0 } }]',
  guarded: 'steps: [{ id: a, action: peek, approval: { approver_role: admin } }]',
};
const tools = () => [
  spyTool('peek'),
  spyTool('fail', { answer: () => Promise.reject(new SkillrailError('unavailable', 'Down.')) }),
];

async function ask({ bot }, path, headers = {}) {
  const response = await fetch(bot().url + path, { headers });
  return { status: response.status, text: await response.text() };
}

/** Each series of a scrape, by its name and labels as written. */
async function scrape(workspace) {
  const lines = (await ask(workspace, '/metrics')).text.matchAll(/^skillrail_(.+) (\S+)$/gm);
  return Object.fromEntries([...lines].map(([, series, value]) => [series, Number(value)]));
}

test('metrics count runs, calls, what waits and what is paused', async () => {
  const workspace = await startWorkspace({ skills, tools: tools() });
  const { member, runs, bot } = workspace;
  for (const command of ['/hello', '/hello', '/broken', '/guarded']) await member.command(command);
  await eventually(async () => {
    const statuses = (await runs()).map(({ status }) => status).sort();
    return statuses.join() === 'completed,completed,failed,waiting_approval';
  });
  await bot().app.pauses.pause('broken', { id: 'U01ADMIN', via: 'slack' });

  expect(await scrape(workspace)).toMatchObject({
    'runs_total{skill="hello",status="completed"}': 2,
    'runs_total{skill="broken",status="failed"}': 1,
    'run_seconds_count{skill="hello"}': 2,
    'calls_total{tool="peek",outcome="done"}': 2,
    'calls_total{tool="fail",outcome="failed"}': 2,
    'live_runs{status="waiting_approval"}': 1,
    'live_runs{status="running"}': 0,
    'skills{state="serving"}': 3,
    'paused{skill="broken"}': 1,
    'slack_connected{mode="socket"}': 1,
    daily_budget_usd: 200,
    file_errors: 0,
  });
});

test('metrics count what models cost', async () => {
  const { models } = spyModel();
  const workspace = await startWorkspace({
    skills: { ask: 'steps: [{ id: a, action: ai_generate, prompt: Hi, max_tokens: 200 }]' },
    config: { models: { default: { provider: 'openai', model: 'spy' } } },
    models,
  });
  await workspace.member.command('/ask');
  await workspace.ended(workspace.member);
  expect(await scrape(workspace)).toMatchObject({
    'model_cost_usd_total{skill="ask",model="spy"}': 0.1,
    'model_tokens_total{model="spy",kind="input"}': 5,
    'model_tokens_total{model="spy",kind="output"}': 100,
    spent_today_usd: 0.1,
  });
});

test.each([
  ['a-token-for-scrapes', [401, 401, 200]],
  ['${UNSET}', [404, 404, 404]],
])('with metrics_token: %s, no, a wrong and the right token get %j', async (token, statuses) => {
  const workspace = await startWorkspace({
    skills: {},
    config: { http: { metrics_token: token } },
  });
  const given = [{}, { authorization: 'Bearer wrong' }, { authorization: `Bearer ${token}` }];
  const answers = await Promise.all(given.map((headers) => ask(workspace, '/metrics', headers)));
  expect(answers.map(({ status }) => status)).toEqual(statuses);
});

test('/readyz fails while the state takes no writes, and only reports that Slack is away', async () => {
  const workspace = await startWorkspace({ skills: {} });
  const readiness = async () => {
    workspace.clock.jump(1000);
    const { status, text } = await ask(workspace, '/readyz');
    return { status, ...JSON.parse(text) };
  };
  expect(await readiness()).toEqual({
    status: 200,
    ready: true,
    phase: 'serving',
    state: 'ok',
    slack: 'connected',
  });

  const state = new Sqlite(workspace.config.state);
  onCleanup(() => state.close());
  state.exec(
    "CREATE TRIGGER full BEFORE INSERT ON cursors BEGIN SELECT RAISE(ABORT, 'disk full'); END",
  );
  expect(await readiness()).toMatchObject({ status: 503, state: 'failing' });
  expect((await ask(workspace, '/healthz')).status).toBe(200);
  expect(workspace.errors.splice(0)).toEqual([
    [{ error: 'disk full' }, 'The state takes no writes'],
  ]);
  state.exec('DROP TRIGGER full');

  const reconnect = workspace.hold('apps.connections.open');
  workspace.slack.dropSocket();
  await eventually(async () => (await readiness()).slack === 'disconnected');
  expect(await readiness()).toMatchObject({ status: 200, ready: true });
  expect((await scrape(workspace))['slack_connected{mode="socket"}']).toBe(0);
  reconnect();
  await eventually(async () => (await readiness()).slack === 'connected');
  for (const [, words] of workspace.errors.splice(0)) expect(words).toContain('WebSocket');
});

test('a drain lets a write finish, keeps what arrives meanwhile, and the next start does the rest', async () => {
  let finish;
  const slow = spyTool('slow', {
    effect: 'write',
    answer: () => new Promise((resolve) => (finish = () => resolve({ value: 1 }))),
  });
  const peek = spyTool('peek');
  const workspace = await startWorkspace({
    skills: {
      two: 'steps: [{ id: a, action: slow }, { id: b, action: peek }]',
      hello: skills.hello,
    },
    policies: [allow('slow')],
    tools: [slow, peek],
  });
  const { member, other, bot } = workspace;
  await member.command('/two');
  await eventually(() => finish);

  const stopped = bot().stop(60_000);
  expect(JSON.parse((await ask(workspace, '/readyz')).text)).toMatchObject({
    ready: false,
    phase: 'draining',
  });
  expect((await ask(workspace, '/healthz')).status).toBe(200);
  await other.command('/hello');
  await workspace.slack.until(() => other.messages().some((it) => textOf(it).includes('/hello')));
  finish();
  await stopped;
  expect(peek.calls).toEqual([]);

  await workspace.restart();
  await eventually(async () =>
    (await workspace.runs()).every(({ status }) => status === 'completed'),
  );
  expect([slow.calls.length, peek.calls.length]).toEqual([1, 2]);
});

test('a question in a drain is answered without waiting for a worker that has stopped', async () => {
  let finish;
  const slow = spyTool('slow', {
    answer: () => new Promise((resolve) => (finish = () => resolve({ value: 1 }))),
  });
  const { member, other, bot, runs } = await startWorkspace({
    skills: { slow: 'steps: [{ id: a, action: slow }]' },
    tools: [slow],
  });
  await member.command('/slow');
  await eventually(() => finish);

  const stopped = bot().stop(60_000);
  other.say('@Skillrail something slow');
  await eventually(async () => (await runs()).length === 2);
  finish();
  await stopped;
  expect(other.everything().map(textOf).join()).toContain('the bot is stopping');
});
