import { fakeDirectory, HOUR, jumpingClock, rule, spyTool } from '../support/fakes.js';
import { cli, makeProject, roles } from '../support/project.js';

const needs = (name, rest) => rule(name, 'pay', 'REQUIRE_APPROVAL', 'true', rest);

async function setUp({ policies = [needs('money')], step, skill, config, directory, as } = {}) {
  const clock = jumpingClock();
  const [echo, pay] = [spyTool('echo'), spyTool('pay', { effect: 'write' })];
  const steps = [
    { id: 'look', action: 'echo', value: 7, outputs: ['amount'] },
    { id: 'send', action: 'pay', value: '{{amount}}', on_error: 'continue', ...step },
  ];
  const project = makeProject({
    config,
    policies,
    skills: { job: { permissions: ['member', 'admin'], steps, ...skill } },
  });
  const open = () => project.open({ clock, tools: [echo, pay], ...(directory && { directory }) });
  const app = await open();
  const restart = async () => (await app.close(), open());
  return { app, asked: await app.run('job', { as }), clock, echo, pay, project, restart };
}

test.each([
  ['a policy', { policies: [needs('money', { approver_role: 'manager' })] }],
  ['the step', { policies: [], step: { approval: { approver_role: 'manager' } } }],
  [
    'required_approvals',
    {
      policies: [],
      skill: { constraints: { required_approvals: [{ action: 'pay', approver_role: 'manager' }] } },
    },
  ],
])('an approval asked by %s holds the call, days and a restart later', async (_source, options) => {
  const { asked, clock, echo, pay, restart } = await setUp(options);
  expect(asked).toMatchObject({
    status: 'waiting_approval',
    requests: [{ asked: ['UMANAGER'], arguments: { value: 7, limit: 1 } }],
  });
  expect(pay.calls).toEqual([]);

  clock.jump(48 * HOUR);
  const ended = await (await restart()).answer(asked, 'UMANAGER');
  expect([ended.status, ended.requests[0].outcome.status, echo.calls, pay.calls]).toEqual([
    'completed',
    'done',
    [7],
    [7],
  ]);
});

test('an approval is used once: the same arguments again need another', async () => {
  const { app, asked, pay } = await setUp({ step: { for_each: [1, 2] } });
  const again = await app.answer(asked, 'UADMIN1');
  expect([again.status, again.requests.length, pay.calls]).toEqual(['waiting_approval', 2, [7]]);
});

test('an approval does not cover arguments that have changed since', async () => {
  const sql = 'CREATE TABLE t (n)';
  const skills = {
    job: { steps: [{ id: 'a', action: 'database_query', query: 'SELECT n FROM t', approval: {} }] },
  };
  const project = makeProject({ sql, skills });
  const first = await project.open();
  const asked = await first.run('job');
  await first.close();
  project.writeConfig({ databases: { other: { url: 'sqlite:./shop.db', default: true } } });

  const { status, requests } = await (await project.open()).answer(asked, 'UADMIN1');
  expect([status, requests.map((request) => request.arguments.database)]).toEqual([
    'waiting_approval',
    ['shop', 'other'],
  ]);
});

test.each([
  ['the requester', 'UADMIN1'],
  ['the requester by email', 'one@example.com'],
  ['someone without the role', 'UMANAGER'],
  ['a guest with the role', 'UGUEST'],
  ['an outsider with the role', 'UOUTSIDER'],
])('%s cannot decide', async (_who, clicker) => {
  const people = {
    UADMIN1: { email: 'one@example.com' },
    UGUEST: { standing: 'guest' },
    UOUTSIDER: { standing: 'external' },
  };
  const config = { roles: { ...roles, admin: [...roles.admin, 'UGUEST', 'UOUTSIDER'] } };
  const { app, asked } = await setUp({
    config,
    directory: fakeDirectory({ people }),
    as: 'UADMIN1',
  });
  expect(asked.requests[0].asked).toEqual(['UADMIN2']);
  for (const choice of ['approve', 'reject'])
    await expect(app.answer(asked, clicker, choice)).rejects.toMatchObject({ code: 'denied' });
  expect((await app.settle(asked)).status).toBe('waiting_approval');
});

test("the clicker's role is the one that they hold at the click", async () => {
  const directory = fakeDirectory({ groups: { leads: ['UOLD'] } });
  const { app, asked } = await setUp({
    config: { roles: { ...roles, admin: ['@leads'] } },
    directory,
  });
  directory.groups.leads = ['UNEW'];
  await expect(app.answer(asked, 'UOLD')).rejects.toMatchObject({ code: 'denied' });
  expect((await app.answer(asked, 'UNEW')).status).toBe('completed');
});

describe('a quorum of two', () => {
  const policies = [needs('money', { quorum: 2 })];
  const directory = fakeDirectory({
    people: { UADMIN1: { email: 'one@example.com' } },
    groups: { leads: ['UADMIN1'] },
  });
  const oneThreeWays = ['UADMIN1', 'one@example.com', '@leads'];

  test('counts people, not names', async () => {
    const config = { roles: { ...roles, admin: [...oneThreeWays, 'UADMIN2'] } };
    const { app, asked } = await setUp({ policies, config, directory });
    expect((await app.answer(asked, 'UADMIN1')).status).toBe('waiting_approval');
    await expect(app.answer(asked, 'one@example.com')).rejects.toThrow('already counted');
    expect((await app.answer(asked, 'UADMIN2')).status).toBe('completed');
  });

  test('that one person cannot meet fails at once, and says what to configure', async () => {
    const { asked } = await setUp({
      policies,
      config: { roles: { ...roles, admin: oneThreeWays } },
      directory,
    });
    expect(asked).toMatchObject({
      status: 'failed',
      requests: [],
      error: { fix: expect.stringContaining('roles.admin') },
    });
  });

  test('ends at one rejection', async () => {
    const { app, asked, pay } = await setUp({ policies });
    await app.answer(asked, 'UADMIN1');
    const { status, error } = await app.answer(asked, 'UADMIN2', 'reject', 'Too much.');
    expect([status, error.message, pay.calls]).toEqual([
      'rejected',
      'Request #1 was rejected by UADMIN2: Too much.',
      [],
    ]);
  });
});

test('every matched rule must be met', async () => {
  const { app, asked } = await setUp({
    policies: [needs('money'), needs('team', { approver_role: 'manager' })],
  });
  await app.answer(asked, 'UADMIN1');
  expect((await app.answer(asked, 'UADMIN2')).status).toBe('waiting_approval');
  expect((await app.answer(asked, 'UMANAGER')).status).toBe('completed');
});

test('one reminder, then expiry, which denies', async () => {
  const { app, asked, clock, pay } = await setUp({
    policies: [needs('money', { expires_in: '4h' })],
  });
  const seen = [];
  for (let hour = 1; hour <= 4; hour++) {
    clock.jump(HOUR);
    const { status, requests } = await app.settle(asked);
    seen.push([status, requests[0].reminded]);
  }
  expect(seen).toEqual([
    ['waiting_approval', false],
    ['waiting_approval', true],
    ['waiting_approval', true],
    ['expired', true],
  ]);
  expect(pay.calls).toEqual([]);
});

test('a click after the expiry is too late, even if no worker has noticed yet', async () => {
  const { app, asked, clock, pay } = await setUp();
  clock.jump(72 * HOUR);
  await expect(app.answer(asked, 'UADMIN1')).rejects.toThrow('expired before it was decided');
  expect([(await app.settle(asked)).status, pay.calls]).toEqual(['expired', []]);
});

test.each([
  [['approve', 'reject', 'cancel']],
  [['reject', 'approve', 'cancel']],
  [['cancel', 'approve', 'reject']],
])('of %j at once, one closes the request and the others are told so', async (order) => {
  const { app, asked, pay } = await setUp();
  const acts = {
    approve: () => app.runs.decide('1', cli('UADMIN1'), { choice: 'approve' }),
    reject: () => app.runs.decide('1', cli('UADMIN2'), { choice: 'reject' }),
    cancel: () => app.runs.cancel(asked.id, cli('UMEMBER')),
  };
  const results = await Promise.allSettled(order.map((name) => acts[name]()));
  const { requests, status } = await app.settle(asked);
  const refused = results.filter((result) => result.status === 'rejected');
  expect(refused.map(({ reason }) => reason.code)).toEqual(
    Array(2 - requests[0].votes.length).fill('conflict'),
  );
  expect([requests[0].votes.length <= 1, status, pay.calls]).toEqual([true, 'cancelled', []]);
});

describe('while a run waits', () => {
  test('an edit to its skill changes nothing', async () => {
    const { asked, pay, project, restart } = await setUp();
    project.writeSkill('job', { steps: [{ id: 'send', action: 'pay', value: 1_000_000 }] });
    await (await restart()).answer(asked, 'UADMIN1');
    expect(pay.calls).toEqual([7]);
  });

  test.each([
    [
      'losing the role',
      'denied',
      (project) => project.writeConfig({ roles: { ...roles, member: ['UOTHER'] } }),
    ],
    [
      'a new DENY rule',
      'denied',
      (project) => project.writePolicies([needs('money'), rule('freeze', 'pay', 'DENY')]),
    ],
    [
      'a new approval rule',
      'waiting_approval',
      (project) =>
        project.writePolicies([needs('money'), needs('team', { approver_role: 'manager' })]),
    ],
  ])('%s leaves it %s', async (_change, status, change) => {
    const { asked, pay, project, restart } = await setUp();
    change(project);
    expect([(await (await restart()).answer(asked, 'UADMIN1')).status, pay.calls]).toEqual([
      status,
      [],
    ]);
  });

  test('taking the rule away does not stand in for the answer', async () => {
    const { asked, clock, pay, project, restart } = await setUp();
    project.writePolicies([rule('fine', 'pay', 'ALLOW')]);
    clock.jump(72 * HOUR);
    expect([(await (await restart()).settle(asked)).status, pay.calls]).toEqual(['expired', []]);
  });
});

test('a read that needed approval makes its run confidential, and a write does not', async () => {
  const read = await setUp({ step: { action: 'echo', approval: {} } });
  const write = await setUp();
  expect((await read.app.answer(read.asked, 'UADMIN1')).confidential).toBe(true);
  expect((await write.app.answer(write.asked, 'UADMIN1')).confidential).toBe(false);
});

test('an approval of a code step does not, as it reads nothing new', async () => {
  const { app, asked } = await setUp({
    skill: { steps: [{ id: 'a', action: 'execute_code', code: 'return 1', approval: {} }] },
  });
  expect(await app.answer(asked, 'UADMIN1')).toMatchObject({
    status: 'completed',
    confidential: false,
  });
});

test('decisions from the command line can be turned off', async () => {
  const { app, asked } = await setUp({ config: { cli_decisions: false } });
  await expect(app.answer(asked, 'UADMIN1')).rejects.toMatchObject({ code: 'denied' });
});

test("a fallback does not skip its step's approval", async () => {
  const steps = [
    { id: 'a', action: 'ai_generate', prompt: 'Write', fallback: 'Plain words', approval: {} },
  ];
  const { app, asked } = await setUp({ skill: { steps } });
  expect(asked.requests).toMatchObject([
    { status: 'open', arguments: { text: expect.stringContaining('Plain words') } },
  ]);
  expect((await app.answer(asked, 'UADMIN1')).status).toBe('completed');
});

test('nor does on_error', async () => {
  const { asked } = await setUp({ step: { approval: { summary: '{{1 / 0}}' } } });
  expect(asked.status).toBe('failed');
});

test('someone who lost their role gets no result, even with no call left to refuse', async () => {
  const steps = [{ id: 'a', action: 'render', template: 'The figures', approval: {} }];
  const { asked, project, restart } = await setUp({ skill: { steps } });
  project.writeConfig({ roles: { ...roles, member: ['UOTHER'] } });
  expect(await (await restart()).answer(asked, 'UADMIN1')).toMatchObject({
    status: 'denied',
    reply: [],
  });
});
