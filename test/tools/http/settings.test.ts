import { connectors } from '../../../src/tools/index.js';
import { makeProject } from '../../support/project.js';
import { failureOf, fakeService, openTool } from './fake-service.js';

const empty = { json: { status: 'success', data: { resultType: 'vector', result: [] } } };
const open = (prometheus, env = {}) => openTool('prometheus_query', { prometheus }, { env });

test('flat settings take any env', async () => {
  const { url, requests } = await fakeService(empty);
  const { tool, call } = open({ url });
  await call({ query: 'up', env: 'anything' });
  expect(tool.needs).toBeUndefined();
  expect(requests).toHaveLength(1);
});

test('several environments share settings, and one must be named', async () => {
  const { url, requests } = await fakeService(empty);
  const environments = { production: null, staging: { url: `${url}/staging`, token: 'own-token' } };
  const { call } = open({ url, token: 'shared-token', environments });
  await call({ query: 'up', env: 'production' });
  await call({ query: 'up', env: 'staging' });
  expect((await failureOf(call({ query: 'up' }))).message).toContain('"env" is required');
  expect(await failureOf(call({ query: 'up', env: 'stagign' }))).toMatchObject({
    code: 'not_configured',
    fix: 'Did you mean "staging"?',
  });
  expect(requests.map(({ path, headers }) => [path, headers.authorization])).toEqual([
    ['/api/v1/query', 'Bearer shared-token'],
    ['/staging/api/v1/query', 'Bearer own-token'],
  ]);
});

test('a lone environment need not be named, and does not stand in for another', async () => {
  const { url, requests } = await fakeService(empty);
  const { call } = open({ environments: { production: { url } } });
  await call({ query: 'up' });
  expect((await failureOf(call({ query: 'up', env: 'staging' }))).code).toBe('not_configured');
  expect(requests).toHaveLength(1);
});

test('an unset variable disables its own environment, with no falling back on shared settings', async () => {
  const { url, requests } = await fakeService(empty);
  const { tool, call } = open({
    url,
    environments: { production: {}, staging: { url: '${STAGING_URL}' } },
  });
  expect(await failureOf(call({ query: 'up', env: 'staging' }))).toMatchObject({
    code: 'not_configured',
    fix: 'Set connectors.prometheus.environments.staging.url in the config. The environment lacks STAGING_URL.',
  });
  await call({ query: 'up', env: 'production' });
  expect(tool.needs).toBeUndefined();
  expect(requests).toHaveLength(1);
});

test.each([
  [{ tenant: 'shop' }, 'connectors.prometheus.url'],
  [{ url: 'http://127.0.0.1', token: '${UNSET}' }, 'connectors.prometheus.token'],
])('%j needs %s', (settings, needs) => {
  expect(open(settings).tool.needs).toBe(needs);
});

test.each([
  [{ promethus: {} }, 'unknown connector "promethus"', 'Did you mean "prometheus"?'],
  [{ loki: { tokn: 'x' } }, 'connectors.loki has no setting "tokn"', 'Did you mean "token"?'],
  [{ loki: { enviroments: {} } }, 'no setting "enviroments"', 'Did you mean "environments"?'],
  [{ loki: { environments: { dev: { ulr: 'x' } } } }, 'environments.dev has no setting', '"url"'],
  [{ loki: { environments: ['dev'] } }, 'must map names', 'Correct it'],
  [{ loki: { password: 123456 } }, '"password" must be text', 'Correct it'],
  [{ loki: { url: 'loki:3100' } }, 'connectors.loki.url is not a URL', 'http://'],
  [{ loki: { url: 'http://a:hunter2@loki' } }, 'has a user, a password', 'settings of their own'],
])('the app does not start with %j', async (connectors, message, fix) => {
  expect(await failureOf(makeProject({ config: { connectors } }).open())).toMatchObject({
    code: 'invalid_input',
    message: expect.stringContaining(message),
    fix: expect.stringContaining(fix),
  });
});

const secretSettings = connectors.flatMap(({ name, settings }) =>
  Object.entries(settings.properties).flatMap(([key, { writeOnly }]) =>
    writeOnly ? [[name, key]] : [],
  ),
);

test.each(secretSettings)('%s.%s is kept secret, however it is given', (name, key) => {
  const settings = { [key]: 'written-out', environments: { staging: { [key]: '${PLAIN}' } } };
  const config = makeProject({ config: { connectors: { [name]: settings } } }).loadConfig({
    PLAIN: 'from-a-variable',
  });
  expect(config.secrets).toEqual(['written-out', 'from-a-variable']);
});
