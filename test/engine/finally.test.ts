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
  expect(asked.requests[0].cleanup).toEqual([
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
