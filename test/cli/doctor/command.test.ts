import { readdirSync } from 'node:fs';
import { skillrail } from '../../support/cli.js';
import { makeProject } from '../../support/project.js';
import { fakeService, SECRET } from '../../tools/http/fake-service.js';
import { hello, installed } from './support.js';

test('a sound project passes every check in order, and nothing is written', async () => {
  const { url } = await fakeService({
    headers: { 'content-type': 'application/json' },
    json: { status: 'success', data: [{ id: 'gpt-4o' }] },
  });
  const project = makeProject({
    sql: 'CREATE TABLE orders (id INTEGER)',
    skills: { hello: { ...hello, on_failure: '#ops' } },
    config: {
      models: { default: { provider: 'openai', model: 'gpt-4o', base_url: url } },
      connectors: { prometheus: { url } },
    },
  });
  const { slack, env } = await installed(project, { channels: [{ name: 'ops' }] });
  await skillrail(project, 'manifest');
  const before = readdirSync(project.folder, { recursive: true });

  const { code, json } = await skillrail(project, 'doctor --json --timeout 45s', env);
  expect(json.checks.filter(({ status }) => status !== 'ok')).toEqual([]);
  expect({ code, ok: json.ok }).toEqual({ code: 0, ok: true });
  expect([...new Set(json.checks.map(({ check }) => check))].join(' ')).toBe(
    'config slack_tokens scopes channels manifest roles databases models connectors',
  );
  expect(readdirSync(project.folder, { recursive: true })).toEqual(before);
  expect(new Set(slack.calls.map(({ method }) => method))).toEqual(
    new Set(
      'auth.test bots.info users.info users.conversations conversations.info apps.connections.open apps.manifest.export'.split(
        ' ',
      ),
    ),
  );
  expect(slack.connected).toBe(false);
});

test('it prints each fix, keeps a server from steering the terminal, and exits with 1', async () => {
  const { url } = await fakeService({ status: 401, text: `\u001B[2JNot ${SECRET}` });
  const project = makeProject({ config: { connectors: { loki: { url, token: '${LOKI}' } } } });
  const { code, stdout, stderr } = await skillrail(project, 'doctor --timeout 45s', {
    LOKI: SECRET,
  });
  expect({ code, stderr }).toEqual({ code: 1, stderr: '' });
  expect(stdout).toContain(
    [
      'Connectors',
      '  FAILED   connectors.loki: Loki answered 401: \uFFFD[2JNot [secret].',
      '           Fix: Check the credentials in connectors.loki.',
      '',
      '3 failed, 1 warning, ',
    ].join('\n'),
  );
});

test('a time limit that is no time is bad usage', async () => {
  expect(await skillrail(makeProject(), 'doctor --timeout soon')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--timeout is "soon"'),
  });
});
