import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { CURRENT_FORMAT } from '../../../src/store/formats/migrations.js';
import { makeProject } from '../../support/project.js';
import { SECRET } from '../../tools/http/fake-service.js';
import { doctor, hello, installed, lines } from './support.js';

const STATE = 'data/skillrail.db';
const stateOf = async (project) => (await doctor(project)).of('config').at(-1);

test('with a broken config the tokens are still tried, and the rest is skipped', async () => {
  const project = makeProject();
  const { env } = await installed(project);
  project.writeConfig({ skills: '${SOME_TOKEN}' });
  const { of, results } = await doctor(project, { ...env, SOME_TOKEN: SECRET });
  expect(of('config')).toEqual(
    lines(/^failed skillrail.yml:\d+:\d+: .*\[secret\]/, /^skipped skills/, /^skipped state/),
  );
  expect(of('slack_tokens')).toEqual(lines(/^ok/, /^ok/));
  expect(results.slice(5).map(({ status, message }) => `${status} ${message}`)).toEqual(
    Array(7).fill('skipped The config must be right first.'),
  );
});

test('with a broken config, a variable named as a password is still kept secret', async () => {
  const project = makeProject({ config: { policies: '${DB_PWD}' } });
  const { of } = await doctor(project, { DB_PWD: 'plain-words', PWD: project.folder });
  expect(of('config')[0]).toContain(': [secret] does not exist');
});

test.each([
  ['no config', (project) => rmSync(project.configFile), {}, /There is no config file/],
  [
    'a token file that is gone',
    () => {},
    { SLACK_BOT_TOKEN_FILE: '/no/such/file' },
    /does not exist/,
  ],
  [
    'an unknown connector',
    (project) => project.writeConfig({ connectors: { lokki: {} } }),
    {},
    /Did you mean "loki"/,
  ],
])('%s is a failure, not a crash', async (_, spoil, env, cause) => {
  const project = makeProject();
  spoil(project);
  const { of, results } = await doctor(project, env);
  expect(of('config')[0]).toMatch(/^failed skillrail.yml/);
  expect(of('config')[0]).toMatch(cause);
  expect(new Set(results.map(({ check }) => check)).size).toBe(9);
});

test('broken skills and policies fail at their lines, and the databases are still tried', async () => {
  const project = makeProject({
    sql: 'CREATE TABLE orders (id INTEGER)',
    skills: { hello, typo: { steps: [{ id: 'a', action: 'rendr' }] } },
    policies: [{ name: 'p', applies_to: ['nothing'], rules: [] }],
  });
  const { of } = await doctor(project);
  expect(of('config')).toEqual(
    expect.arrayContaining(
      lines(
        /^failed skills\/typo\/skill.yaml:\d+:\d+: .*rendr/,
        /^failed policies\/policies.yaml:\d+/,
        /^failed skills: Withheld.*: typo\./,
        /^failed policies: The bot will not start/,
      ),
    ),
  );
  expect(of('databases')).toEqual(lines(/^ok/, /^ok/));
});

test('a skill that lacks a connector, or a model and a fallback, is a warning', async () => {
  const ask = { id: 'ask', action: 'ai_generate', prompt: 'Hi' };
  const project = makeProject({
    skills: {
      logs: { steps: [{ id: 'a', action: 'prometheus_query', query: 'up' }] },
      poem: { steps: [ask] },
      spare: { steps: [{ ...ask, fallback: 'Hello' }] },
    },
  });
  expect((await doctor(project)).of('config').filter((line) => /^warning \w+:/.test(line))).toEqual(
    lines(
      /logs: Not set up: it needs connectors.prometheus/,
      /poem: No model is configured for ask/,
    ),
  );
});

describe('the state file', () => {
  test('is read while a bot has it open', async () => {
    const project = makeProject();
    await project.open();
    expect(await stateOf(project)).toBe(
      `ok state: ${STATE} is writable, and in format ${CURRENT_FORMAT}.`,
    );
  });

  test.each([
    [
      'DELETE FROM schema_version WHERE version > 1',
      /^warning .* in format 1\. .*skillrail backup/,
    ],
    [`INSERT INTO schema_version VALUES (${CURRENT_FORMAT + 1})`, /^failed .*Upgrade Skillrail/],
    ['DROP TABLE schema_version', /^failed .*another program's database/],
  ])('is judged after %s, and left as it was', async (statement, verdict) => {
    const project = makeProject();
    await (await project.open()).close();
    project.query(statement, STATE);
    const before = readFileSync(project.path(STATE));
    expect(await stateOf(project)).toMatch(verdict);
    expect(readFileSync(project.path(STATE)).equals(before)).toBe(true);
    expect(readdirSync(project.path('data'))).toEqual(['skillrail.db']);
  });

  test.each([
    [
      'text',
      (project) => project.write(STATE, 'Not a database, though long enough to be one.'),
      /not a database/,
    ],
    [
      'a folder',
      (project) => mkdirSync(project.path(STATE), { recursive: true }),
      /unable to open/,
    ],
    ['under a file', (project) => project.write('data', ''), /data is not a folder/],
  ])('fails when it is %s', async (_, spoil, cause) => {
    const project = makeProject();
    spoil(project);
    const line = await stateOf(project);
    expect(line).toMatch(/^failed state/);
    expect(line).toMatch(cause);
  });
});
