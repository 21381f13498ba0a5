import { cli } from '../../support/project.js';
import { setUp, webhook } from './setup.js';

const MINUTE = 60_000;
const act = { id: 'act', action: 'fix', value: '{{context.user.id}}' };
const keyed = {
  permissions: ['member', 'manager', 'admin'],
  inputs: [{ name: 'namespace' }],
  concurrency: { key: 'deployment:{{inputs.namespace}}' },
  steps: [act],
};
const inputs = { namespace: 'apps' };
const crash = webhook({ alertname: 'CrashLoop', env: 'staging' });

async function onCall({ restart = {}, level = 'L2' } = {}) {
  const automatic = { classes: ['CrashLoop'], skills: ['restart'], namespaces: ['apps'] };
  const bot = await setUp({
    config: { alerts: { levels: { staging: level }, automatic } },
    skills: {
      respond: {
        trigger: { type: 'webhook' },
        steps: [{ id: 'look', action: 'echo' }],
        follow_ups: [{ skill: 'restart', inputs }],
      },
      restart: { ...keyed, ...restart },
      rollback: keyed,
    },
  });
  const { app } = bot;
  const report = level === 'L2' ? (await bot.hear(crash))[0] : undefined;
  const press = (user) => app.runs.followUp(report.id, 0, cli(user));
  return {
    ...bot,
    press,
    click: async (user) => app.settle(await press(user)),
    type: (as, skill = 'restart') => app.run(skill, { as, inputs }),
  };
}

describe.each([
  ['a concurrency key', {}],
  ['no key', { concurrency: undefined }],
])('a button whose skill has %s', (_, restart) => {
  test("takes over another person's unconfirmed click, and restarts once", async () => {
    const { app, click, fix } = await onCall({ restart });
    const abandoned = await click('UMEMBER');
    const second = await click('UMANAGER');
    expect(second.status).toBe('waiting_approval');
    await expect(app.answer(abandoned, 'UMEMBER')).rejects.toThrow(/withdrawn/);
    expect(await app.settle(abandoned)).toMatchObject({
      status: 'cancelled',
      replacedBy: second.id,
    });

    expect((await app.answer(second, 'UMANAGER')).status).toBe('completed');
    for (const user of ['UMEMBER', 'UADMIN1'])
      await expect(click(user)).rejects.toThrow(/already started from here, by .*completed/);
    expect(fix.calls).toEqual(['UMANAGER']);
  });

  test('stays with the first once that is confirmed, even before its write', async () => {
    const { app, click, fix } = await onCall({ restart });
    const first = await click('UMEMBER');
    await app.runs.decide(first.requests[0].id, cli('UMEMBER'), { choice: 'approve' });
    await expect(click('UMANAGER')).rejects.toMatchObject({ code: 'conflict' });
    await app.settle(first);
    expect(fix.calls).toEqual(['UMEMBER']);
  });

  test('gives one run to two people who take over at once', async () => {
    const { click, press } = await onCall({ restart });
    await click('UMEMBER');
    const results = await Promise.allSettled([press('UMANAGER'), press('UADMIN1')]);
    expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  });

  test('tells someone who clicks twice where to confirm, and works again once they reject', async () => {
    const { app, click } = await onCall({ restart });
    const first = await click('UMEMBER');
    await expect(click('UMEMBER')).rejects.toThrow('not yet confirmed');
    await app.answer(first, 'UMEMBER', 'reject');
    expect((await click('UMEMBER')).status).toBe('waiting_approval');
  });
});

test('a typed command takes over an unconfirmed click, and uses up the button', async () => {
  const { app, click, type, fix } = await onCall();
  await click('UMEMBER');
  const typed = await type('UMANAGER');
  expect((await app.answer(typed, 'UMANAGER')).status).toBe('completed');
  await expect(click('UADMIN1')).rejects.toMatchObject({ code: 'conflict' });
  expect(fix.calls).toEqual(['UMANAGER']);
});

test("a draft gives way if it is its requester's to review, and not if it is a role's", async () => {
  const own = await onCall({ restart: { steps: [{ ...act, review: true }] } });
  const roles = await onCall({ restart: { steps: [{ ...act, review: { role: 'admin' } }] } });
  for (const { type } of [own, roles]) await type('UMEMBER');
  expect((await own.type('UMANAGER')).status).toBe('waiting_approval');
  expect((await roles.type('UMANAGER')).status).toBe('queued');
});

test('a click takes over an unconfirmed command', async () => {
  const { app, click, type } = await onCall();
  const typed = await type('UMEMBER');
  expect((await click('UMANAGER')).status).toBe('waiting_approval');
  expect((await app.settle(typed)).status).toBe('cancelled');
});

test('a run that joined the line before the first was asked to confirm is not left there', async () => {
  const { app, type } = await onCall();
  const first = await app.start('restart', { inputs });
  const second = await type('UMANAGER');
  expect(second.status).toBe('queued');
  await app.settle(first);
  expect((await app.settle(second)).status).toBe('waiting_approval');
});

test("one person's two unconfirmed runs both give way", async () => {
  const { app, type } = await onCall();
  const own = [await type('UMEMBER'), await type('UMEMBER')];
  expect(own.map(({ status }) => status)).toEqual(['waiting_approval', 'queued']);
  const other = await type('UMANAGER');
  await app.settle(own[1]);
  expect((await app.settle(other)).status).toBe('waiting_approval');
});

test('a different request with the same key waits five minutes, and leaves the button', async () => {
  const { app, clock, click, type } = await onCall();
  await click('UMEMBER');
  const rollback = await type('UMANAGER', 'rollback');
  expect(rollback.status).toBe('queued');
  clock.jump(5 * MINUTE);
  expect((await app.answer(await app.settle(rollback), 'UMANAGER')).status).toBe('completed');
  expect((await click('UMEMBER')).status).toBe('waiting_approval');
});

test('an automatic fix does not wait behind an unconfirmed command', async () => {
  const { type, hear, fix } = await onCall({ level: 'L3' });
  await type('UMEMBER');
  await hear(crash);
  expect(fix.calls).toEqual(['trigger']);
});

test('a run that gives way keeps the key until its `finally` steps are over', async () => {
  const { app, type, echo } = await onCall({
    restart: { finally: [{ id: 'tidy', action: 'echo', value: '{{context.user.id}}' }] },
  });
  const first = await type('UMEMBER');
  const second = await type('UMANAGER');
  expect(second.status).toBe('queued');
  await app.settle(first);
  expect(echo.calls).toContain('UMEMBER');
  expect((await app.settle(second)).status).toBe('waiting_approval');
});

test('a run that has written, or waits for an approver, gives way to nobody', async () => {
  const halfway = await onCall({ restart: { steps: [act, { ...act, id: 'again' }] } });
  await halfway.app.answer(await halfway.click('UMEMBER'), 'UMEMBER');
  const approval = await onCall({ restart: { steps: [{ ...act, approval: {} }] } });
  await approval.click('UMEMBER');
  for (const { click, type, clock } of [halfway, approval]) {
    clock.jump(10 * MINUTE);
    await expect(click('UMANAGER')).rejects.toMatchObject({ code: 'conflict' });
    expect((await type('UMANAGER')).status).toBe('queued');
  }
});
