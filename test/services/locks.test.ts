// What waits for what on PostgreSQL. A second connection stands for a process that has frozen.
import { setTimeout as delay } from 'node:timers/promises';
import pg from 'pg';
import { OPERATOR } from '../../src/core/people.js';
import { systemClock } from '../../src/core/system.js';
import { SHARED } from '../../src/store/db/locks.js';
import { eventually } from '../support/cli.js';
import { allow, jumpingClock, spyTool } from '../support/fakes.js';
import { newPostgresState } from '../support/postgres-state.js';
import { makeProject, onCleanup } from '../support/project.js';

const actor = { id: 'UMEMBER', via: 'api' };

function onPostgres({ config, ...rest }) {
  const database = newPostgresState();
  onCleanup(database.drop);
  return {
    database,
    project: makeProject({ ...rest, config: { ...config, state: database.url } }),
  };
}

/** Runs the statement in a transaction that stays open. Gives the way to end it. */
async function hold(url, text, values) {
  const client = new pg.Client(url);
  await client.connect();
  let ending;
  const release = () => (ending ??= client.end());
  onCleanup(release);
  await client.query('begin');
  await client.query(text, values);
  return release;
}

const lockRow = (url, id) =>
  hold(url, 'select 1 from skillrail.runs where id = $1 for update', [id]);
const reaches = (app, { id }, status) =>
  eventually(async () => (await app.runs.view(id)).status === status);

test('a run goes from start to end while another run and all shared state are locked', async () => {
  let open;
  const gate = new Promise((resolve) => (open = resolve));
  const read = spyTool('read', {
    async answer({ value }) {
      if (value === 'held') await gate;
      return { value };
    },
  });
  const steps = [
    { id: 'a', action: 'read', value: '{{ inputs.who }}' },
    { id: 'b', action: 'pay', value: '{{ inputs.who }}' },
  ];
  const skills = { job: { inputs: [{ name: 'who' }], steps } };
  const { database, project } = onPostgres({ skills, policies: [allow('pay')] });
  const pay = spyTool('pay', { effect: 'write' });
  const app = await project.open({ tools: [read, pay] });
  app.worker.serve();
  const held = await app.start('job', { actor, inputs: { who: 'held' } });
  await eventually(() => read.calls.length === 1);

  const release = await lockRow(database.url, held.id);
  const releaseShared = await hold(database.url, 'select pg_advisory_xact_lock(hashtext($1))', [
    SHARED,
  ]);
  open();
  await reaches(app, await app.start('job', { actor, inputs: { who: 'free' } }), 'completed');
  expect(pay.calls).toEqual(['free']);

  await Promise.all([release(), releaseShared()]);
  await reaches(app, held, 'completed');
  expect(pay.calls).toEqual(['free', 'held']);
});

test('a run whose row is locked when its job is taken is offered again', async () => {
  const skills = { job: { steps: [{ id: 'a', action: 'render', template: 'Hello' }] } };
  const { database, project } = onPostgres({ skills });
  // With the clock stopped, the run never becomes overdue.
  const now = Date.now();
  const app = await project.open({ clock: { ...systemClock, now: () => now } });
  const run = await app.start('job', { actor });
  const first = database.sql('SELECT id FROM skillrail_jobs.job');
  const release = await lockRow(database.url, run.id);
  app.worker.serve();
  await eventually(() => !database.sql('SELECT id FROM skillrail_jobs.job').includes(first));
  await release();
  expect(await reaches(app, run, 'completed')).toBe(true);
});

test('three processes keep to one rate limit, one concurrency key and one chain', async () => {
  const condition = 'context.api_calls_last_minute > 20';
  const rules = [{ condition, action: 'DENY', reason: 'Too many.' }];
  const policies = [{ name: 'rate', applies_to: ['limited'], rules }];
  const skills = {
    limited: { steps: [{ id: 'a', action: 'limited' }] },
    keyed: {
      permissions: ['admin'],
      concurrency: { key: 'one' },
      steps: [{ id: 'a', action: 'alone' }],
    },
  };
  const { project } = onPostgres({ skills, policies });
  let [atOnce, most] = [0, 0];
  const limited = spyTool('limited');
  const alone = spyTool('alone', {
    async answer() {
      most = Math.max(most, ++atOnce);
      await delay(20);
      return { value: atOnce-- };
    },
  });
  const apps = await Promise.all([1, 2, 3].map(() => project.open({ tools: [limited, alone] })));
  for (const app of apps) app.worker.serve();
  const start = (count, skill, as) =>
    Array.from({ length: count }, (_, n) =>
      apps[n % 3].start(skill, { actor: { ...actor, id: as } }),
    );
  const runs = await Promise.all([
    ...start(60, 'limited', 'UMEMBER'),
    ...start(12, 'keyed', 'UADMIN1'),
  ]);
  for (const { id } of runs) await eventually(async () => (await apps[0].runs.view(id)).endedAt);

  expect(limited.calls.length).toBeGreaterThan(0);
  expect(limited.calls.length).toBeLessThanOrEqual(20);
  expect([alone.calls.length, most]).toEqual([12, 1]);
  expect(await apps[0].audit.verify({}, OPERATOR)).toMatchObject({ findings: [], runs: 72 });
});

test("a run's own commits keep its lease alive, since a heartbeat may find its row locked", async () => {
  const steps = ['first', 'second'].map((id) => ({ id, action: 'read', value: id }));
  const { database, project } = onPostgres({ skills: { job: { steps } } });
  const clock = jumpingClock();
  const ends = [];
  const read = spyTool('read', {
    answer({ value }) {
      ends.push(Number(database.sql('SELECT lease_until FROM runs')));
      clock.jump(5000);
      return { value };
    },
  });
  await (await project.open({ clock, tools: [read] })).run('job');
  expect(ends[1] - ends[0]).toBeGreaterThanOrEqual(5000);
});
