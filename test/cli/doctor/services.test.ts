import { existsSync, readFileSync } from 'node:fs';
import { connectors } from '../../../src/tools/index.js';
import { root, skillrail } from '../../support/cli.js';
import { makeProject } from '../../support/project.js';
import { fakeService, SECRET } from '../../tools/http/fake-service.js';
import { scanners } from '../../tools/review/scanners.js';
import { doctor, lines } from './support.js';

const check = async (name, config, env, options) =>
  (await doctor(makeProject({ config }), env, options)).of(name);

test('databases: one that answers, one that is empty, one that is gone, one that is no database, one unset', async () => {
  const databases = {
    shop: { url: 'sqlite:./shop.db', sample: true },
    empty: { url: 'sqlite:./empty.db' },
    gone: { url: 'sqlite:./gone.db', writable: true },
    text: { url: 'sqlite:./skillrail.yml' },
    unset: { url: '${UNSET_URL}' },
  };
  const sql = 'CREATE TABLE a (x, y); CREATE TABLE b (x)';
  const project = makeProject({ sql, config: { databases }, files: { 'empty.db': '' } });
  expect((await doctor(project)).of('databases')).toEqual(
    lines(
      /^ok databases.shop: SQLite shows 2 tables of sample data/,
      /^warning .*no table/,
      /^failed .*no file at gone.db/,
      /^failed .*not a database/,
      /^skipped .*Set UNSET_URL/,
    ),
  );
  expect(existsSync(project.path('gone.db'))).toBe(false);
});

describe('models', () => {
  const listing = (...ids) => ({
    headers: { 'content-type': 'application/json' },
    json: { data: ids.map((id) => ({ id })) },
  });
  const byPath =
    (routes) =>
    ({ path }) =>
      routes[path] ?? { status: 404 };
  const claude = { provider: 'anthropic', model: 'claude-sonnet-4-5' };
  const gpt = { provider: 'openai', model: 'gpt-4o' };

  test.each([
    [
      'an alias',
      claude,
      byPath({
        '/v1/models/claude-sonnet-4-5': {
          ...listing(),
          json: { id: 'claude-sonnet-4-5-20250929' },
        },
      }),
      /^ok/,
    ],
    [
      'a retired one',
      claude,
      byPath({ '/v1/models': listing('claude-sonnet-4-6') }),
      /^failed .*Did you mean "claude-sonnet-4-6"/,
    ],
    ['a proxy with no list', claude, byPath({}), /^skipped .*404/],
    ['a listed one', gpt, byPath({ '/models': listing('o3', 'gpt-4o') }), /^ok/],
    ['a tagged one', gpt, listing('gpt-4o:latest'), /^ok/],
    ['an unlisted one', gpt, listing('llama3'), /^failed .*such as llama3/],
    ['an address without /v1', gpt, byPath({}), /^failed .*ends in \/v1/],
    ['a login page', claude, { text: '<html>' }, /^failed .*lists no model/],
    ['a wrong key', claude, { status: 401, text: SECRET }, /^failed .*models.default.api_key/],
    ['a rate limit', gpt, { status: 429 }, /^skipped .*429/],
    ['an echoed key', gpt, { status: 500, text: SECRET }, /^failed .*500/],
  ])('%s', async (_, model, answer, verdict) => {
    const { url, requests } = await fakeService(answer);
    const found = await check('models', {
      models: { default: { ...model, base_url: url, api_key: SECRET } },
    });
    expect(found).toEqual(lines(/^ok models.default.price/, verdict));
    expect(found.join()).not.toContain(SECRET);
    for (const { method, headers } of requests) {
      expect(method).toBe('GET');
      expect(JSON.stringify(headers)).toContain(SECRET);
    }
  });

  test('an unpriced one fails, and none without its settings is asked at a default host', async () => {
    const models = {
      unpriced: { provider: 'openai', model: 'our-own', api_key: '${UNSET_KEY}' },
      local: { ...gpt, api_key: SECRET, base_url: '${UNSET_URL}' },
      keyless: claude,
      unnamed: { ...gpt, model: '${UNSET_MODEL}', api_key: SECRET },
    };
    expect(await check('models', { models }, { ANTHROPIC_API_KEY: SECRET })).toEqual(
      lines(
        /^failed .*No price is known for our-own.*models.unpriced.price/,
        /^skipped .*UNSET_KEY/,
        /^ok/,
        /^skipped .*UNSET_URL/,
        /^ok/,
        /^failed .*no API key/,
        /^skipped/,
        /^skipped/,
      ),
    );
  });

  test('a redirect does not take the key elsewhere', async () => {
    const elsewhere = await fakeService(listing());
    const { url } = await fakeService({ status: 307, headers: { location: elsewhere.url } });
    const found = await check('models', {
      models: { default: { ...claude, base_url: url, api_key: SECRET } },
    });
    expect(found[1]).toMatch(/^failed .*307/);
    expect(elsewhere.requests).toEqual([]);
  });
});

describe('connectors', () => {
  const token = { token: SECRET };
  const repository = 'acme/shop';
  const cases = [
    ['codecov', token, '/api/v2/github/', { results: [] }],
    ['codecov', { ...token, repository }, '/api/v2/github/acme/repos/shop/', { name: 'shop' }],
    ['confluence', { ...token, email: 'a@example.com' }, '/wiki/api/v2/spaces', { results: [{}] }],
    ['datadog', { api_key: SECRET, app_key: `app-${SECRET}` }, '/api/v1/query', { status: 'ok' }],
    ['elasticsearch', { api_key: SECRET }, '/skillrail-doctor-*/_search', { hits: {} }],
    ['github', token, '/', { repository_url: 'x' }],
    ['github', { ...token, repository }, '/repos/acme/shop', { full_name: repository }],
    [
      'jenkins',
      { ...token, username: 'bot' },
      '/whoAmI/api/json',
      { name: 'bot', anonymous: false },
    ],
    ['jira', token, '/rest/api/3/myself', { accountId: '1' }],
    ['kubernetes', token, '/api', { versions: ['v1'] }],
    ['loki', token, '/loki/api/v1/labels', { status: 'success' }],
    ['pagerduty', { api_key: SECRET }, '/incidents', { incidents: [] }],
    ['prometheus', { username: 'bot', password: SECRET }, '/api/v1/query', { status: 'success' }],
    ['zendesk', token, '/api/v2/users/me', { user: { id: 7 } }],
  ];
  async function against(name, settings, answer) {
    const { url, requests } = await fakeService(answer);
    return {
      requests,
      found: await check('connectors', { connectors: { [name]: { url, ...settings } } }),
    };
  }

  test('every service has a case here', () => {
    const services = connectors.filter((one) => 'service' in one).map(({ name }) => name);
    expect(new Set(cases.map(([name]) => name))).toEqual(new Set(services));
  });

  test.each(cases)(
    '%s is sent one read, and a refusal or a stranger fails (%#)',
    async (name, settings, path, json) => {
      const good = await against(name, settings, { json });
      expect(good.found).toEqual(lines(`^ok connectors.${name}`));
      expect(good.requests).toMatchObject([{ method: 'GET', path }]);

      const credential = ({ headers }) => headers.authorization ?? headers['dd-application-key'];
      const refused = await against(name, settings, (request) => ({
        status: 401,
        text: `No ${credential(request)}`,
      }));
      expect(refused.found).toEqual(lines(/^failed .*401: No .*\[secret\].*Check the credentials/));
      expect(refused.found[0]).not.toContain(credential(good.requests[0]).slice(-20));

      expect((await against(name, settings, { json: {} })).found).toEqual(
        lines(/^failed .*not what was expected/),
      );
    },
  );

  test.each([
    [
      'jenkins',
      { ...token, username: 'bot' },
      { json: { name: 'anonymous', anonymous: true } },
      [/^failed .*anonymous/],
    ],
    ['zendesk', token, { json: { user: { id: null } } }, [/^failed .*anonymous/]],
    ['confluence', token, { json: { results: [] } }, [/^failed .*no space/]],
    ['loki', token, { status: 404 }, [/^failed .*Check the address in connectors.loki/]],
    [
      'loki',
      token,
      { status: 429, headers: { 'retry-after': '60' } },
      [/^skipped .*Try again in 1m/],
    ],
    ['loki', token, { status: 503, headers: { 'retry-after': '60' } }, [/^failed/]],
    [
      'pagerduty',
      { api_key: SECRET, routing_key: SECRET },
      { json: { incidents: [] } },
      [/^ok/, /^skipped .*without paging/],
    ],
  ])('%s is not ok on half an answer (%#)', async (name, settings, answer, expected) => {
    expect((await against(name, settings, answer)).found).toEqual(lines(...expected));
  });

  test('each environment is tried, and nothing unconfigured is asked at its default host', async () => {
    const { url } = await fakeService({ json: { status: 'success' } });
    const config = {
      prometheus: { environments: { production: { url }, staging: { url: '${STAGING_URL}' } } },
      github: { ...token, url: '${GITHUB_URL}' },
      codecov: {},
      pagerduty: { routing_key: SECRET },
    };
    expect(await check('connectors', { connectors: config })).toEqual(
      lines(
        /^ok .*environments.production/,
        /^skipped .*environments.staging.*STAGING_URL/,
        /^skipped .*github.*GITHUB_URL/,
        /^failed .*connectors.codecov.token/,
        /^skipped .*pagerduty/,
      ),
    );
  });

  test('a server that never answers fails at the time limit', async () => {
    const { url } = await fakeService('hang');
    const config = {
      connectors: { loki: { url } },
      mcp: { slow: { url, tools: { echo: null } } },
      tools: {
        get: {
          description: 'Gets.',
          effect: 'read',
          method: 'GET',
          url,
          path: '/status',
          input: { properties: { verbose: { type: 'boolean' } } },
        },
      },
    };
    expect(await check('connectors', config, {}, { timeoutMs: 200 })).toEqual(
      Array(3).fill(expect.stringMatching(/^failed .*no answer within 200ms/)),
    );
  });

  test('the scanners are run with their settings', async () => {
    const { eslint, semgrep, write, path } = scanners();
    expect(await check('connectors', { connectors: { eslint, semgrep } })).toEqual(
      lines(/^ok .*semgrep/, /^ok .*eslint/),
    );
    write('eslint.config.mjs', 'export default [');
    const broken = { eslint, semgrep: { ...semgrep, command: path('nothing') } };
    expect(await check('connectors', { connectors: broken })).toEqual(
      lines(/^failed .*Install Semgrep/, /^failed .*SyntaxError/),
    );
  });

  test('an HTTP tool is called only if it just gets', async () => {
    const { url, requests } = await fakeService(({ path }) => ({
      status: Number(path.split('/')[2]),
      json: {},
    }));
    const closed = await fakeService({});
    await closed.close();
    const write = (id) => ({
      description: 'Does.',
      url,
      auth: token,
      method: 'POST',
      path: '/orders/{id}',
      input: { required: ['id'], properties: { id: { type: 'string' } } },
      ...(id && { example: { input: { id }, body: {} } }),
    });
    const read = (id) => ({ ...write(id), effect: 'read', method: 'GET' });
    const tools = {
      found: read('200'),
      refused: read('401'),
      made_up: read('404'),
      no_example: read(),
      pay: write('201'),
      hook: { ...write('202'), method: 'GET' },
      down: { ...write('201'), url: closed.url },
      unset: { ...read('200'), auth: { token: '${PAY_TOKEN}' } },
    };
    expect(await check('connectors', { tools })).toEqual(
      lines(
        /^ok tools.found/,
        /^failed .*credentials in tools.refused/,
        /^skipped .*may be made up/,
        /^skipped .*no example/,
        /^skipped .*credentials were not tried/,
        /^skipped tools.hook/,
        /^failed tools.down: .*could not be reached/,
        /^skipped .*PAY_TOKEN/,
      ),
    );
    expect(requests.map(({ method, path }) => `${method} ${path}`).sort()).toEqual([
      'GET /orders/200',
      'GET /orders/401',
      'GET /orders/404',
    ]);
    expect(
      await check('connectors', { tools: { down: tools.down } }, { HTTPS_PROXY: url }),
    ).toEqual(lines(/^skipped .*not contacted/));
    expect(await check('connectors', { tools: { down: tools.down } }, { HTTPS_PROXY: '' })).toEqual(
      lines(/^failed .*could not be reached/),
    );
  });

  test('an MCP server is held to its snapshot', async () => {
    const everything = `${root}node_modules/@modelcontextprotocol/server-everything/dist/index.js`;
    const demo = { command: process.execPath, args: [everything], tools: { echo: null } };
    const project = makeProject({ config: { mcp: { demo } } });
    await skillrail(project, 'tools snapshot');
    const { snapshotFile } = project.loadConfig().customTools.mcp[0];
    const saved = readFileSync(snapshotFile, 'utf8');
    project.write('reworded.json', saved.replace('Echoes', 'Repeats'));
    const like = (name, rest) => ({ ...demo, tools: { echo: { as: name } }, ...rest });
    project.writeConfig({
      mcp: {
        demo,
        reworded: like('b', { snapshot: 'reworded.json' }),
        unseen: like('c'),
        dead: like('d', { command: project.path('nothing') }),
        unset: like('e', { env: { KEY: '${UNSET_KEY}' } }),
      },
    });
    expect((await doctor(project)).of('connectors')).toEqual(
      lines(
        /^ok mcp.demo/,
        /^warning .*description/,
        /^failed .*echo is new.*tools snapshot/,
        /^failed .*could not be reached/,
        /^skipped .*UNSET_KEY/,
      ),
    );
  });
});
