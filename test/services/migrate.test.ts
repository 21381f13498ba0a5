import { existsSync, readFileSync } from 'node:fs';
import { skillrail } from '../support/cli.js';
import { newPostgresState } from '../support/postgres-state.js';
import { cli, onCleanup, roles } from '../support/project.js';
import { format1 } from '../support/released-states.js';

const admin = cli('UADMIN1');

function setUp() {
  const database = newPostgresState();
  onCleanup(database.drop);
  const project = format1.copy();
  const config = readFileSync(project.configFile, 'utf8');
  const run = async (args) => {
    const result = await skillrail(project, args, format1.env);
    expect(result.stdout + result.stderr).not.toContain(new URL(database.url).password);
    return result;
  };
  return {
    database,
    project,
    run,
    migrate: (url = database.url) => run(`migrate --to ${url} --json`),
    keepStateIn: (state) => project.write('skillrail.yml', config.replace('./state.db', state)),
  };
}

test('the log, the files and a waiting approval move, and the chain still verifies', async () => {
  const { database, project, migrate, keepStateIn } = setUp();
  const before = readFileSync(project.path('state.db'));
  expect(await migrate()).toMatchObject({
    code: 0,
    json: {
      unfinished_runs: 1,
      verification: { ok: true, head: format1.head, runs: 4, signatures: 'checked' },
    },
  });
  expect(readFileSync(project.path('state.db.migrated')).equals(before)).toBe(true);

  keepStateIn(database.url);
  const app = await project.open();
  expect((await app.audit.search({}, admin)).records).toMatchObject(format1.records);
  const { file } = await app.runs.outputs(format1.runs.report);
  expect(new TextDecoder().decode(await app.runs.download(file))).toContain('Acme,120');

  const waiting = await app.runs.view(format1.runs.waiting);
  const next = await app.run('refund', { inputs: { order: 2 } });
  expect(Number(next.requests[0].id)).toBe(Number(waiting.requests[0].id) + 1);
  expect((await app.answer(waiting, 'UMANAGER')).status).toBe('completed');
  expect(project.query('SELECT * FROM refunds')).toEqual([{ order_id: 1, amount: 120 }]);
  expect((await app.audit.verify({ head: format1.head }, admin)).findings).toEqual([]);
});

test.each(['runs list', 'audit verify', 'backup copy.db'])(
  'after the move, "%s" refuses a config that still names the file',
  async (command) => {
    const { project, migrate, run } = setUp();
    await migrate();
    expect(await run(command)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('was moved to PostgreSQL'),
    });
    expect(existsSync(project.path('state.db'))).toBe(false);
  },
);

describe('a move is refused, and the file still works,', () => {
  const refused = async ({ project, migrate }, url, cause) => {
    const { code, json } = await migrate(url);
    expect(code).not.toBe(0);
    expect(json.error).toMatch(cause);
    const app = await project.open();
    return (await app.runs.view(format1.runs.waiting)).status;
  };

  test('while the bot has it open', async () => {
    const parts = setUp();
    await parts.project.open();
    expect(await refused(parts, undefined, /Another process has/)).toBe('waiting_approval');
  });

  test('when the database holds a state', async () => {
    const [earlier, parts] = [setUp(), setUp()];
    await earlier.migrate();
    expect(await refused(parts, earlier.database.url, /holds a state/)).toBe('waiting_approval');
  });

  test.each([
    ['is missing', (url) => `${url}_typo`, /does not exist.*Check that PostgreSQL/],
    ['is no URL', () => './other.db', /not a PostgreSQL URL/],
  ])('when the database %s', async (_case, spoil, cause) => {
    const parts = setUp();
    expect(await refused(parts, spoil(parts.database.url), cause)).toBe('waiting_approval');
  });
});

test('a backup of the database is a file that restores, and can move back', async () => {
  const { database, project, migrate, run, keepStateIn } = setUp();
  await migrate();
  keepStateIn(database.url);
  expect((await run('backup copy.db --json')).json).toMatchObject({ runs: 4, head: format1.head });
  expect((await run('restore copy.db')).stderr).toContain('skillrail migrate');
  expect((await migrate()).json.error).toMatch(/is in postgres:.* already/);

  keepStateIn('./restored.db');
  expect((await run('restore copy.db --unfinished resume')).code).toBe(0);
  const fresh = newPostgresState();
  onCleanup(fresh.drop);
  expect((await migrate(fresh.url)).json.verification).toMatchObject({ ok: true, runs: 4 });

  keepStateIn(fresh.url);
  const app = await project.open();
  const next = await app.run('refund', { inputs: { order: 2 } });
  // The restore skipped the numbers that cards in Slack may hold.
  expect(Number(next.requests[0].id)).toBeGreaterThan(100_000);
});

test('doctor and audit verify look at the database, and create nothing', async () => {
  const { database, project, run } = setUp();
  const keepStateIn = (state) => project.write('skillrail.yml', { state, roles });
  const stateCheck = async () =>
    (await run('doctor --json')).json.checks.find(({ subject }) => subject === 'state');
  keepStateIn(database.url);
  expect(await stateCheck()).toMatchObject({
    status: 'ok',
    message: expect.stringContaining('yet to be made'),
  });
  expect((await run('audit verify')).stderr).toContain('There is no state at postgres://');
  expect(database.sql("SELECT count(*) FROM pg_namespace WHERE nspname LIKE 'skill%'")).toBe('0');

  keepStateIn(`${database.url}_typo`);
  expect(await stateCheck()).toMatchObject({
    status: 'failed',
    fix: expect.stringContaining('PostgreSQL is running'),
  });
});

test('an edit to the log in the database is found', async () => {
  const { database, migrate, run, keepStateIn } = setUp();
  await migrate();
  keepStateIn(database.url);
  database.sql(`UPDATE events SET at = at + 1 WHERE stream = '${format1.runs.report}' AND seq = 2`);
  expect(await run('audit verify')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(format1.runs.report),
  });
});
