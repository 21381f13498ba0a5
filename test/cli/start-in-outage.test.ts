import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { startSlackStandIn, textOf } from '../../src/authoring/playground/stand-in/index.js';
import { call, webhookToken } from '../http/client.js';
import { alertPost } from '../slack/on-call.js';
import { eventually, launch, skillrail } from '../support/cli.js';
import { makeProject, onCleanup } from '../support/project.js';

const firing = readFileSync(
  new URL('../features/alerts/fixtures/webhook-alertmanager-v4-firing.json', import.meta.url),
  'utf8',
);
const says = (template) => [{ id: 'a', action: 'render', template, outputs: ['text'] }];
const skills = {
  page: { trigger: { type: 'webhook', channel: '#ops' }, steps: says('Paged') },
  watch: { trigger: { type: 'slack_message', channel: '#alerts' }, steps: says('Looked') },
};

/** A bot whose way to Slack's Web API is `down`, `hanging` or `up`, and that can change. */
async function startBehind(state, variables = {}, change = (_method, answer) => answer) {
  const project = makeProject({ skills, config: { http: { webhook_token: webhookToken } } });
  const slack = await startSlackStandIn({
    manifest: (await skillrail(project, 'manifest --json')).json.manifest,
    users: [{ id: 'UMEMBER', name: 'member' }],
    channels: [{ name: 'ops' }, { name: 'alerts' }],
  });
  onCleanup(() => slack.close());
  const way = createServer((asked, response) => {
    if (state === 'down') return response.writeHead(503).end();
    if (state === 'hanging') return;
    const headers = { ...asked.headers, host: new URL(slack.url).host };
    const onward = request(slack.url + asked.url, { method: 'POST', headers }, (answer) => {
      const method = asked.url.split('/').at(-1);
      void json(answer).then((body) => response.end(JSON.stringify(change(method, body))));
    });
    asked.pipe(onward.on('error', () => response.destroy()));
  }).listen(0, '127.0.0.1');
  await once(way, 'listening');
  onCleanup(() => (way.closeAllConnections(), way.close()));
  const bot = launch(project, ['start'], {
    SLACK_API_URL: `http://127.0.0.1:${way.address().port}/api/`,
    SLACK_BOT_TOKEN: slack.botToken,
    SLACK_APP_TOKEN: slack.appToken,
    PORT: '0',
    ...variables,
  });
  return { project, slack, bot, comeBack: () => (state = 'up') };
}

const HTTP = { SLACK_APP_TOKEN: '', SLACK_SIGNING_SECRET: 'a-secret-for-tests' };

test.each([
  ['down', 'socket', {}, 'connected'],
  ['hanging', 'socket', {}, 'connected'],
  ['down', 'http', HTTP, 'http'],
])(
  'with Slack %s, in %s mode, it serves webhooks, and catches up when Slack is back',
  async (state, mode, variables, whenBack) => {
    const { project, slack, bot, comeBack } = await startBehind(state, variables);
    const [, url] = await bot.printed(/"url":"([^"]+)"/);
    const metrics = async () => (await fetch(`${url}/metrics`)).text();
    expect((await call(`${url}/readyz`)).body).toMatchObject({
      ready: true,
      slack: 'disconnected',
    });
    expect(await metrics()).toContain(`skillrail_slack_connected{mode="${mode}"} 0`);

    const alert = slack.postAsBot('alerts', alertPost('DiskFull'));
    await call(`${url}/webhooks/alertmanager`, { token: webhookToken, body: firing });
    await bot.printed(/"status":"completed"/);
    const member = slack.as('UMEMBER');
    expect(member.messages('ops')).toEqual([]);

    comeBack();
    const shows = (words, messages) => messages.some((it) => textOf(it).includes(words));
    await slack.until(() => shows('Paged', member.everything()), 45_000);
    await slack.until(() => shows('Looked', member.thread(alert)), 45_000);
    await eventually(async () => (await call(`${url}/readyz`)).body.slack === whenBack);
    expect(await metrics()).not.toMatch(/^skillrail_slack_connected.* 0$/m);
    expect(await bot.kill('SIGTERM')).toBe(0);
    expect((await skillrail(project, 'runs list --json')).json).toHaveLength(2);
  },
);

test('it stops cleanly while Slack is still down', async () => {
  const { bot } = await startBehind('down');
  await bot.printed(/Skillrail is ready/);
  expect(bot.seen.stderr).toContain('HTTP 503');
  expect(await bot.kill('SIGTERM')).toBe(0);
});

test.each(['SLACK_BOT_TOKEN', 'SLACK_APP_TOKEN'])(
  'a wrong %s stops it once Slack is back to say so',
  async (name) => {
    const { bot, comeBack } = await startBehind('down', { [name]: 'xoxb-wrong' });
    await bot.printed(/Skillrail is ready/);
    comeBack();
    const { code, stderr } = await bot.result();
    expect(stderr).toContain(`Slack refused ${name} (invalid_auth).`);
    expect(code).toBe(2);
  },
);

test('a token for a whole Enterprise Grid organisation is refused, with what to do', async () => {
  const orgWide = { is_enterprise_install: true, team_id: 'E01ORG', enterprise_id: 'E01ORG' };
  const { bot } = await startBehind('up', {}, (method, answer) =>
    method === 'auth.test' ? { ...answer, ...orgWide } : answer,
  );
  const { code, stderr } = await bot.result();
  expect(stderr).toMatch(/Enterprise Grid[^]*in that workspace alone/);
  expect(code).toBe(2);
});
