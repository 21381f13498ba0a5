import { allow, HOUR, jumpingClock, rule, spyTool, statuses } from '../support/fakes.js';
import { cli, makeProject, roles } from '../support/project.js';

const grantAndRevoke = {
  steps: [
    {
      id: 'give',
      action: 'grant',
      value: 'prod',
      approval: { approver_role: 'admin' },
      outputs: ['grant_id'],
    },
    { id: 'use', action: 'wait', for: '1h' },
  ],
  finally: [{ id: 'take', action: 'revoke', value: 'prod' }],
  constraints: { max_api_calls: 1 },
};

async function setUp(changes = {}, policies) {
  const clock = jumpingClock();
  const [grant, revoke] = ['grant', 'revoke'].map((name) => spyTool(name, { effect: 'write' }));
  const project = makeProject({ skills: { access: { ...grantAndRevoke, ...changes } }, policies });
  const open = () => project.open({ clock, tools: [grant, revoke] });
  const app = await open();
  const restart = async () => (await app.close(), open());
  return { app, asked: await app.run('access'), clock, grant, revoke, project, restart };
}

test('one approval covers the grant and the revoke, which runs outside the limits, after a restart', async () => {
  const { app, asked, clock, grant, revoke, restart } = await setUp();
  expect(asked.requests[0].cleanup).toMatchObject([
    { step: 'take', tool: 'revoke', arguments: { value: 'prod', limit: 1 }, exact: true },
  ]);
  expect((await app.answer(asked, 'UADMIN1')).status).toBe('waiting');
  expect(revoke.calls).toEqual([]);

  const restarted = await restart();
  clock.jump(HOUR);
  const ended = await restarted.settle(asked);
  expect([ended.status, ended.requests.length, grant.calls, revoke.calls]).toEqual([
    'completed',
    1,
    ['prod'],
    ['prod'],
  ]);
});

test('it revokes after a cancel, also one made while nothing was running, from someone who lost the role', async () => {
  const { app, asked, revoke, project, restart } = await setUp();
  await app.answer(asked, 'UADMIN1');
  await app.runs.cancel(asked.id, cli('UADMIN2'));
  project.writeConfig({ roles: { ...roles, member: ['UOTHER'] } });

  const ended = await (await restart()).settle(asked);
  expect([ended.status, revoke.calls]).toEqual(['cancelled', ['prod']]);
});

test('after a rejection there is nothing to undo, and nobody is asked again', async () => {
  const { app, asked, grant, revoke } = await setUp();
  const ended = await app.answer(asked, 'UADMIN1', 'reject');
  expect([ended.status, statuses(ended).take, grant.calls, revoke.calls]).toEqual([
    'rejected',
    'skipped',
    [],
    [],
  ]);
});

test('arguments that are not known yet are shown as written', async () => {
  const { app, asked, clock, revoke } = await setUp({
    finally: [{ id: 'take', action: 'revoke', value: 'of {{grant_id}}' }],
  });
  expect(asked.requests[0].cleanup).toMatchObject([
    { arguments: { value: 'of {{grant_id}}' }, exact: false },
  ]);
  await app.answer(asked, 'UADMIN1');
  clock.jump(HOUR);
  await app.settle(asked);
  expect(revoke.calls).toEqual(['of prod']);
});

test('a grant whose revoke would be denied is never made', async () => {
  const { asked, grant } = await setUp({}, [rule('no-revoking', 'revoke', 'DENY')]);
  expect([asked.status, grant.calls]).toEqual(['denied', []]);
});

test("the revoke's own approver is asked before an allowed grant is made", async () => {
  const steps = [{ id: 'give', action: 'grant' }];
  const { app, asked, grant } = await setUp({ steps }, [
    allow('grant'),
    rule('revoking', 'revoke', 'REQUIRE_APPROVAL', 'true', { approver_role: 'manager' }),
  ]);
  expect([asked.requests[0].asked, grant.calls]).toEqual([['UMANAGER'], []]);
  expect(statuses(await app.answer(asked, 'UMANAGER'))).toEqual({ give: 'done', take: 'done' });
});

test('a finally step that fails does not stop the next, and fails the run', async () => {
  const { asked } = await setUp({
    steps: [{ id: 'a', action: 'render', template: 'Fine' }],
    finally: [
      { id: 'b', action: 'render', template: '{{1 / 0}}' },
      { id: 'c', action: 'render', template: '{{steps.a.status}}', outputs: ['seen'] },
    ],
  });
  expect(asked).toMatchObject({
    status: 'failed',
    error: { step: 'b' },
    outputs: { seen: 'done' },
  });
});

test('a value that is not known yet is not mistaken for its default', async () => {
  const { app, asked, clock, revoke } = await setUp({
    finally: [{ id: 'take', action: 'revoke', value: '{{grant_id | default("none")}}' }],
  });
  await app.answer(asked, 'UADMIN1');
  clock.jump(HOUR);
  expect([(await app.settle(asked)).status, revoke.calls]).toEqual(['completed', ['prod']]);
});

describe('a revoke whose arguments come later', () => {
  const later = {
    steps: grantAndRevoke.steps.slice(0, 1),
    finally: [
      { id: 'take', action: 'revoke', for_each: ['{{grant_id}}'], value: '{{item}}', limit: 50 },
    ],
  };

  test('is judged at once by the rules that do not need them', async () => {
    const denied = await setUp(later, [
      { name: 'admins', applies_to: ['revoke'], requires_role: ['admin'] },
    ]);
    expect([denied.asked.error.message, denied.grant.calls]).toEqual([
      expect.stringContaining('"finally" step "take"'),
      [],
    ]);

    const { app, asked, revoke } = await setUp(later, [
      rule('revoking', 'revoke', 'REQUIRE_APPROVAL'),
    ]);
    expect(asked.requests[0].cleanup[0].arguments.for_each).toEqual(['{{grant_id}}']);
    expect([(await app.answer(asked, 'UADMIN1')).status, revoke.calls]).toEqual([
      'completed',
      ['prod'],
    ]);
  });

  test("cannot lean on the first write's approval for a rule that does", async () => {
    const { app, asked, revoke } = await setUp(later, [
      rule('any', '*', 'REQUIRE_APPROVAL', 'arguments.limit > 0'),
    ]);
    expect([(await app.answer(asked, 'UADMIN1')).status, revoke.calls]).toEqual([
      'waiting_approval',
      [],
    ]);
  });
});

test('a list that is known is shown call by call, and a step that will not run is not', async () => {
  const cleanup = [
    { id: 'take', action: 'revoke', for_each: ['a', 'b'], value: '{{item}}' },
    { id: 'never', action: 'revoke', if: 'context.user.role == "admin"' },
  ];
  const { asked } = await setUp({ finally: cleanup });
  expect(
    asked.requests[0].cleanup.map(({ arguments: args, exact }) => [args.value, exact]),
  ).toEqual([
    ['a', true],
    ['b', true],
  ]);
});

test('an approved grant that is never made is not revoked', async () => {
  const { asked, project, restart, revoke } = await setUp();
  project.writeConfig({ roles: { ...roles, member: ['UOTHER'] } });
  expect([(await (await restart()).answer(asked, 'UADMIN1')).status, revoke.calls]).toEqual([
    'denied',
    [],
  ]);
});

test('a cancel cuts a wait in finally short', async () => {
  const { app, asked, revoke } = await setUp({
    steps: grantAndRevoke.steps.slice(0, 1),
    finally: [grantAndRevoke.steps[1], ...grantAndRevoke.finally],
  });
  await app.answer(asked, 'UADMIN1');
  await app.settle(await app.runs.cancel(asked.id, cli('UMEMBER')));
  expect(revoke.calls).toEqual(['prod']);
});

test('a run whose revoke is in doubt and is then cancelled has not completed', async () => {
  const revoke = spyTool('revoke', {
    effect: 'write',
    answer: () => Promise.reject(new Error('socket hang up')),
  });
  const skills = {
    job: {
      steps: [{ id: 'a', action: 'render', template: 'Hi' }],
      finally: grantAndRevoke.finally,
    },
  };
  const app = await makeProject({ skills, policies: [allow('revoke')] }).open({ tools: [revoke] });
  const ended = await app.settle(await app.runs.cancel((await app.run('job')).id, cli('UADMIN1')));
  expect([ended.status, ended.error.message]).toEqual([
    'cancelled',
    expect.stringContaining('may have happened'),
  ]);
});
