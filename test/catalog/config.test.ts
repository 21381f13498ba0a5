import { join } from 'node:path';
import { loadConfig, readEnvironment, readVariable } from '../../src/catalog/index.js';
import { defaultLimits } from '../../src/core/limits.js';
import { expectMarked, folderWith, thrownBy } from './project.js';

function load(yaml, env = {}, files = {}) {
  const folder = folderWith({ 'skillrail.yml': yaml, ...files });
  return { folder, ...loadConfig(join(folder, 'skillrail.yml'), env) };
}

const roles = 'roles: { admin: [U1] }\n';

test('needs only roles', () => {
  const { config, folder } = load(`${roles}models:\n`, {}, { 'skills/README.md': '' });
  expect(config).toEqual({
    file: join(folder, 'skillrail.yml'),
    timezone: 'UTC',
    customTools: { http: [], mcp: [], modules: [] },
    autonomy: { minDecisions: 100, minApprovalRate: 0.99 },
    alerts: {
      cooldownMs: 1_800_000,
      catchUpMs: 3_600_000,
      levels: {},
      production: [],
      automatic: { classes: [], skills: [], namespaces: [], maxPerTarget: 2, perMs: 3_600_000 },
    },
    state: join(folder, 'data/skillrail.db'),
    skills: [join(folder, 'skills')],
    packs: [],
    policies: [],
    roles: [{ name: 'admin', members: ['U1'] }],
    databases: {},
    missing: [],
    models: {},
    connectors: {},
    services: {},
    masking: { internalDomains: [], block: [] },
    limits: defaultLimits,
    cliDecisions: true,
    allowExternalChannels: false,
    variables: [],
    secrets: [],
  });
});

test('keeps roles in their written order, and reads limits', () => {
  const { config } = load(
    'roles: { b: U1, 2: [], a: ["@x"] }\nlimits:\n  tool_timeout: 2m\n  daily_cost_usd: ${CAP}',
    { CAP: '12.5' },
  );
  expect(config.roles.map(({ name }) => name)).toEqual(['b', '2', 'a']);
  expect(config.limits).toMatchObject({ tool_timeout: 120, daily_cost_usd: 12.5 });
});

test('a lone read-only database is the default, and a writable one never', () => {
  const defaults = (databases) =>
    Object.values(load(`${roles}databases: ${databases}`).config.databases).map((db) => db.default);
  expect(defaults('{ a: { url: "sqlite:a" } }')).toEqual([true]);
  expect(defaults('{ a: { url: "sqlite:a", writable: true } }')).toEqual([false]);
  expect(defaults('{ a: { url: "sqlite:a" }, b: { url: "sqlite:b" } }')).toEqual([false, false]);
});

test('variables stay data, and secrets are gathered', () => {
  const key = 'sk: "a" #b ${OTHER}\nroles: {}';
  const { config, folder } = load(
    `${roles}databases:
  a: { url: "postgresql://bot:\${PW}@127.0.0.1/a" }
  b: { url: "sqlite:./b.db" }
models:
  default: { provider: openai, model: "\${MODEL}", api_key: "\${K}" }
connectors:
  wiki: { auth: "Bearer \${WIKI_TOKEN}", note: "$\${KEPT}" }`,
    { K: key, PW: 'p@/#', MODEL: 'm', WIKI_TOKEN: 'wiki-1', SLACK_BOT_TOKEN: 'xoxb-1' },
  );
  expect(config.models.default).toEqual({
    provider: 'openai',
    model: 'm',
    apiKey: key,
    missing: [],
  });
  expect(config.databases.a.url).toBe('postgres://bot:p%40%2F%23@127.0.0.1/a');
  expect(config.databases.b.url).toBe(`sqlite:${join(folder, 'b.db')}`);
  expect(config.connectors.wiki.settings).toEqual({ auth: 'Bearer wiki-1', note: '${KEPT}' });
  expect(new Set(config.secrets)).toEqual(new Set([key, 'p@/#', 'p%40%2F%23', 'wiki-1', 'xoxb-1']));
});

test('an unset variable leaves only its own entry unconfigured', () => {
  const { config, diagnostics } = load(
    `${roles}databases: { a: { url: "\${A_URL}" }, b: { url: "sqlite:b" } }
models: { default: { provider: anthropic, model: m, api_key: "\${KEY}" } }`,
    { KEY: '' },
  );
  expect(config.databases).toMatchObject({ a: { missing: ['A_URL'] }, b: { missing: [] } });
  expect(config.models.default).toEqual({ provider: 'anthropic', model: 'm', missing: ['KEY'] });
  expect(diagnostics.map(({ severity }) => severity)).toEqual(['warning', 'warning']);
});

test('reports every fault', () => {
  expectMarked(
    (yaml) => thrownBy(() => load(yaml)).diagnostics,
    `timezone: ▸Asia/Seol
state: ▸mysql://127.0.0.1/state
skills: ▸./recipes
roles:
  admin: ▸\${ADMIN}
  sales: ▸U1, U2
databases:
  a: { url: ▸a.db, writable: true, default: ▸true }
models:
  default: { provider: ▸antropic, model: m }
masking: { block: [▸(] }
limits: { ▸tool_timout: 1, code_timeout: ▸0 }`,
    [
      '"Asia/Seoul"',
      'or a postgres:// URL',
      'does not exist',
      'ADMIN is not set',
      '[a, b]',
      'sqlite:',
      'never the default',
      '"anthropic"',
      'RE2',
      '"tool_timeout"',
      'more than zero',
    ],
  );
});

test('a fault never shows a secret from its line', () => {
  const error = thrownBy(() =>
    load(`${roles}databases: { a: { url: "mysql://u:hunter2@h/a", x: 1 } }
models: { a: { provider: x, model: m, api_key: sk-live } }`),
  );
  expect(error.diagnostics).toHaveLength(2);
  expect(error.message + JSON.stringify(error.diagnostics)).not.toMatch(/hunter2|sk-live/);
});

test.each([
  'db_pass: hunter2',
  'pwd: hunter2',
  'password: "hunter,2"',
  `password: "hunter'2", x: 1`,
  "token: 'hunter''2'",
  '"password": "hunter2"',
  '"api_key":"hunter2"',
  'url: "https://h/?pwd=hunter2"',
])('a fault never shows the secret of %s', (setting) => {
  const { diagnostics } = thrownBy(() => load(`${roles}limits: { ${setting} }`));
  expect(diagnostics[0].excerpt).toBe(
    `limits: { ${setting} }`.replace(/hunter.*2/, (secret) => '*'.repeat(secret.length)),
  );
});

test('a missing config is bad input', () => {
  const error = thrownBy(() => loadConfig(join(folderWith({}), 'skillrail.yml'), {}));
  expect(error).toMatchObject({ code: 'invalid_input', fix: expect.stringContaining('--config') });
});

test('reads .env under the real environment', () => {
  const folder = folderWith({ '.env': '\uFEFFA=하나\r\nB="two"\r\nC=saved\r\nD=\r\n', key: 'k\n' });
  const env = readEnvironment(folder, { B: '', C: 'real', D_FILE: join(folder, 'key') });
  expect(['A', 'B', 'C', 'D', 'E'].map((name) => readVariable(env, name))).toEqual([
    '하나',
    'two',
    'real',
    'k',
    undefined,
  ]);
  expect(() => readVariable({ X_FILE: join(folder, 'gone') }, 'X')).toThrow('X_FILE');
});

test.each([
  ['{ routing_key: "${KEY}" }', 'the connector "pagerduty" cannot be used'],
  [
    '{ routing_key: k, routes: { shop: { routing_key: "${KEY}" } } }',
    'pages for the route "shop" go to the default routing key',
  ],
  [
    '{ routing_key: k, environments: { eu: { routes: { shop: { routing_key: "${KEY}" } } } } }',
    'pages for the route "shop" go to the default routing key',
  ],
  [
    '{ environments: { us: { routing_key: k }, eu: { routing_key: "${KEY}" } } }',
    'the connector "pagerduty" cannot be used in "eu"',
  ],
])('an unset variable in %s is said to cost only what it does', (settings, effect) => {
  const { diagnostics } = load(`${roles}connectors: { pagerduty: ${settings} }`);
  expect(diagnostics.map(({ message }) => message)).toEqual([
    `KEY is not set, so ${effect}. Set it in the environment or in .env.`,
  ]);
});
