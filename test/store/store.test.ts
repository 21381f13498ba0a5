import { makeProject } from '../support/project.js';

const STATE = 'data/skillrail.db';
const skills = { job: { steps: [{ id: 'a', action: 'render', template: 'Hello' }] } };

test('state from a later release is refused, and left as it is', async () => {
  const project = makeProject({ skills });
  await (await project.open()).close();
  project.query('INSERT INTO schema_version SELECT max(version) + 1 FROM schema_version', STATE);
  await expect(project.open()).rejects.toMatchObject({ fix: 'Upgrade Skillrail.' });
});

test('a file that is not a state file is named', async () => {
  const project = makeProject({
    skills,
    files: { [STATE]: 'These are my notes, and no database.'.repeat(9) },
  });
  await expect(project.open()).rejects.toThrow(/Cannot open the state file .*skillrail\.db/);
});

test('the system stream seals each finished run, and records settings only when they change', async () => {
  const project = makeProject({ skills });
  const app = await project.open();
  const run = await app.run('job');
  await app.close();
  await (await project.open()).close();
  project.writeConfig({ roles: { member: ['UOTHER'] } });
  await (await project.open()).close();

  const system = project
    .query("SELECT data FROM events WHERE stream = 'system' ORDER BY seq", STATE)
    .map(({ data }) => JSON.parse(data));
  const [head] = project.query(
    `SELECT seq, hash FROM events WHERE stream = '${run.id}' ORDER BY seq DESC`,
    STATE,
  );
  expect(system).toMatchObject([
    { part: 'config' },
    { part: 'roles' },
    { part: 'policies' },
    { run: run.id, events: 1 },
    { run: run.id, events: head.seq, head: head.hash },
    { part: 'roles' },
  ]);
});

test('a pinned skill that was altered in the store does not run', async () => {
  const project = makeProject({ skills });
  const app = await project.open();
  const run = await app.start('job');
  project.query(
    `UPDATE blobs SET content = CAST(replace(content, 'Hello', 'Owned') AS BLOB) WHERE hash = '${run.skill.hash}'`,
    STATE,
  );
  expect(await app.settle(run)).toMatchObject({
    status: 'failed',
    error: { message: expect.stringContaining('damaged') },
  });
});
