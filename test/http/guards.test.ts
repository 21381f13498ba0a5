import { once } from 'node:events';
import { get } from 'node:http';
import { startBot } from '../../src/app/bot.js';
import { webhook } from '../features/alerts/setup.js';
import { startWorkspace } from '../slack/workspace.js';
import { onCleanup } from '../support/project.js';
import { call, jwt, sendUnfinished, sign, webhookToken } from './client.js';

const skills = { hello: 'steps: [{ id: a, action: render, template: Hello }]' };
const metricsToken = 'a-token-for-scrapes';
const body = webhook({ alertname: 'DiskFull' });
const via = (address) => (address ? { 'x-forwarded-for': address } : {});

async function statusOf(url, headers = {}) {
  const [response] = await once(get(url, { headers }), 'response');
  response.resume();
  return response.statusCode;
}

describe('/metrics with no token', () => {
  test('answers on loopback, but not through a proxy on the same host', async () => {
    const { url } = (await startWorkspace({ skills })).bot();
    expect(await statusOf(`${url}/metrics`)).toBe(200);
    expect(await statusOf(`${url}/metrics`, { host: 'localhost:3000' })).toBe(200);
    for (const headers of [
      via('203.0.113.7'),
      { forwarded: 'for=203.0.113.7' },
      { 'x-real-ip': '203.0.113.7' },
      { host: 'bot.example.com' },
    ])
      expect(await statusOf(`${url}/metrics`, headers)).toBe(403);
    const asNginx = sendUnfinished(url, 'GET /metrics HTTP/1.0\r\nHost: 127.0.0.1:3000\r\n\r\n');
    expect(await asNginx.answer).toContain('403');
  });

  test('is refused, with the fix, when the bot listens on every address', async () => {
    const { config, settings, stop } = await startWorkspace({ skills });
    await stop();
    const bot = await startBot(config, settings, { host: '0.0.0.0', port: 0 });
    onCleanup(() => bot.stop());
    const url = bot.url.replace('0.0.0.0', '127.0.0.1');
    expect(await call(`${url}/metrics`)).toMatchObject({
      status: 403,
      body: { fix: expect.stringContaining('http.metrics_token') },
    });
    expect(await statusOf(`${url}/healthz`)).toBe(200);
  });
});

describe('wrong tokens', () => {
  async function setUp(token = webhookToken) {
    const http = { webhook_token: token, metrics_token: metricsToken, jwt };
    const config = { http, mcp_server: { run_as: 'U01MEMBER' } };
    const { bot, clock } = await startWorkspace({ skills, config });
    const send = async (token, from, path = '/webhooks/alertmanager') => {
      const headers = { authorization: `Bearer ${token}`, ...via(from) };
      const post = path === '/metrics' ? {} : { method: 'POST', body: JSON.stringify(body) };
      const response = await fetch(bot().url + path, { headers, ...post });
      await response.text();
      return response.status;
    };
    const guess = async (from = (_index) => '', path?: string) => {
      const statuses = [];
      for (let index = 0; index < 22; index++)
        statuses.push(await send(`guess-${index}`, from(index), path));
      return statuses;
    };
    return { clock, send, guess };
  }
  const limited = [...Array(20).fill(401), 429, 429];

  test.each([
    ['/webhooks/grafana', () => webhookToken, 200],
    ['/metrics', () => metricsToken, 200],
    // The body is no order, which is found only once the token has passed.
    ['/api/runs', () => sign({ sub: 'U01MEMBER' }), 400],
    ['/mcp', () => sign({ sub: 'U01MEMBER' }), 406],
  ])('lock a stranger out of %s for a while, and nobody else', async (path, token, status) => {
    const { clock, send, guess } = await setUp();
    expect(await guess(() => '203.0.113.7', path)).toEqual(limited);
    expect(await send(await token(), '203.0.113.7', path)).toBe(429);
    expect(await send(await token(), '203.0.113.8', path)).toBe(status);
    clock.jump(5 * 60_000);
    expect(await send(await token(), '203.0.113.7', path)).toBe(status);
  });

  test('do not keep alerts out behind a proxy that names no client', async () => {
    const { send, guess } = await setUp();
    expect(await guess()).toEqual(limited);
    expect(await send(webhookToken)).toBe(200);
  });

  test('do not lock out an address that real alerts have come from', async () => {
    const { send, guess } = await setUp();
    expect(await send(webhookToken, '203.0.113.7')).toBe(200);
    await guess(() => '203.0.113.7');
    expect(await send(webhookToken, '203.0.113.7')).toBe(200);
  });

  test('cannot find a short token, whatever address they claim', async () => {
    const { send, guess } = await setUp('hunter2');
    expect(await guess((index) => `203.0.113.${index}`)).toEqual(limited);
    expect(await send('hunter2', '203.0.113.99')).toBe(429);
  });

  test('lock nobody out when one sender repeats its old token', async () => {
    const { send } = await setUp('hunter2');
    for (let index = 0; index < 30; index++) await send('hunter1');
    expect(await send('hunter2')).toBe(200);
  });
});
