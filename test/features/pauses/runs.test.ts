import { eventually } from '../../support/cli.js';
import {
  allow,
  fakeDirectory,
  HOUR,
  jumpingClock,
  rule,
  spyModel,
  spyTool,
  statuses,
} from '../../support/fakes.js';
import { cli, makeProject } from '../../support/project.js';

const admin = cli('UADMIN1');
const echo = (value, rest = {}) => ({ id: value, action: 'echo', value, ...rest });
const twoCalls = { steps: [echo('first'), echo('second')] };

/** `during` is called inside each call to `echo`. */
async function setUp(job, { during, policies = [], ports = {} } = {}) {
  const clock = jumpingClock();
  const answer = async ({ value }) => (await during?.(value), { value });
  const tools = [spyTool('echo', { answer }), spyTool('change', { effect: 'write' })];
  const project = makeProject({
    skills: { job, other: { steps: [echo('other')] } },
    policies: [allow('change'), ...policies],
  });
  const open = () => project.open({ clock, tools, ...ports });
  const [{ calls: reads }, { calls: writes }] = tools;
  return { app: await open(), open, clock, reads, writes };
}

test('a run under way finishes its call, makes no other, and goes on after a restart and a resume', async () => {
  const { app, open, clock, reads } = await setUp(
    { ...twoCalls, constraints: { max_execution_time: 600 } },
    { during: (value) => value === 'first' && elsewhere.pauses.pause('job', admin, 'it loops') },
  );
  const elsewhere = await open();
  const held = await app.run('job');
  expect([held.status, statuses(held), reads]).toEqual([
    'queued',
    { first: 'done', second: 'waiting' },
    ['first'],
  ]);
  expect(held.pause).toMatchObject({ skill: 'job', by: { id: 'UADMIN1' }, reason: 'it loops' });
  expect((await app.run('other')).status).toBe('completed');

  await app.close();
  clock.jump(5 * HOUR);
  const restarted = await open();
  expect((await restarted.settle(held)).pause).toBeDefined();
  await elsewhere.pauses.resume('job', admin);
  const ended = await restarted.settle(held);
  expect([ended.status, ended.pause, reads]).toEqual([
    'completed',
    undefined,
    ['first', 'other', 'second'],
  ]);
  expect((await restarted.audit.verify({}, admin)).findings).toEqual([]);
});

test.each([
  ['a tool', echo('a')],
  ['a model', { id: 'a', action: 'ai_generate', prompt: 'Hi', max_tokens: 100, fallback: 'No' }],
  ['code', { id: 'a', action: 'execute_code', language: 'javascript', code: 'return 1' }],
  ['a step that may fail', echo('a', { on_error: 'continue', retry: { attempts: 2 } })],
  ['parallel steps', { id: 'both', parallel: [echo('a'), echo('b')] }],
  ['each item', echo('a', { for_each: [1, 2] })],
])('a queued run waits before %s', async (_, step) => {
  const { app } = await setUp({ steps: [step] }, { ports: { models: spyModel().models } });
  const queued = await app.start('job');
  await app.pauses.pause(null, admin);
  await app.settle(queued);
  const record = await app.audit.show(queued.id, admin);
  expect([record.status, record.steps]).toEqual(['queued', []]);

  await app.pauses.resume(null, admin);
  const ended = await app.settle(queued);
  expect([ended.status, ended.labels, ended.steps[0].status]).toEqual(['completed', [], 'done']);
});

test('a pause that comes while a call is being judged still holds that call', async () => {
  const directory = fakeDirectory();
  const { app, reads } = await setUp(twoCalls, { ports: { directory } });
  const queued = await app.start('job');
  const find = directory.find.bind(directory);
  directory.find = async (name) => {
    directory.find = find;
    await app.pauses.pause('job', admin);
    return find(name);
  };
  expect([(await app.settle(queued)).status, reads]).toEqual(['queued', []]);
});

test('a resume that comes before the held run has parked does not strand it', async () => {
  // The run is held at the second item, and cannot park until the call beside it has ended.
  const events = () => app.store.runs.events(queued.id);
  const { app, reads } = await setUp(
    { steps: [{ id: 'both', parallel: [echo('slow'), echo('each', { for_each: [1, 2] })] }] },
    {
      async during(value) {
        if (value === 'slow') {
          await eventually(async () =>
            (await events()).some(({ type }) => type === 'call.finished'),
          );
          await app.pauses.resume('job', admin);
        } else if (reads.length <= 2) {
          await eventually(() => reads.includes('slow'));
          await app.pauses.pause('job', admin);
        }
      },
    },
  );
  const queued = await app.start('job');
  const ended = await app.settle(queued);
  expect(await events()).toContainEqual(
    expect.objectContaining({ type: 'run.parked', paused: true }),
  );
  expect([ended.status, reads.filter((value) => value === 'each')]).toEqual([
    'completed',
    ['each', 'each'],
  ]);
});

test('an approval can be given in a pause, is not asked for in one, and is not asked for twice', async () => {
  const change = (id) => ({ id, action: 'change', value: id });
  const { app, writes } = await setUp(
    { steps: [change('a')] },
    { policies: [rule('careful', 'change', 'REQUIRE_APPROVAL')] },
  );
  const [asked, queued] = [await app.run('job'), await app.start('job')];
  await app.pauses.pause('job', admin);
  expect((await app.settle(queued)).requests).toEqual([]);
  expect([(await app.answer(asked, 'UADMIN2')).status, writes]).toEqual(['queued', []]);

  await app.pauses.resume('job', admin);
  const ended = await app.settle(asked);
  expect([ended.status, ended.requests.length, writes]).toEqual(['completed', 1, ['a']]);
  expect((await app.settle(queued)).status).toBe('waiting_approval');
});

describe('finally', () => {
  const access = (...after) => ({
    steps: [
      { id: 'give', action: 'change', value: 'grant' },
      { id: 'use', action: 'wait', for: '1h' },
      ...after,
    ],
    finally: [{ id: 'take', action: 'change', value: 'revoke' }],
  });

  test('takes back what was granted when its time comes in a pause', async () => {
    const { app, clock, writes } = await setUp(access());
    const waiting = await app.run('job');
    await app.pauses.pause('job', admin);
    clock.jump(HOUR);
    expect([(await app.settle(waiting)).status, writes]).toEqual([
      'completed',
      ['grant', 'revoke'],
    ]);
  });

  test('runs when a held run is cancelled, but only if there is something to undo', async () => {
    const { app, clock, reads, writes } = await setUp(access(echo('notify')));
    const runs = [await app.run('job'), await app.start('job')];
    await app.pauses.pause('job', admin);
    clock.jump(HOUR);
    for (const run of runs) {
      expect((await app.settle(run)).status).toBe('queued');
      const ended = await app.settle(await app.runs.cancel(run.id, cli('UMEMBER')));
      expect([ended.status, reads, writes]).toEqual(['cancelled', [], ['grant', 'revoke']]);
    }
  });

  test('waits like any step when the run wrote nothing', async () => {
    const { steps, finally: cleanup } = access();
    const { app, clock, writes } = await setUp({ steps: steps.slice(1), finally: cleanup });
    const waiting = await app.run('job');
    await app.pauses.pause('job', admin);
    clock.jump(HOUR);
    expect([(await app.settle(waiting)).pause?.skill, writes]).toEqual(['job', []]);
    await app.pauses.resume('job', admin);
    expect([(await app.settle(waiting)).status, writes]).toEqual(['completed', ['revoke']]);
  });
});

test('a resume does not cut a wait short', async () => {
  const { app, reads } = await setUp({
    steps: [{ id: 'nap', action: 'wait', for: '1h' }, echo('after')],
  });
  const waiting = await app.run('job');
  await app.pauses.pause('job', admin);
  await app.pauses.resume('job', admin);
  expect([(await app.settle(waiting)).status, reads]).toEqual(['waiting', []]);
});

test("the pause of all and a skill's own are lifted apart", async () => {
  const { app } = await setUp(twoCalls);
  const runs = [await app.start('job'), await app.start('other')];
  const settled = async () => (await Promise.all(runs.map(app.settle))).map((run) => run.status);
  await app.pauses.pause('job', admin);
  await app.pauses.pause(null, admin);
  expect(await settled()).toEqual(['queued', 'queued']);
  expect(await app.pauses.report()).toMatchObject([
    { skill: null, heldRuns: 1 },
    { skill: 'job', heldRuns: 1 },
  ]);
  await expect(app.pauses.resume('other', admin)).rejects.toMatchObject({
    message: '/other has no pause of its own.',
    fix: 'Resume one of these: all skills, /job.',
  });
  await app.pauses.resume(null, admin);
  expect(await settled()).toEqual(['queued', 'completed']);
  await app.pauses.resume('job', admin);
  expect(await settled()).toEqual(['completed', 'completed']);
});
