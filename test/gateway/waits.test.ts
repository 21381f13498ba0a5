import { SkillrailError } from '../../src/core/errors.js';
import { OPERATOR } from '../../src/core/people.js';
import { checklistMessage } from '../../src/slack/views/checklist.js';
import { root, skillrail } from '../support/cli.js';
import { allow, HOUR, jumpingClock, spyTool, statuses } from '../support/fakes.js';
import { cli, makeProject } from '../support/project.js';

const down = (details = {}) => {
  throw new SkillrailError('unavailable', 'The shop answered 503.', details);
};

/** A tool whose service is down for its first `ms`. */
async function outage(ms, { step = {}, skill = {}, effect = 'read', details = {} } = {}) {
  const clock = jumpingClock();
  let upAt;
  const shop = spyTool('shop', {
    effect,
    answer: () => (clock.now() < (upAt ??= clock.now() + ms) ? down(details) : { value: 'up' }),
  });
  const project = makeProject({
    skills: {
      job: { steps: [{ id: 'a', action: 'shop', outputs: ['value'], ...step }], ...skill },
    },
    policies: [allow('shop')],
  });
  const open = () => project.open({ clock, tools: [shop] });
  return { clock, shop, open, app: await open() };
}

test.each(['read', 'write'])(
  'a %s rides out 30 seconds of trouble, at the price of one call and none of its time',
  async (effect) => {
    const constraints = { max_api_calls: 1, max_execution_time: 20 };
    const { app, shop } = await outage(30_000, { effect, skill: { constraints } });
    const waiting = await app.run('job');
    expect(waiting).toMatchObject({
      status: 'waiting',
      delays: [{ step: 'a', reason: 'shop is unavailable' }],
    });
    expect(JSON.stringify(checklistMessage(waiting))).toMatch(
      /waiting: shop is unavailable; next try at \d\d:\d\d:\d\d UTC/,
    );
    expect((await app.audit.show(waiting.id, OPERATOR)).steps[0].result.status).toBe('in_progress');

    const run = await app.waitOut(waiting);
    expect(run).toMatchObject({ status: 'completed', outputs: { value: 'up' }, delays: [] });
    expect(run.spent.calls).toBe(1);
    expect(shop.calls.length).toBeLessThan(10);
  },
);

test('trouble that outlasts limits.retry_time fails the step, though each try had a new process', async () => {
  const { app, open, clock, shop } = await outage(HOUR);
  let run = await app.run('job');
  await app.close();
  while (run.status === 'waiting') {
    clock.jump(run.delays[0].until - clock.now() + 1);
    const restarted = await open();
    run = await restarted.settle(run);
    await restarted.close();
  }
  expect(run.status).toBe('failed');
  expect(run.error.message).toBe('The shop answered 503. It still failed after 1m of tries.');
  expect(shop.calls.length).toBeLessThan(13);
});

test('Retry-After is kept, also by a run that a shorter wait wakes', async () => {
  const clock = jumpingClock();
  const busyFor = (name, retryAfterMs) =>
    spyTool(name, {
      answer: (_input, _context, n) => (n === 1 ? down({ retryAfterMs }) : { value: 1 }),
    });
  const [slow, quick] = [busyFor('slow', 600_000), busyFor('quick', 300_000)];
  const parallel = [
    { id: 'a', action: 'slow' },
    { id: 'b', action: 'quick' },
  ];
  const project = makeProject({ skills: { job: { steps: [{ id: 'both', parallel }] } } });
  const app = await project.open({ clock, tools: [slow, quick] });
  const waiting = await app.run('job');
  clock.jump(301_000);
  expect(statuses(await app.settle(waiting))).toEqual({ a: 'waiting', b: 'done' });
  expect(slow.calls).toHaveLength(1);
  clock.jump(300_000);
  expect((await app.settle(waiting)).status).toBe('completed');
});

test('a Retry-After past limits.retry_after fails at once, and names the limit', async () => {
  const { app } = await outage(HOUR, { details: { retryAfterMs: HOUR } });
  expect((await app.run('job')).error.message).toBe(
    'The shop answered 503. It asks for a wait of 1h, and limits.retry_after allows 15m.',
  );
});

test('the time that a skill is paused is not time in trouble', async () => {
  const { app, clock } = await outage(HOUR + 20_000);
  const waiting = await app.run('job');
  await app.pauses.pause('job', cli('UADMIN1'));
  clock.jump(2000);
  await app.settle(waiting);
  clock.jump(HOUR);
  await app.pauses.resume('job', cli('UADMIN1'));
  expect((await app.waitOut(waiting)).status).toBe('completed');
});

test('a waiting call can be cancelled, and is not made again', async () => {
  const { app, shop } = await outage(HOUR, { details: { retryAfterMs: 600_000 } });
  const { id } = await app.run('job');
  const run = await app.settle(await app.runs.cancel(id, cli('UMEMBER')));
  expect([run.status, run.delays, shop.calls.length]).toEqual(['cancelled', [], 1]);
});

test("a step's own retry sets the number of tries, and its delay is a durable wait", async () => {
  const { app, shop, clock } = await outage(HOUR, {
    step: { retry: { attempts: 2, delay: '10m' } },
  });
  const waiting = await app.run('job');
  expect(waiting.delays[0].until - clock.now()).toBeGreaterThan(500_000);
  const run = await app.waitOut(waiting);
  expect([run.error.message, shop.calls.length]).toEqual(['The shop answered 503.', 2]);
});

test.each([
  ['10m', 300_000, {}, 'completed'],
  ['3s', 30_000, {}, 'failed'],
  ['3s', 30_000, { retryAfterMs: 30_000 }, 'failed'],
])('retry within %s, in %i ms of trouble with %j, ends %s', async (within, ms, details, status) => {
  const { app } = await outage(ms, { step: { retry: { within } }, details });
  expect((await app.waitOut(await app.start('job'))).status).toBe(status);
});

test.each([
  [{ within: '3s', attempts: 2 }, 'Remove one'],
  [{ delay: '3s' }, 'needs "attempts" or "within"'],
])('retry: %j is an error', async (retry, message) => {
  await expect(outage(0, { step: { retry } })).rejects.toThrow(message);
});

describe('on the command line', () => {
  const project = (files = {}) =>
    makeProject({
      config: { tool_modules: ['./shop.mjs'] },
      skills: { job: { steps: [{ id: 'a', action: 'shop', outputs: ['result'] }] } },
      files: {
        'shop.mjs': `import { defineTool, SkillrailError } from '${root}dist/index.js';
          let tries = 0;
          export default defineTool({ name: 'shop', description: 'The shop', effect: 'read', run() {
            if (tries++ > 0) return 'up';
            throw new SkillrailError('unavailable', 'Down.', { retryAfterMs: 3000 });
          } });`,
        ...files,
      },
    });

  test('run says why it waits, waits it out, and can be replayed', async () => {
    const folder = project();
    const { json, stderr } = await skillrail(folder, 'run job --as UMEMBER --json');
    expect(stderr).toMatch(/Waiting: shop is unavailable; next try at/);
    expect(json).toMatchObject({ status: 'completed', outputs: { result: 'up' } });
    const replay = await skillrail(folder, `runs replay ${json.run_id} --json`);
    expect(replay.json).toMatchObject({ status: 'completed', difference: null });
  });

  test("in a skill's tests, an outage passes if an answer follows it, and lasts if none does", async () => {
    const outage = { error: 'unavailable' };
    const user = { roles: ['member'] };
    const tests = [
      {
        name: 'passes',
        user,
        answers: { a: [{ ...outage, times: 5 }, { result: { result: 'up' } }] },
        expect: { status: 'completed' },
      },
      { name: 'lasts', user, answers: { a: outage }, expect: { status: 'failed' } },
    ];
    const { code, stdout } = await skillrail(
      project({ 'skills/job/tests.yaml': { tests } }),
      'test',
    );
    expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining('2 passed') });
  });
});
