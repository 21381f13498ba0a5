import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { startHttpServer } from '../../src/http/server.js';
import { startWorkspace } from '../slack/workspace.js';
import { onCleanup } from '../support/project.js';
import { call, head, jwt, sendUnfinished, webhookToken } from './client.js';

test('with no secrets there are no webhooks and no API', async () => {
  const { bot } = await startWorkspace({ skills: {} });
  for (const path of ['/webhooks/alertmanager', '/webhooks/grafana', '/api/runs', '/api/runs/1']) {
    expect(await call(bot().url + path, { token: 'undefined', body: {} })).toMatchObject({
      status: 404,
      body: { code: 'not_found', fix: expect.stringContaining('"http" in the config') },
    });
  }
});

test.each([
  ['nothing', ''],
  ['half its headers', 'POST /slow HTTP/1.1\r\nHo'],
  ['half its body', `${head('/slow', 'Content-Length: 10')}12345`],
])('a client that sends %s is cut off', async (_what, text) => {
  const routes = new Map([['/slow', (request) => request.resume()]]);
  const server = await startHttpServer({ host: '127.0.0.1', port: 0 }, routes, 300);
  onCleanup(() => server.close());
  const { socket, answer } = sendUnfinished(server.url, text);
  await once(socket, 'close');
  expect(await answer).toMatch('408');
});

test("Slack's endpoint refuses a huge body too", async () => {
  const { bot } = await startWorkspace({ skills: {}, signingSecret: 'a-secret-for-tests' });
  const start = head('/slack/events', 'Content-Length: 999999999') + ' '.repeat(5_000_000);
  const { answer } = sendUnfinished(bot().url, start);
  expect(await answer).toMatch('413');
});

test('the secrets stay out of the record of the config', async () => {
  const config = { http: { webhook_token: webhookToken, jwt } };
  const { project, stop } = await startWorkspace({ skills: {}, config });
  await stop();
  const state = readFileSync(project.path('data/skillrail.db'), 'latin1');
  expect(state).toContain('HS256');
  expect([webhookToken, jwt.secret].filter((secret) => state.includes(secret))).toEqual([]);
});
