import { replayRun } from '../../src/authoring/replay/index.js';
import { SkillrailError } from '../../src/core/errors.js';
import { OPERATOR } from '../../src/core/people.js';
import { restore } from '../../src/features/backup/restore/restore.js';
import { backUp } from '../../src/store/backup.js';
import { allow, HOUR, jumpingClock, rule, spyTool, statuses } from '../support/fakes.js';
import { cli, makeProject } from '../support/project.js';

const give = { id: 'give', action: 'grant', value: 'prod' };
const use = { id: 'use', action: 'wait', for: '1h' };
const take = { id: 'take', action: 'revoke', value: 'prod' };
const policies = [allow('grant', 'revoke', 'unlock', 'run_script')];

const refused = new SkillrailError('failed', 'It answered 400.');
const unreachable = new SkillrailError('unavailable', 'It refused the connection.');
const overloaded = new SkillrailError('unavailable', 'It answered 503.', { uncertain: true });

async function setUp({ skill = {}, revoking = {}, failure, ...rest } = {}) {
  const clock = jumpingClock();
  const service = { failure, failsFor: () => true, revoked: [] };
  const answer = ({ value }) => {
    if (service.failure && service.failsFor(value)) throw service.failure;
    service.revoked.push(value);
    return { value };
  };
  const revoke = spyTool('revoke', { effect: 'write', answer, ...revoking });
  const [grant, unlock] = ['grant', 'unlock'].map((name) => spyTool(name, { effect: 'write' }));
  const look = spyTool('look', { answer });
  const access = { permissions: ['member', 'admin'], steps: [give], finally: [take], ...skill };
  const project = makeProject({ skills: { access }, policies, ...rest });
  const tools = [grant, revoke, unlock, look];
  const open = () => project.open({ clock, tools });
  const replay = async ({ id }) => (await replayRun(project.loadConfig(), id, { tools })).document;
  const app = await open();
  const run = async (options?) => app.waitOut(await app.start('access', options));
  return { app, run, replay, open, project, clock, service, revoke, unlock };
}

function expectOwed(run, cause) {
  expect(run).toMatchObject({ status: 'needs_attention', owed: [{ step: 'take' }] });
  expect(run.requests.at(-1)).toMatchObject({
    status: 'open',
    step: 'take',
    asked: ['UADMIN1', 'UADMIN2'],
    cause: expect.stringContaining(cause),
  });
}

describe('a "finally" write is owed, and a Retry makes it once, when', () => {
  test.each([
    ['its service refuses it', refused, {}],
    ['it is in doubt', overloaded, {}],
    ['its service denies it', new SkillrailError('denied', 'It answered 403.'), {}],
    ['it has on_error: continue', refused, { on_error: 'continue' }],
  ])('%s', async (_name, failure, more) => {
    const { app, run, clock, service, revoke } = await setUp({
      failure,
      skill: { finally: [{ ...take, ...more }] },
    });
    const owing = await run();
    expectOwed(owing, failure.message);
    service.failure = undefined;
    clock.jump(HOUR);
    expect([(await app.settle(owing)).status, revoke.calls]).toEqual(['needs_attention', ['prod']]);

    const ended = await app.answer(owing, 'UADMIN1', 'retry');
    expect([ended.status, ended.owed, service.revoked]).toEqual(['completed', [], ['prod']]);
    expect((await app.audit.verify({}, OPERATOR)).findings).toEqual([]);
  });

  test('a policy has come to deny it', async () => {
    const { app, run, project, clock, service } = await setUp({ skill: { steps: [give, use] } });
    const reload = () => app.reload({ config: project.loadConfig(), env: {} });
    const waiting = await run();
    project.writePolicies([...policies, rule('freeze', 'revoke', 'DENY')]);
    await reload();
    clock.jump(HOUR);
    const owing = await app.settle(waiting);
    expectOwed(owing, 'Because of freeze');

    const stillOwing = await app.answer(owing, 'UADMIN1', 'retry');
    expectOwed(stillOwing, 'Because of freeze');
    project.writePolicies(policies);
    await reload();
    expect((await app.answer(stillOwing, 'UADMIN1', 'retry')).status).toBe('completed');
    expect(service.revoked).toEqual(['prod']);
  });

  test.each([
    ['is rejected', 'rejected', ({ app }, run) => app.answer(run, 'UADMIN1', 'reject')],
    ['expires', 'expired', ({ app, clock }, run) => (clock.jump(99 * HOUR), app.settle(run))],
    [
      'is withdrawn by a cancel',
      'cancelled',
      async ({ app }, run) => app.settle(await app.runs.cancel(run.id, cli('UMEMBER'))),
    ],
  ])('its approval %s', async (_name, cause, refuse) => {
    const bot = await setUp({ skill: { steps: [give, use] } });
    const { app, project, clock, service } = bot;
    const waiting = await bot.run();
    project.writePolicies([...policies, rule('ask', 'revoke', 'REQUIRE_APPROVAL')]);
    await app.reload({ config: project.loadConfig(), env: {} });
    clock.jump(HOUR);
    const owing = await refuse(bot, await app.settle(waiting));
    expectOwed(owing, cause);

    const asking = await app.answer(owing, 'UADMIN1', 'retry');
    expect([asking.status, asking.owed.length, service.revoked]).toEqual([
      'waiting_approval',
      1,
      [],
    ]);
    expect((await app.answer(asking, 'UADMIN2')).status).toBe('completed');
    expect(service.revoked).toEqual(['prod']);
  });

  test('it was skipped because the lookup before it failed', async () => {
    const find = { id: 'find', action: 'look', value: 'session', outputs: ['found'] };
    const { app, run, service } = await setUp({
      failure: refused,
      skill: { finally: [find, { ...take, if: 'found', value: '{{found}}' }] },
    });
    const owing = await run();
    expectOwed(owing, 'It reads the step "find", which failed');
    service.failure = undefined;
    expect((await app.answer(owing, 'UADMIN1', 'retry')).status).toBe('completed');
    expect(service.revoked).toEqual(['session', 'session']);
  });

  test('one item of its list fails', async () => {
    const { app, run, service } = await setUp({
      failure: new SkillrailError('denied', 'It answered 403.'),
      skill: { finally: [{ ...take, for_each: ['a', 'b', 'c'], value: '{{item}}' }] },
    });
    service.failsFor = (value) => value === 'b';
    const owing = await run();
    expectOwed(owing, 'It answered 403.');
    expect(owing.requests.at(-1).arguments.value).toBe('b');
    service.failure = undefined;
    expect((await app.answer(owing, 'UADMIN1', 'retry')).status).toBe('completed');
    expect(service.revoked).toEqual(['a', 'c', 'b']);
  });

  test('the whole skill can no longer be read', async () => {
    const { app, run, project, clock, service } = await setUp({ skill: { steps: [give, use] } });
    const reload = (limits) => {
      project.writeConfig({ limits });
      return app.reload({ config: project.loadConfig(), env: {} });
    };
    const waiting = await run();
    await reload({ skill_steps: 1 });
    clock.jump(HOUR);
    const owing = await app.settle(waiting);
    expectOwed(owing, 'A skill may have 1 steps');
    await reload({});
    expect((await app.answer(owing, 'UADMIN1', 'retry')).status).toBe('failed');
    expect(service.revoked).toEqual(['prod']);
  });
});

test("a script's exit 1 is owed", async () => {
  const { run } = await setUp({
    skill: { finally: [{ id: 'take', action: 'run_script', script: 'revoke.sh' }] },
    files: { 'skills/access/revoke.sh': '#!/bin/sh\necho "no such user" >&2\nexit 1\n' },
  });
  expectOwed(await run(), 'no such user');
});

test('an owed write does not hold up the next', async () => {
  const { run, unlock } = await setUp({
    failure: overloaded,
    skill: { finally: [take, { id: 'free', action: 'unlock' }] },
  });
  expect(statuses(await run())).toEqual({ give: 'done', take: 'failed', free: 'done' });
  expect(unlock.calls).toHaveLength(1);
});

test('nothing is owed by a run that wrote nothing', async () => {
  const { run } = await setUp({
    failure: refused,
    skill: { steps: [{ id: 'check', action: 'look' }, give] },
  });
  expect(await run()).toMatchObject({ status: 'failed', owed: [], requests: [] });
});

describe('a write that is safe to repeat', () => {
  test.each([
    ['never reached its service', unreachable, {}],
    ['is idempotent', overloaded, { recover: 'resend' }],
    ['is found absent', overloaded, { recover: async () => 'absent' }],
  ])('is tried again after a restart if it %s', async (_name, failure, revoking) => {
    const { app, run, open, clock, service } = await setUp({ failure, revoking });
    const owing = await run();
    expectOwed(owing, failure.message);
    await app.close();

    const restarted = await open();
    clock.jump(HOUR);
    expect((await restarted.settle(owing)).requests).toHaveLength(1);
    service.failure = undefined;
    clock.jump(HOUR);
    const ended = await restarted.settle(owing);
    expect(ended).toMatchObject({ status: 'completed', requests: [{ status: 'done' }] });
    expect(service.revoked).toEqual(['prod']);
    expect((await restarted.audit.verify({}, OPERATOR)).findings).toEqual([]);
  });

  test('is not sent while its service cannot say what became of it', async () => {
    const lookUp = { answer: 'unknown' };
    const { app, run, replay, clock, revoke } = await setUp({
      failure: overloaded,
      revoking: { recover: async () => lookUp.answer },
    });
    const owing = await run();
    clock.jump(HOUR);
    expectOwed(await app.settle(owing), 'It answered 503.');
    lookUp.answer = { value: 'prod' };
    clock.jump(HOUR);
    expect([(await app.settle(owing)).status, revoke.calls]).toEqual(['completed', ['prod']]);
    expect(await replay(owing)).toMatchObject({ difference: null });
  });

  test('is tried for a day, and then the admins are told again', async () => {
    const { app, run, clock, revoke } = await setUp({ failure: unreachable });
    const owing = await run();
    clock.jump(24 * HOUR);
    const givenUp = await app.settle(owing);
    expectOwed(givenUp, 'refused the connection');
    expect(givenUp.requests.map(({ status }) => status)).toEqual(['renewed', 'open']);
    const tries = revoke.calls.length;
    clock.jump(HOUR);
    await app.settle(owing);
    expect(revoke.calls).toHaveLength(tries);
  });
});

describe('an owed clean-up', () => {
  test.each([
    ['a later try', unreachable, ({ app, clock }, run) => (clock.jump(HOUR), app.settle(run))],
    ['a Retry', refused, ({ app }, run) => app.answer(run, 'UADMIN1', 'retry')],
    [
      'Mark done in an outage',
      unreachable,
      ({ app }, run) => app.answer(run, 'UADMIN1', 'mark_done'),
    ],
    ['Mark done', overloaded, ({ app }, run) => app.answer(run, 'UADMIN1', 'mark_done')],
  ])('that %s settled replays with no difference', async (_name, failure, settle) => {
    const bot = await setUp({ failure });
    const owing = await bot.run();
    bot.service.failure = undefined;
    expect(await bot.replay(await settle(bot, owing))).toMatchObject({ difference: null });
  });

  test('counts as one failure, however often it is tried', async () => {
    const { app, run, clock } = await setUp({ failure: unreachable });
    const owing = await run();
    clock.jump(HOUR);
    await app.settle(owing);
    expect((await app.insights.overview(OPERATOR)).failingSteps).toMatchObject([{ count: 1 }]);
  });

  test.each(['UMEMBER', 'UADMIN1'])('cannot be dropped by %s, who started it', async (as) => {
    const { app, run } = await setUp({ failure: overloaded });
    const owing = await run({ as });
    const denied = { code: 'denied' };
    await expect(app.answer(owing, as, 'mark_done')).rejects.toMatchObject(denied);
    await expect(app.answer(owing, 'UMANAGER', 'retry')).rejects.toMatchObject(denied);
    for (const actor of [cli(as), { id: as, via: 'api' }, OPERATOR])
      await expect(app.runs.cancel(owing.id, actor)).rejects.toMatchObject(denied);
    expectOwed(await app.settle(owing), 'It answered 503.');
  });

  test('can be retried by an admin who started it', async () => {
    const { app, run, service } = await setUp({ failure: refused });
    const owing = await run({ as: 'UADMIN1' });
    service.failure = undefined;
    expect((await app.answer(owing, 'UADMIN1', 'retry')).status).toBe('completed');
  });

  test('is marked done by another admin, and says by whom', async () => {
    const { app, run, service } = await setUp({ failure: refused });
    const ended = await app.answer(await run(), 'UADMIN2', 'mark_done');
    expect([ended.status, ended.owed, service.revoked]).toEqual(['completed', [], []]);
    expect(ended.steps.at(-1).fact).toBe('marked done by UADMIN2');
  });

  test('is given up by the cancel of another admin, and the run says that it was not done', async () => {
    const { app, run } = await setUp({ failure: unreachable });
    const ended = await app.settle(await app.runs.cancel((await run()).id, cli('UADMIN2')));
    expect(ended).toMatchObject({ status: 'cancelled', owed: [] });
    expect(ended.error.message).toContain(
      'The clean-up "take" was not done, and UADMIN2 gave it up',
    );
  });

  test('outlives a cancel that came before it', async () => {
    const { app, run } = await setUp({ failure: refused, skill: { steps: [give, use] } });
    const cancelled = await app.runs.cancel((await run()).id, cli('UADMIN2'));
    expectOwed(await app.settle(cancelled), 'It answered 400.');
  });

  test('is listed while there is no admin, and goes to the first who is named', async () => {
    const { app, run, project, clock } = await setUp({
      failure: refused,
      config: { roles: { member: ['UMEMBER'] } },
    });
    const owing = await run();
    expect(await app.runs.owing()).toMatchObject([{ id: owing.id }]);
    project.writeConfig({ roles: { admin: ['UADMIN1', 'UADMIN2'] } });
    await app.reload({ config: project.loadConfig(), env: {} });
    clock.jump(HOUR);
    expectOwed(await app.settle(owing), 'It answered 400.');
  });
});

// A backup is restored to a file.
(globalThis.STATE_IN_POSTGRES ? describe.skip : describe)('a run that a restore cancels', () => {
  async function restored(meanwhile, options = {}) {
    const bot = await setUp({ skill: { steps: [give, use] } });
    const waiting = await bot.run();
    const state = bot.app.config.state;
    const { file } = await backUp(state, bot.project.path('backup.db'));
    await meanwhile(bot, waiting);
    await bot.app.close();
    const restoration = await restore(file, state, { clock: bot.clock, ...options });
    const app = await bot.open();
    return { ...bot, app, restoration, run: await app.settle(waiting) };
  }

  test('owes its clean-up, which is sent only when an admin says', async () => {
    const { app, run, restoration, service } = await restored(() => {}, { unfinished: 'cancel' });
    expectOwed(run, 'restored from a backup');
    expect([restoration.owing, service.revoked]).toEqual([[run.id], []]);
    expect((await app.answer(run, 'UADMIN1', 'retry')).status).toBe('cancelled');
    expect(service.revoked).toEqual(['prod']);
  });

  test('is told apart from a later run, whose clean-up only the replaced state knows of', async () => {
    let later;
    const { restoration } = await restored(async ({ run }) => (later = await run()));
    expect(restoration).toMatchObject({ owing: [], lost_cleanups: [later.id] });
  });

  test('owes nothing if the replaced state shows that it cleaned up', async () => {
    const { run, restoration, service } = await restored(({ app, clock }, waiting) => {
      clock.jump(HOUR);
      return app.settle(waiting);
    });
    expect([run.status, restoration.owing, service.revoked]).toEqual(['cancelled', [], ['prod']]);
  });
});
