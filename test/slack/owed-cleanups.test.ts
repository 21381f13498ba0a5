import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { SkillrailError } from '../../src/core/errors.js';
import { allow, spyTool } from '../support/fakes.js';
import { startWorkspace } from './workspace.js';

async function owing() {
  const service = { isDown: true };
  const outage = new SkillrailError('unavailable', 'It answered 503.', { uncertain: true });
  const answer = () => (service.isDown ? Promise.reject(outage) : { value: 1 });
  const revoke = spyTool('revoke', { effect: 'write', answer });
  const workspace = await startWorkspace({
    skills: {
      access: `steps: [{ id: give, action: grant }]
finally: [{ id: take, description: Take the access back, action: revoke, value: prod }]`,
    },
    tools: [spyTool('grant', { effect: 'write' }), revoke],
    policies: [allow('grant', 'revoke')],
    config: { roles: { admin: ['U01ADMIN', 'U01SECOND'] } },
  });
  const { slack, member, admin, bot } = workspace;
  const sees = (user, words) =>
    slack.until(() => user.everything().find((it) => textOf(it).includes(words)));
  await member.command('/access');
  return {
    ...workspace,
    service,
    revoke,
    sees,
    card: await slack.until(() => admin.dm()[0]),
    metrics: () => bot().metrics.metrics(),
    homeOf: async (user) => {
      const before = user.home();
      await user.openHome();
      return textOf(await slack.until(() => user.home() !== before && user.home()));
    },
  };
}

test('every admin is told of an owed clean-up, which shows until a Retry makes it', async () => {
  const { member, other, admin, second, card, sees, homeOf, metrics, service, ended } =
    await owing();
  expect(textOf(card)).toMatch(/Clean-up owed #1.*Take the access back.*prod.*It answered 503/s);
  expect(textOf(card)).toContain('It may or may not have happened');
  await sees(second, 'Clean-up owed #1');
  await sees(member, '· Clean-up owed');
  expect(member.dm()).toEqual([]);
  expect(await homeOf(admin)).toMatch(/Owed clean-ups.*\/access.*Take the access back/s);
  expect(await homeOf(member)).toContain('Owed clean-ups');
  expect(await homeOf(other)).not.toContain('Owed clean-ups');
  expect(await metrics()).toContain('skillrail_owed_cleanups 1');

  service.isDown = false;
  await admin.click(card, 'Retry');
  expect(textOf((await ended(member)).status)).toContain('Completed');
  expect(await homeOf(admin)).not.toContain('Owed clean-ups');
  expect(await metrics()).toContain('skillrail_owed_cleanups 0');
});

test("the requester's Cancel is refused, and an admin's gives the clean-up up", async () => {
  const { member, admin, card, sees, ended, runs, revoke } = await owing();
  await member.click(await sees(member, 'Waiting for an admin'), 'Cancel');
  await sees(member, 'only an admin who did not start it');
  expect((await runs())[0].owed).toHaveLength(1);

  await admin.click(card, 'Cancel');
  const { status, text } = await ended(member);
  expect(textOf(status)).toContain('Cancelled');
  expect(text).toContain('Given up by admin: it was not done');
  await sees(admin, 'Given up by admin');
  expect(revoke.calls).toHaveLength(1);
});
