import { existsSync } from 'node:fs';
import { startSlackStandIn, textOf } from '../../src/authoring/playground/stand-in/index.js';
import { launch, skillrail } from '../support/cli.js';
import { makeProject, onCleanup } from '../support/project.js';

const hello = { steps: [{ id: 'a', action: 'render', template: 'Still here' }] };

async function workspaceFor(project) {
  const { manifest } = (await skillrail(project, 'manifest --json')).json;
  const slack = await startSlackStandIn({
    manifest,
    users: [{ id: 'UMEMBER', name: 'member' }],
    channels: [{ name: 'general' }],
  });
  onCleanup(() => slack.close());
  // As Notepad saves it.
  const lines = [
    '# 설정',
    `SLACK_BOT_TOKEN=${slack.botToken}`,
    `SLACK_APP_TOKEN="${slack.appToken}"`,
    `SLACK_API_URL=${slack.apiUrl}`,
    'PORT=0',
  ];
  project.write('.env', `\uFEFF${lines.join('\r\n')}\r\n`);
  const member = slack.as('UMEMBER');
  const seen = () => member.everything().map(textOf).join('\n');
  return { slack, member, seen, sees: (text) => slack.until(() => seen().includes(text), 45_000) };
}

test.each([
  ['an infinite Python loop', { action: 'execute_code', code: 'while True:\n  pass' }],
  [
    'an infinite JavaScript loop',
    { action: 'execute_code', language: 'javascript', code: 'for (;;) {}' },
  ],
  [
    'an endless query',
    {
      action: 'database_query',
      query:
        'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n',
    },
  ],
  [
    'a template with minutes of work',
    {
      action: 'render',
      template: `{{#each ['a'${" | replace('a', 'aaaaaaaaaa')".repeat(5)} | split('')] as |all|}}{{#each all}}{{all | where(0, 'b') | length}}{{/each}}{{/each}}`,
    },
  ],
])('%s stops at its limit, and the bot answers meanwhile', async (_name, step) => {
  const endless = { steps: [{ id: 'spin', timeout: 8, ...step }] };
  const project = makeProject({ sql: 'CREATE TABLE t (n)', skills: { hello, endless } });
  const { member, seen, sees } = await workspaceFor(project);
  const bot = launch(project, ['start']);
  const [, url] = await bot.printed(/"url":"([^"]+)"/);

  await member.command('/endless');
  await sees('Cancel');
  await member.command('/hello');
  await sees('Still here');
  expect((await fetch(`${url}/healthz`)).status).toBe(200);
  expect(seen()).not.toContain('time limit');

  await sees('stopped at its time limit of 8s');
  expect(await bot.kill('SIGTERM')).toBe(0);
});

test('it logs JSON lines with run ids, reloads edits, and exits cleanly on SIGTERM', async () => {
  const project = makeProject({ skills: { hello } });
  const { slack, member, sees } = await workspaceFor(project);
  const bot = launch(project, ['start']);
  const [, url] = await bot.printed(/"url":"([^"]+)"/);

  project.writeSkill('hello', 'steps: [');
  await bot.printed(/with the last good version/);
  await member.command('/hello');
  await sees('Still here');
  const metrics = await (await fetch(`${url}/metrics`)).text();
  expect(metrics).toMatch(/^skillrail_file_errors 1$/m);
  expect(metrics).toContain('process_resident_memory_bytes');
  project.writeSkill('hello', { steps: [{ id: 'a', action: 'render', template: 'Edited' }] });
  await bot.printed(/"changed":\["hello"\]/);
  await member.command('/hello');
  await sees('Edited');
  expect(await bot.kill('SIGTERM')).toBe(0);

  const lines = bot.seen.stderr
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const [{ run_id: run }] = (await skillrail(project, 'runs list --json')).json;
  expect(lines.filter((line) => line.run === run)).toMatchObject([
    { msg: 'A run started', skill: 'hello', user: 'UMEMBER', via: 'slack' },
    { msg: 'A run ended', status: 'completed' },
  ]);
  expect(lines).toContainEqual(
    expect.objectContaining({ level: 50, file: 'skills/hello/skill.yaml' }),
  );
  expect(lines.at(-1).msg).toBe('Skillrail has stopped');
  expect(bot.seen.stderr).not.toContain(slack.botToken);
});

test('with a token, the command line posts to Slack itself', async () => {
  const steps = ['One', 'Two'].map((text) => ({
    id: text,
    action: 'slack_send_message',
    channel: '#general',
    text,
  }));
  const project = makeProject({ skills: { post: { steps } } });
  const { member } = await workspaceFor(project);
  expect((await skillrail(project, 'run post --as UMEMBER --json')).json.status).toBe('completed');
  expect(member.messages().map(textOf)).toEqual(['One', 'Two']);
});

test("the playground leaves the config's state and roles alone", async () => {
  const project = makeProject({ skills: { hello } });
  const playground = launch(project, ['playground', '--port', '0']);
  await playground.printed(/The playground is at/);
  expect(await playground.kill('SIGINT')).toBe(0);
  expect(existsSync(project.path('data'))).toBe(false);
  expect((await skillrail(project, 'run hello --as U0ADMIN')).code).toBe(3);
});

test('the playground says where it takes webhooks', async () => {
  const token = 'a-token-for-the-webhooks';
  const project = makeProject({ skills: { hello }, config: { http: { webhook_token: token } } });
  const playground = launch(project, ['playground', '--port', '0']);
  const [, base] = await playground.printed(/Webhooks go to (\S+)…/);
  const { status } = await fetch(`${base}alert`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: JSON.stringify({ title: 'api is down' }),
  });
  expect([status, await playground.kill('SIGINT')]).toEqual([200, 0]);
});
