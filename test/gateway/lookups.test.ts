import { fakeDirectory, jumpingClock, rule, spyModel, spyTool } from '../support/fakes.js';
import { cli, makeProject } from '../support/project.js';

const MINUTE = 60_000;
const pay = { id: 'pay', action: 'pay' };

async function setUp(skill, policies = [rule('money', 'pay', 'REQUIRE_APPROVAL')]) {
  const [directory, clock] = [fakeDirectory(), jumpingClock()];
  const tools = [spyTool('pay', { effect: 'write' }), spyTool('look')];
  const { models, requests } = spyModel();
  const project = makeProject({ skills: { job: skill }, policies });
  const open = () => project.open({ directory, clock, tools, models });
  const made = () => tools.flatMap(({ calls }) => calls).length + requests.length;
  return { app: await open(), open, directory, clock, made };
}

/** Lookups of everyone but the requester fail, until the returned function is called. */
function hideApprovers(directory) {
  const { find } = directory;
  directory.find = (id) => (id === 'UMEMBER' ? find(id) : Promise.reject(new Error('HTTP 503')));
  return () => (directory.find = find);
}

test('an approved run waits across a restart, granting nothing, and then writes once', async () => {
  const { app, open, directory, clock, made } = await setUp({ steps: [pay] });
  const run = await app.run('job');
  await app.runs.decide(run.requests[0].id, cli('UADMIN1'), { choice: 'approve' });
  directory.down = true;
  expect(await app.settle(run)).toMatchObject({ status: 'waiting', delays: [{ step: 'pay' }] });
  await app.close();
  const restarted = await open();
  clock.jump(14 * MINUTE);
  expect([(await restarted.settle(run)).status, made()]).toEqual(['waiting', 0]);
  directory.down = false;
  expect([(await restarted.waitOut(run)).status, made()]).toEqual(['completed', 1]);
});

test.each([
  ["a policy's approval", { steps: [pay] }],
  [
    "a skill's own policy",
    {
      steps: [{ id: 'look', action: 'look' }],
      policies: [{ name: 'ask', condition: 'true', action: 'REQUIRE_APPROVAL', reason: 'Ask.' }],
    },
  ],
  [
    'a review',
    {
      steps: [
        {
          id: 'draft',
          action: 'ai_generate',
          prompt: 'Hi',
          max_tokens: 100,
          review: { role: 'admin' },
        },
      ],
    },
  ],
])('%s waits for Slack to say whom to ask', async (_, skill) => {
  const { app, directory } = await setUp(skill);
  const comeBack = hideApprovers(directory);
  const run = await app.run('job');
  expect(run).toMatchObject({ status: 'waiting', requests: [] });
  comeBack();
  expect(await app.waitOut(run)).toMatchObject({
    status: 'waiting_approval',
    requests: [{ asked: ['UADMIN1', 'UADMIN2'] }],
  });
});

test('a result waits for the last check of its requester, who may have lost the role', async () => {
  const steps = [{ id: 'nap', action: 'wait', for: '1m' }];
  const { app, directory, clock } = await setUp({ steps });
  const run = await app.run('job');
  directory.down = true;
  clock.jump(MINUTE);
  expect((await app.settle(run)).status).toBe('waiting');
  directory.find = async (id) => ({ id, standing: 'deactivated' });
  expect((await app.waitOut(run)).status).toBe('denied');
});

test.each([
  ['on_error', { action: 'look', on_error: 'continue' }],
  ['retry', { action: 'look', retry: { attempts: 1 } }],
  ['fallback', { action: 'ai_generate', prompt: 'Hi', max_tokens: 100, fallback: 'Made up' }],
])('trouble that outlasts the limit fails the run, whatever %s says', async (_, step) => {
  const { app, directory, clock, made } = await setUp({ steps: [{ id: 'a', ...step }] });
  const run = await app.start('job');
  const since = clock.now();
  directory.down = true;
  expect(await app.waitOut(await app.settle(run))).toMatchObject({
    status: 'failed',
    error: { code: 'unverified', message: expect.stringMatching(/Slack is down.*15m/) },
  });
  expect(clock.now() - since).toBeGreaterThanOrEqual(15 * MINUTE);
  expect(made()).toBe(0);
});

test("lookups that hang do not use up the run's time", async () => {
  const skill = { steps: [{ id: 'a', action: 'look' }], constraints: { max_execution_time: 20 } };
  const { app, directory, clock } = await setUp(skill);
  const run = await app.start('job');
  let hangs = 10;
  directory.find = async (id) => {
    if (hangs-- <= 0) return { id, standing: 'member' };
    clock.jump(5000);
    throw new Error('Timed out');
  };
  expect((await app.waitOut(await app.settle(run))).status).toBe('completed');
});

test('kept requests outlive a restart, and each is then started or refused once', async () => {
  const { app, open, directory, clock } = await setUp({ steps: [{ id: 'a', action: 'look' }] });
  const request = (id) => ({ skill: 'job', inputs: {}, actor: { id, via: 'api' }, dedupeKey: id });
  directory.down = true;
  const allowed = await app.held.start(request('UMEMBER'));
  const refused = await app.held.start(request('UNOBODY'));
  await app.close();
  const { held, runs } = await open();
  directory.down = false;
  clock.jump(MINUTE);
  await Promise.all([held.resume(), held.resume()]);
  expect(await runs.list({ limit: 5 })).toMatchObject([{ id: allowed }]);
  expect(await held.find(allowed, request('UMEMBER').actor)).toBeUndefined();
  expect(await held.find(refused, request('UNOBODY').actor)).toMatchObject({ status: 'denied' });
  expect(await held.find(refused, request('UMEMBER').actor)).toBeUndefined();
});
