// The clock here stands still unless a test moves it, so that no run is overdue and queued anew.
import { systemClock } from '../../src/core/system.js';
import { eventually } from '../support/cli.js';
import { hang, rule, spyTool } from '../support/fakes.js';
import { newPostgresState } from '../support/postgres-state.js';
import { cli, makeProject, onCleanup } from '../support/project.js';

async function pair(steps, { answer, policies } = {}) {
  const database = newPostgresState();
  onCleanup(database.drop);
  const project = makeProject({
    config: { state: database.url },
    skills: { job: { steps } },
    policies,
  });
  let now = Date.now();
  const clock = { ...systemClock, now: () => now, monotonic: () => now, jump: (ms) => (now += ms) };
  const echo = spyTool('echo', { answer });
  const open = () => project.open({ clock, tools: [echo] });
  const [one, other] = await Promise.all([open(), open()]);
  const { id } = await one.start('job', { actor: { id: 'UMEMBER', via: 'api' } });
  const reaches = (status) =>
    eventually(async () => {
      const run = await other.runs.view(id);
      return run.status === status && run;
    });
  return { database, clock, echo, one, other, reaches };
}

test('a request and a decision each reach another process as a job', async () => {
  const policies = [rule('ask', 'echo', 'REQUIRE_APPROVAL')];
  const { one, other, echo, reaches } = await pair([{ id: 'a', action: 'echo' }], { policies });
  other.worker.serve();
  const { requests } = await reaches('waiting_approval');
  await one.runs.decide(requests[0].id, { ...cli('UADMIN1'), via: 'api' }, { choice: 'approve' });
  await reaches('completed');
  expect(echo.calls).toHaveLength(1);
});

test('a wait ends by a job, and leaves none behind', async () => {
  const { database, clock, other, reaches } = await pair([{ id: 'a', action: 'wait', for: 3 }]);
  other.worker.serve();
  await reaches('waiting');
  clock.jump(3000);
  await reaches('completed');
  const jobs = () => database.sql('SELECT count(*) FROM skillrail_jobs.job');
  await eventually(() => jobs() === '0');
  expect(jobs()).toBe('0');
});

test('a job whose heartbeat stops goes to another process', async () => {
  const answer = (_input, _context, call) => (call === 1 ? hang() : { value: 1 });
  const { clock, echo, one, other, reaches } = await pair([{ id: 'a', action: 'echo' }], {
    answer,
  });
  one.worker.serve();
  await eventually(() => echo.calls.length === 1);
  await one.close();
  clock.jump(7000);
  other.worker.serve();
  await reaches('completed');
  expect(echo.calls).toHaveLength(2);
});

test('a run whose job is lost gets a new one', async () => {
  const { database, clock, echo, other, reaches } = await pair([{ id: 'a', action: 'echo' }]);
  database.sql('DELETE FROM skillrail_jobs.job');
  clock.jump(6000);
  other.worker.serve();
  await reaches('completed');
  expect(echo.calls).toHaveLength(1);
});
