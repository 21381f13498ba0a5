import { SkillrailError } from '../../src/core/errors.js';
import { eventually } from '../support/cli.js';
import {
  allow,
  hang,
  HOUR,
  jumpingClock,
  PAST_THE_LEASE,
  spyModel,
  spyTool,
  statuses,
} from '../support/fakes.js';
import { cli, makeProject } from '../support/project.js';

const hangFirstTime = ({ value }, _context, number) => (number === 1 ? hang() : { value });

/** Starts a run, drops the app while `tool` is being called, and gives a new app on the same state. */
async function crashDuring(tool, skill, ports = {}) {
  const clock = jumpingClock();
  const project = makeProject({
    skills: { job: skill },
    policies: [allow('*'), ...(tool.name ? [{ ...allow(tool.name), name: 'named' }] : [])],
  });
  const allPorts = { clock, tools: [tool], ...ports };
  const first = await project.open(allPorts);
  const run = await first.start('job');
  first.worker.serve();
  await eventually(() => tool.calls.length > 0);
  await first.close();
  clock.jump(PAST_THE_LEASE);
  return { app: await project.open(allPorts), run, project };
}

test('after a crash, finished calls are not made again and the interrupted read is', async () => {
  const echo = spyTool('echo');
  const slow = spyTool('slow', { answer: hangFirstTime });
  const steps = [
    { id: 'a', action: 'echo', for_each: [1, 2], value: '{{item}}', outputs: ['numbers'] },
    { id: 'b', action: 'slow', value: '{{numbers}}', outputs: ['again'] },
  ];
  const { app, run } = await crashDuring(slow, { steps }, { tools: [echo, slow] });

  expect(await app.settle(run)).toMatchObject({
    status: 'completed',
    outputs: { again: [1, 2] },
    spent: { calls: 3 },
  });
  expect(echo.calls).toEqual([1, 2]);
});

test('a model call cut short by a crash keeps its reservation', async () => {
  const { models, requests } = spyModel((_request, number) => (number === 1 ? hang() : {}));
  const steps = [{ id: 'a', action: 'ai_generate', prompt: 'Hello', max_tokens: 300 }];
  const { app, run } = await crashDuring({ calls: requests }, { steps }, { tools: [], models });
  expect((await app.settle(run)).spent.cost).toBe(300_000 + 100_000);
});

describe('a write whose outcome is unknown', () => {
  const steps = [
    { id: 'pay', action: 'pay', value: 7, retry: { attempts: 5, delay: 0 }, outputs: ['paid'] },
  ];
  const pay = (options) => spyTool('pay', { effect: 'write', answer: hangFirstTime, ...options });

  test.each([
    ['found', async () => ({ value: 'found' }), 1, 'found'],
    ['absent', async () => 'absent', 2, 7],
    ['safe to resend', 'resend', 2, 7],
  ])('is settled by its tool when it is %s', async (_name, recover, sent, paid) => {
    const tool = pay({ recover });
    const { app, run } = await crashDuring(tool, { steps });
    expect([(await app.settle(run)).outputs, tool.calls.length]).toEqual([{ paid }, sent]);
  });

  test.each([
    ['retry', 2, 7],
    ['mark_done', 1, null],
  ])('otherwise waits for a person, who may choose %s', async (choice, sent, paid) => {
    const tool = pay();
    const { app, run } = await crashDuring(tool, { steps });
    const stuck = await app.settle(run);
    expect([stuck.status, tool.calls.length]).toEqual(['needs_attention', 1]);
    await expect(app.answer(stuck, 'UMANAGER', choice)).rejects.toMatchObject({ code: 'denied' });
    await expect(app.answer(stuck, 'UADMIN1', 'approve')).rejects.toMatchObject({
      code: 'invalid_input',
    });

    expect(await app.answer(stuck, 'UADMIN1', choice)).toMatchObject({
      status: 'completed',
      outputs: { paid },
    });
    expect(tool.calls).toHaveLength(sent);
  });

  test.each([
    ['times out', hang],
    ['throws something unexpected', () => Promise.reject(new Error('socket hang up'))],
    [
      'gets a 500',
      () => Promise.reject(new SkillrailError('unavailable', 'HTTP 500', { uncertain: true })),
    ],
  ])('is neither retried nor waved through when it %s', async (_name, answer) => {
    const tool = pay({ answer });
    const skills = { job: { steps: [{ ...steps[0], timeout: 0.05, on_error: 'continue' }] } };
    const app = await makeProject({ skills, policies: [allow('pay')] }).open({ tools: [tool] });
    expect([(await app.run('job')).status, tool.calls.length]).toEqual(['needs_attention', 1]);
  });

  test('is resent under one idempotency key, and not for ever', async () => {
    const keys = [];
    const tool = pay({
      recover: 'resend',
      answer: (_input, { idempotencyKey }) =>
        Promise.reject(new Error(String(keys.push(idempotencyKey)))),
    });
    const app = await makeProject({ skills: { job: { steps } }, policies: [allow('pay')] }).open({
      tools: [tool],
    });
    const { status, id } = await app.run('job');
    expect([status, keys]).toEqual(['needs_attention', Array(3).fill(`${id}/pay/call`)]);
  });
});

test('a worker that lost its lease can record nothing, and makes no further call', async () => {
  let thaw;
  const frozen = new Promise((resolve) => (thaw = resolve));
  const slow = spyTool('slow', {
    answer: async (_input, _context, number) => (number === 1 ? frozen : { value: 'new' }),
  });
  const pay = spyTool('pay', { effect: 'write' });
  const steps = [
    { id: 'a', action: 'slow', outputs: ['from'] },
    { id: 'b', action: 'pay', value: '{{from}}' },
  ];
  const project = makeProject({ skills: { job: { steps } }, policies: [allow('pay')] });
  const old = await project.open({ tools: [slow, pay] });
  const run = await old.start('job');
  const oldWork = old.settle(run);
  await eventually(() => slow.calls.length);

  const successor = await project.open({
    tools: [slow, pay],
    clock: jumpingClock(Date.now() + PAST_THE_LEASE),
  });
  const finished = await successor.settle(run);
  thaw({ value: 'old' });
  expect((await oldWork).version).toBe(finished.version);
  expect(pay.calls).toEqual(['new']);
});

test('a repeated request gets the first run back', async () => {
  const echo = spyTool('echo');
  const app = await makeProject({ skills: { job: { steps: [{ id: 'a', action: 'echo' }] } } }).open(
    { tools: [echo] },
  );
  const runs = await Promise.all([1, 2, 3].map(() => app.run('job', { dedupeKey: 'same' })));
  expect([new Set(runs.map(({ id }) => id)).size, echo.calls.length]).toEqual([1, 1]);
});

test('the worker runs a bounded number at once, and the queue is bounded too', async () => {
  const slow = spyTool('slow', { answer: hang });
  const config = { limits: { active_runs: 2, queued_runs: 3 } };
  const app = await makeProject({
    config,
    skills: { job: { steps: [{ id: 'a', action: 'slow' }] } },
  }).open({ tools: [slow] });
  for (let i = 0; i < 3; i++) await app.start('job');
  await expect(app.start('job')).rejects.toMatchObject({ code: 'limit_exceeded' });

  app.worker.serve();
  await eventually(() => slow.calls.length === 2);
  expect((await app.runs.list({ limit: 9 })).map(({ status }) => status).sort()).toEqual([
    'queued',
    'running',
    'running',
  ]);
});

test('cancel interrupts a read, but lets a write that is under way finish', async () => {
  let finishWrite;
  const read = spyTool('read', { answer: hang });
  const write = spyTool('write', {
    effect: 'write',
    answer: () => new Promise((resolve) => (finishWrite = resolve)),
  });
  const skill = (action) => ({
    steps: [
      { id: 'a', action },
      { id: 'b', action },
    ],
  });
  const skills = { reads: skill('read'), writes: skill('write') };
  const app = await makeProject({ skills, policies: [allow('write')] }).open({
    tools: [read, write],
  });
  app.worker.serve();
  const runs = [await app.start('reads'), await app.start('writes')];
  await eventually(() => read.calls.length && write.calls.length);

  await expect(app.runs.cancel(runs[0].id, cli('UMANAGER'))).rejects.toMatchObject({
    code: 'denied',
  });
  for (const { id } of runs) await app.runs.cancel(id, cli('UMEMBER'));
  finishWrite({ value: 1 });
  const [reads, writes] = await Promise.all(runs.map(app.settle));
  expect([reads.status, writes.status, statuses(writes)]).toEqual([
    'cancelled',
    'cancelled',
    { a: 'done', b: 'not_reached' },
  ]);
  await expect(app.runs.cancel(reads.id, cli('UMEMBER'))).rejects.toMatchObject({
    code: 'conflict',
  });
});

test('a wait outlives a restart, keeps its first deadline, and is not working time', async () => {
  const clock = jumpingClock();
  const project = makeProject({
    skills: {
      job: {
        steps: [
          { id: 'a', action: 'wait', for: '2h' },
          { id: 'b', action: 'render', template: 'Up' },
        ],
      },
    },
  });
  const first = await project.open({ clock });
  const run = await first.run('job');
  await first.close();

  const app = await project.open({ clock });
  clock.jump(HOUR);
  expect((await app.settle(run)).status).toBe('waiting');
  clock.jump(HOUR);
  expect((await app.settle(run)).status).toBe('completed');
});

test('runs with one concurrency key go one at a time, in order', async () => {
  const clock = jumpingClock();
  const echo = spyTool('echo');
  const job = {
    inputs: [{ name: 'target' }, { name: 'tag' }],
    concurrency: { key: '{{inputs.target}}' },
    steps: [
      { id: 'a', action: 'echo', value: '{{inputs.tag}}' },
      { id: 'b', action: 'wait', for: '1h' },
    ],
  };
  const app = await makeProject({ skills: { job } }).open({ clock, tools: [echo] });
  const runs = [];
  for (const tag of ['db1', 'db2', 'db3', 'web1'])
    runs.push(await app.run('job', { inputs: { target: tag.slice(0, -1), tag } }));
  expect(runs.map(({ status }) => status)).toEqual(['waiting', 'queued', 'queued', 'waiting']);

  clock.jump(HOUR);
  for (const run of [runs[0], runs[2], runs[1]]) await app.settle(run);
  expect(echo.calls).toEqual(['db1', 'web1', 'db2']);
});

test('a worker that stalled past its lease does not take its own run from itself', async () => {
  let finishWrite;
  const clock = jumpingClock();
  const answer = () => new Promise((resolve) => (finishWrite = resolve));
  const pay = spyTool('pay', { effect: 'write', answer, recover: async () => 'absent' });
  const skills = {
    job: { steps: [{ id: 'a', action: 'pay' }] },
    other: { steps: [{ id: 'a', action: 'render', template: 'Hi' }] },
  };
  const app = await makeProject({ skills, policies: [allow('pay')] }).open({ clock, tools: [pay] });
  app.worker.serve();
  const run = await app.start('job');
  await eventually(() => pay.calls.length);

  clock.jump(PAST_THE_LEASE);
  await app.run('other');
  finishWrite({ value: 1 });
  expect([(await app.settle(run)).status, pay.calls.length]).toEqual(['completed', 1]);
});

test('a run that is cancelled after a crash in its write says that the write may have happened', async () => {
  const { app, run } = await crashDuring(spyTool('pay', { effect: 'write', answer: hang }), {
    steps: [{ id: 'a', action: 'pay' }],
  });
  const { status, error } = await app.settle(await app.runs.cancel(run.id, cli('UMEMBER')));
  expect([status, error.message]).toEqual([
    'cancelled',
    expect.stringContaining('may have happened'),
  ]);
});
