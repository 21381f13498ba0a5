import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { LLMock } from '@copilotkit/aimock';
import { WebClient } from '@slack/web-api';
import { createEmulator } from 'emulate';
import { startBot } from '../../src/app/bot.js';
import { eventually, skillrail } from '../support/cli.js';
import { onCleanup } from '../support/project.js';
import { shippedProject, weekInSampleData } from '../support/shipped.js';

const SIGNING_SECRET = 'signing-secret';
const INSIGHT = 'Desks carried the week.';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A Web API that this project did not write, holding the bot to the scopes of its manifest. */
async function startEmulate(scopes) {
  const port = await freePort();
  const baseUrl = `http://127.0.0.1:${port}`;
  const token = (name, user, granted) => ({
    token: name,
    user,
    type: 'bot',
    bot_id: `B${user}`,
    scopes: granted,
  });
  const emulator = await createEmulator({
    service: 'slack',
    port,
    baseUrl,
    seed: {
      slack: {
        strict_scopes: true,
        users: [{ name: 'sales', email: 'sales@example.com' }, { name: 'skillbot' }],
        channels: [{ name: 'team' }, { name: 'sales-reports' }],
        tokens: [
          token('xoxb-bot', 'skillbot', scopes),
          token('xoxb-test', 'skillbot', [...scopes, 'channels:join', 'files:read']),
        ],
      },
    },
  });
  onCleanup(() => emulator.close());
  const apiUrl = `${baseUrl}/api/`;
  const client = new WebClient('xoxb-test', { slackApiUrl: apiUrl, retryConfig: { retries: 0 } });
  const { channels } = await client.conversations.list();
  const [team, reports] = ['team', 'sales-reports'].map(
    (name) => channels.find((channel) => channel.name === name).id,
  );
  for (const channel of [team, reports]) await client.conversations.join({ channel });
  const user = (await client.users.list({})).members.find(({ name }) => name === 'sales').id;
  return { apiUrl, client, team, reports, user };
}

function sendSigned(url, fields) {
  const body = new URLSearchParams(fields).toString();
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac('sha256', SIGNING_SECRET)
    .update(`v0:${timestamp}:${body}`)
    .digest('hex');
  const headers = {
    'content-type': 'application/x-www-form-urlencoded',
    'x-slack-request-timestamp': timestamp,
    'x-slack-signature': `v0=${signature}`,
  };
  return fetch(`${url}/slack/events`, { method: 'POST', body, headers });
}

test.each([
  {
    provider: 'anthropic',
    model: 'claude-sonnet-5-5',
    path: '',
    usage: { input_tokens: 1000, output_tokens: 200 },
    cost: 0.004,
  },
  {
    provider: 'openai',
    model: 'gpt-5.4-mini',
    path: '/v1',
    usage: { prompt_tokens: 1000, completion_tokens: 200 },
    cost: 0.00165,
  },
])(
  'the command and its form lead to a report, through emulate and $provider',
  async ({ provider, model, path, usage, cost }) => {
    const mock = new LLMock({ host: '127.0.0.1', port: 0 });
    await mock.start();
    onCleanup(() => mock.stop());
    mock.onMessage('sales team', { content: `- ${INSIGHT}`, usage });
    const project = shippedProject({
      models: { default: { provider, model, api_key: 'test-key', base_url: mock.url + path } },
    });
    const { manifest } = (await skillrail(project, 'manifest --json')).json;
    const { apiUrl, client, team, reports, user } = await startEmulate(
      manifest.oauth_config.scopes.bot,
    );

    // Emulate has no way to read a modal back, so it is taken from emulate's answer to the bot.
    let opened;
    const watchingFetch = async (target, init) => {
      // Emulate lacks this method, and its list of every channel has the same shape.
      const response = await fetch(
        target.replace('users.conversations', 'conversations.list'),
        init,
      );
      if (/views\.(open|update)$/.test(target)) opened = (await response.clone().json()).view;
      return response;
    };
    const settings = { botToken: 'xoxb-bot', signingSecret: SIGNING_SECRET, apiUrl };
    const bot = await startBot(
      project.loadConfig(),
      settings,
      { host: '127.0.0.1', port: 0 },
      { fetch: watchingFetch },
    );
    onCleanup(() => bot.stop());
    const { url } = bot;
    expect((await fetch(`${url}/healthz`)).status).toBe(200);

    const { trigger_id } = await client.apiCall('views.generateTriggerId', { user_id: user });
    const command = {
      command: '/weekly-sales-report',
      text: '',
      user_id: user,
      channel_id: team,
      team_id: 'T000000001',
      trigger_id,
      response_url: `${apiUrl}unused`,
    };
    expect((await sendSigned(url, command)).status).toBe(200);
    const view = await eventually(() => opened?.submit && opened);
    const field = view.blocks.find(({ type }) => type === 'input');
    const selected_option = field.element.options.find(({ text }) => text.text === 'Last week');
    const state = {
      values: {
        [field.block_id]: {
          [field.element.action_id]: { type: field.element.type, selected_option },
        },
      },
    };
    const submission = {
      type: 'view_submission',
      team: { id: 'T000000001' },
      user: { id: user },
      view: { ...view, state },
    };
    expect((await sendSigned(url, { payload: JSON.stringify(submission) })).status).toBe(200);

    const threadIn = async (channel) => {
      const [first] = (await client.conversations.history({ channel })).messages;
      return first ? (await client.conversations.replies({ channel, ts: first.ts })).messages : [];
    };
    const { total } = weekInSampleData(project, 1);
    for (const [channel, ending] of [
      [team, 'Run again'],
      [reports, INSIGHT],
    ]) {
      const thread = await eventually(async () => {
        const text = JSON.stringify(await threadIn(channel));
        return text.includes(ending) && text.includes('.png') && text;
      });
      expect(thread).toContain(total);
      expect(thread).toContain(INSIGHT);
    }
    expect((await skillrail(project, 'runs list --json')).json).toMatchObject([
      { status: 'completed', total_cost_usd: cost },
    ]);
  },
);
