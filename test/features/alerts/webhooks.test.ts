import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Inbox } from '../../../src/features/alerts/store/inbox.js';
import { call, head, sendUnfinished, webhookToken as token } from '../../http/client.js';
import { startWorkspace } from '../../slack/workspace.js';
import { eventually } from '../../support/cli.js';

const fixture = (name) =>
  readFileSync(new URL(`fixtures/webhook-${name}.json`, import.meta.url), 'utf8');
const firing = fixture('alertmanager-v4-firing');
const PATH = '/webhooks/alertmanager';
const bearer = `Authorization: Bearer ${token}`;
const basic = (pair) => `Basic ${Buffer.from(pair).toString('base64')}`;

const skills = {
  triage: `
trigger: { type: webhook }
steps: [{ id: say, action: render, template: Seen, outputs: [text] }]`,
};

async function setUp(limits = {}) {
  const workspace = await startWorkspace({
    skills,
    config: { http: { webhook_token: token }, limits },
  });
  // No worker runs, so stored alerts stay in the inbox.
  await workspace.bot().app.loops.stop();
  return {
    ...workspace,
    post: (options, path = PATH) =>
      call(workspace.bot().url + path, { token, body: firing, ...options }),
    stored: async () => (await new Inbox(workspace.bot().app.store.context).waiting(0, 10)).length,
  };
}

test.each([
  ['alertmanager', firing],
  ['grafana', fixture('grafana-firing')],
  ['unknown', '{"title": "Disk is full", "host": "db-1", "status": "firing"}'],
])('an alert from %s that got its 200 starts a run, even after a restart', async (source, body) => {
  const { post, restart, runs } = await setUp();
  const path = `/webhooks/${source === 'unknown' ? 'alert' : source}`;
  expect(await post({ body }, path)).toMatchObject({ status: 200 });
  expect(await runs()).toEqual([]);
  await restart();
  await eventually(async () => (await runs())[0]?.status === 'completed');
  expect(await runs()).toMatchObject([{ via: 'trigger', trigger: { source } }]);
});

test.each([
  [`bearer ${token}`, 200],
  [basic(`anyone:${token}`), 200],
  ['', 401],
  [token, 401],
  [`Bearer ${token.slice(0, -1)}`, 401],
  [`Bearer ${token}x`, 401],
  [basic(`${token}:`), 401],
  [basic(token), 401],
])('Authorization "%s" gets %i', async (authorization, status) => {
  const { post, stored } = await setUp();
  expect((await post({ headers: { authorization } })).status).toBe(status);
  expect(await stored()).toBe(status === 200 ? 1 : 0);
});

test('a wrong token, and a body too large, are refused before the body has come', async () => {
  const { bot, post, stored } = await setUp({ input_bytes: 5000 });
  const answerTo = (text) => sendUnfinished(bot().url, text).answer;
  expect(await answerTo(head(PATH, 'Authorization: Bearer no', 'Content-Length: 9'))).toMatch(
    '401',
  );
  expect(await answerTo(head(PATH, bearer, 'Content-Length: 5001'))).toMatch('413');
  const chunk = `${(5001).toString(16)}\r\n${' '.repeat(5001)}\r\n`;
  expect(await answerTo(head(PATH, bearer, 'Transfer-Encoding: chunked') + chunk)).toMatch('413');

  expect(await post({ body: ' '.repeat(20_000_000) })).toMatchObject({
    status: 413,
    body: {
      code: 'limit_exceeded',
      cause: 'The body is larger than 5,000 bytes.',
      fix: expect.stringContaining('limits.input_bytes'),
    },
  });
  expect(await stored()).toBe(0);
  expect((await post({ body: firing.padEnd(5000) })).status).toBe(200);
});

test('a bad body gets 400 and the cause', async () => {
  const { post, stored } = await setUp();
  for (const [body, cause] of [
    ['', 'not JSON'],
    ['{"alerts": [', 'not JSON'],
    [Buffer.from('{"a": "\xff"}', 'latin1'), 'not JSON'],
    ['{}', 'no list of "alerts"'],
    [`{"alerts": ${'['.repeat(200_000)}${']'.repeat(200_000)}}`, 'alerts[0].status'],
  ]) {
    expect(await post({ body })).toMatchObject({
      status: 400,
      body: { code: 'invalid_input', cause: expect.stringContaining(cause) },
    });
  }
  expect(await stored()).toBe(0);
});

test('a full inbox gets 503, which Alertmanager retries', async () => {
  const { post, stored, errors } = await setUp({ queued_runs: 1 });
  expect((await post()).status).toBe(200);
  expect(await post()).toMatchObject({
    status: 503,
    headers: { 'retry-after': '10' },
    body: { code: 'limit_exceeded', fix: expect.stringContaining('limits.queued_runs') },
  });
  expect([await stored(), errors.splice(0).length]).toEqual([1, 1]);
});

test('so does a store that fails, and only the log says why', async () => {
  const { post, project, errors } = await setUp();
  project.query(
    "CREATE TRIGGER broken BEFORE INSERT ON inbox BEGIN SELECT RAISE(FAIL, 'disk is full'); END",
    'data/skillrail.db',
  );
  expect(await post()).toMatchObject({
    status: 503,
    headers: { 'retry-after': '10' },
    body: { code: 'unavailable', cause: 'The alert could not be stored.' },
  });
  expect(errors.splice(0)).toEqual([[{ error: 'disk is full' }, 'A webhook was not stored']]);
});

test('senders that stall or hang up hold up nobody, and store nothing', async () => {
  const { bot, post, stored } = await setUp();
  const start = head(PATH, bearer, 'Expect: 100-continue', `Content-Length: ${firing.length + 1}`);
  const stalled = Array.from({ length: 50 }, () => sendUnfinished(bot().url, start + firing));
  await Promise.all(stalled.map(({ answer }) => answer));
  expect((await post()).status).toBe(200);
  await Promise.all(stalled.map(({ socket }) => once(socket.end(), 'close')));
  expect(await stored()).toBe(1);
});

test('another method gets 405, and the API stays off', async () => {
  const { post } = await setUp();
  expect(await post({ body: undefined })).toMatchObject({
    status: 405,
    headers: { allow: 'POST' },
  });
  expect((await post({}, '/api/runs')).status).toBe(404);
});
