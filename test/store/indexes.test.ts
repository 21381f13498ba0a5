import { readFileSync } from 'node:fs';
import { OPERATOR } from '../../src/core/people.js';
import { eventually, skillrail } from '../support/cli.js';
import { hang, spyTool } from '../support/fakes.js';
import { makeProject } from '../support/project.js';

const STATE = 'data/skillrail.db';
const skills = { job: { steps: [{ id: 'a', action: 'render', template: 'Hello' }] } };

/** A state with one finished run, as a process leaves it that is killed before it indexes. */
async function unindexed() {
  const project = makeProject({ skills });
  const app = await project.open();
  const { id } = await app.run('job');
  await app.close();
  for (const table of ['indexed', 'facets', 'run_usage'])
    project.query(`DELETE FROM ${table}`, STATE);
  return { project, id };
}

test('a search finds a call that is still under way', async () => {
  const slow = spyTool('slow', { answer: hang });
  const project = makeProject({ skills: { job: { steps: [{ id: 'a', action: 'slow' }] } } });
  const app = await project.open({ tools: [slow] });
  const { id } = await app.start('job');
  const search = async () => (await app.audit.search({ tool: 'slow' }, OPERATOR)).records;
  expect(await search()).toEqual([]);
  app.worker.serve();
  await eventually(() => slow.calls.length === 1);
  expect(await search()).toMatchObject([{ audit_id: id }]);
});

test('a running process indexes its runs without being asked', async () => {
  const project = makeProject({ skills });
  const { id } = await (await project.open()).run('job');
  const ended = () => project.query('SELECT run_id FROM run_usage WHERE status IS NOT NULL', STATE);
  expect(await eventually(() => ended()[0])).toEqual({ run_id: id });
});

test('after a kill, commands that only read see every run, and change nothing', async () => {
  const { project, id } = await unindexed();
  const before = readFileSync(project.path(STATE));
  const [audit, verified] = await Promise.all([
    skillrail(project, 'audit search --skill job --json'),
    skillrail(project, 'audit verify --json'),
  ]);
  expect(audit.stdout).toContain(id);
  expect(verified.json).toMatchObject({ ok: true, runs: 1 });
  expect(readFileSync(project.path(STATE)).equals(before)).toBe(true);
});

test('a run cannot be hidden from search by saying that it is indexed', async () => {
  const { project, id } = await unindexed();
  project.query(
    "INSERT INTO indexed SELECT stream, max(seq) FROM events WHERE stream = 'system'",
    STATE,
  );
  const { findings } = await (await project.open()).audit.verify({}, OPERATOR);
  expect(findings).toMatchObject([{ kind: 'index', subject: id }]);
});
