import { existsSync, readdirSync } from 'node:fs';
import { AutonomyStore } from '../../src/features/autonomy/store.js';
import { skillrail } from '../support/cli.js';
import { cli, makeProject } from '../support/project.js';
import { format1, format2 } from '../support/released-states.js';

const STATE = 'data/skillrail.db';
const key = { SKILLRAIL_AUDIT_KEY: 'the-key-of-the-bot' };
const botEnv = { ...key, SHOP_URL: 'sqlite:./shop.db' };
const note = (text) => ({
  id: 'note',
  action: 'database_insert',
  database: 'shop',
  table: 'notes',
  rows: [{ text }],
  approval: {},
});
const greet = { id: 'greet', action: 'render', template: 'Hello', outputs: ['text'] };

function contentOf(project, file = STATE) {
  const tables = project.query("SELECT name FROM sqlite_schema WHERE type = 'table'", file);
  return tables.map(({ name }) => [name, project.query(`SELECT * FROM ${name}`, file)]);
}

async function setUp() {
  const project = makeProject({
    sql: 'CREATE TABLE notes (text)',
    config: {
      databases: { shop: { url: '${SHOP_URL}', writable: true } },
      models: { default: { provider: 'anthropic', model: 'm', api_key: '${NEVER_SET_KEY}' } },
      autonomy: { min_decisions: 1 },
    },
    skills: { note: { steps: [note('one')] }, greet: { steps: [greet] }, old: { steps: [greet] } },
    files: { 'event.json': '{"text": "Disk is full"}' },
  });
  const bot = await project.open({ env: botEnv });
  const done = await bot.answer(await bot.run('note'), 'UADMIN1');
  const waiting = await bot.run('note');
  await bot.autonomy.promote({ skill: 'note', step: 'note' }, cli('UADMIN1'));
  // Otherwise the bot itself would change the state, a moment later.
  await bot.store.context.indexes.caughtUp();
  return { project, bot, done, waiting };
}

const settingsRecorded = (project) =>
  project.query("SELECT data FROM events WHERE type = 'settings.changed'", STATE);

test('no command that reads changes the state, whatever its shell and files say', async () => {
  const { project, done } = await setUp();
  project.writeSkill('note', { steps: [note('two')] });
  project.writeSkill('new', { steps: [greet] });
  project.writeConfig({ timezone: 'Asia/Seoul' });
  const before = contentOf(project);
  for (const command of [
    'runs list',
    `runs show ${done.id}`,
    `runs replay ${done.id}`,
    `test --from-run ${done.id}`,
    'audit search',
    `audit show ${done.id}`,
    'audit export',
    'audit verify',
    'approvals list --as UMEMBER',
    'insights',
    'insights usage',
    'insights unused',
    'insights autonomy',
    'pauses',
    'list',
    'policy simulate',
    'trigger test event.json',
    'doctor',
    'backup copy.db',
    'prune --dry-run',
  ]) {
    const { code, stderr } = await skillrail(project, command);
    const mayFindFault = /^(doctor|runs replay|test)/.test(command);
    expect([command, mayFindFault ? 0 : code, stderr]).toEqual([
      command,
      0,
      expect.not.stringMatching(/readonly|AUDIT_KEY/),
    ]);
    expect([command, contentOf(project)]).toEqual([command, before]);
  }
}, 300_000);

test('a reader makes no state where there is none', async () => {
  const project = makeProject({ skills: { greet: { steps: [greet] } } });
  expect(await skillrail(project, 'runs list --json')).toMatchObject({ code: 0, json: [] });
  expect(await skillrail(project, 'audit search --json')).toMatchObject({ code: 0, json: [] });
  expect(existsSync(project.path('data'))).toBe(false);
});

test.each([format1, format2])('a reader leaves format $format to its release', async (fixture) => {
  const project = fixture.copy();
  const before = contentOf(project, 'state.db');
  project.write('tmp/keep', '');
  const env = { ...fixture.env, TMPDIR: project.path('tmp') };
  expect((await skillrail(project, 'runs list --json', env)).json).toHaveLength(4);
  expect((await skillrail(project, 'audit verify', env)).code).toBe(0);
  expect(contentOf(project, 'state.db')).toEqual(before);
  expect(readdirSync(project.path('tmp'))).toEqual(['keep']);
});

test.each([
  ['not set', {}],
  ['another key', { SKILLRAIL_AUDIT_KEY: 'another-key' }],
])('a writer is refused when the key is %s', async (cause, env) => {
  const { project } = await setUp();
  const before = contentOf(project);
  const { code, stderr } = await skillrail(project, 'run greet --as UMEMBER', env);
  expect(stderr).toContain(`The log is signed, and SKILLRAIL_AUDIT_KEY is ${cause}`);
  expect(stderr).toContain('Set it to the key that the bot uses.');
  expect([code, contentOf(project)]).toEqual([2, before]);
});

test('a writer without the key does not migrate a signed state', async () => {
  const project = format2.copy();
  const before = contentOf(project, 'state.db');
  expect((await skillrail(project, 'pause --as UADMIN1')).code).toBe(2);
  expect(contentOf(project, 'state.db')).toEqual(before);
});

test('a process without the key stops writing once another has begun to sign', async () => {
  const project = makeProject({ skills: { greet: { steps: [greet] } } });
  const keyless = await project.open();
  const queued = await keyless.start('greet', { actor: { id: 'UMEMBER', via: 'api' } });
  await skillrail(project, 'run greet --as UMEMBER', key);
  await expect(keyless.settle(queued)).rejects.toThrow('The log is now signed');
  await expect(keyless.start('greet')).rejects.toThrow('The log is now signed');
  expect((await skillrail(project, 'audit verify', key)).code).toBe(0);
});

test("a writer records its config and demotes only if it has the bot's variables", async () => {
  const { project, bot } = await setUp();
  const recorded = settingsRecorded(project);
  project.writeSkill('note', { steps: [note('two')] });

  expect((await skillrail(project, 'run greet --as UMEMBER', key)).code).toBe(0);
  expect(settingsRecorded(project)).toEqual(recorded);
  expect(await new AutonomyStore(bot.store.context).promotions()).toHaveLength(1);

  project.writeConfig({ timezone: 'Asia/Seoul' });
  expect((await skillrail(project, 'run greet --as UMEMBER', botEnv)).code).toBe(0);
  expect(settingsRecorded(project)).toHaveLength(recorded.length + 1);
  expect(await new AutonomyStore(bot.store.context).promotions()).toEqual([]);
});

test('an approval from a shell that could not make the write leaves the run for the bot', async () => {
  const { project, bot, waiting } = await setUp();
  const approve = `approvals approve ${waiting.requests[0].id} --as UADMIN1`;
  expect(await skillrail(project, approve, key)).toMatchObject({
    code: 4,
    stderr: expect.stringContaining('This shell lacks SHOP_URL, so the run is left for the bot'),
  });
  expect((await bot.settle(waiting)).status).toBe('completed');
  expect(project.query('SELECT * FROM notes')).toHaveLength(2);
});
