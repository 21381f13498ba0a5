import { readFileSync } from 'node:fs';
import { alertPost } from '../slack/on-call.js';
import { startWorkspace } from '../slack/workspace.js';
import { eventually } from '../support/cli.js';
import { spyModel } from '../support/fakes.js';
import { expectGolden, fixture } from './golden.js';
import { isDelivered, textOf } from './internals.js';
import { DATABASE, SUMMARY } from './projects.js';
import { settledCalls } from './slack-calls.js';

/** Later than the workspace's start, since the bot ignores alerts from before it. */
const NOW = Date.parse('2100-03-31T03:00:00Z');

async function openWorkspace(...names) {
  const source = (name) => readFileSync(fixture(`shop/skills/${name}/skill.yaml`), 'utf8');
  const workspace = await startWorkspace({
    skills: Object.fromEntries(names.map((name) => [name, source(name).replace(/^name: .*/, '')])),
    config: { roles: { admin: ['U01ADMIN', 'U01SECOND'], member: ['U01MEMBER'] } },
    sql: DATABASE,
    models: spyModel(() => ({ text: SUMMARY })).models,
  });
  // The time of day stands still, which fixes every time and duration in a message.
  await workspace.stop();
  workspace.clock.now = () => NOW;
  await workspace.restart();

  return {
    ...workspace,
    sees: (user, words) =>
      eventually(() => user.everything().find((message) => textOf(message).includes(words))),
    expectSent: async (name) => {
      await eventually(() => isDelivered(workspace.bot().app));
      expect(workspace.slack.refusals).toEqual([]);
      expectGolden(`slack/${name}`, await settledCalls(workspace));
    },
  };
}

test('a run with a table, a file, an untraced figure and a follow-up', async () => {
  const { member, ended, expectSent } = await openWorkspace('report', 'note');
  await member.command('/report asia');
  await ended(member);
  await expectSent('run');
});

test('an approval, while it waits and once it is given', async () => {
  const { member, admin, second, sees, ended, expectSent } = await openWorkspace('refund');
  await member.command('/refund 20');
  const card = await sees(admin, 'Pay back 20');
  await sees(second, 'Pay back 20');
  await sees(member, 'Waiting for admin or second');
  await expectSent('approval.waiting');

  await admin.click(card, 'Approve');
  await ended(member);
  await expectSent('approval.approved');
});

test('an alert, when it fires and once it has repeated and resolved', async () => {
  const { slack, member, sees, expectSent } = await openWorkspace('respond');
  slack.postAsBot('alerts', alertPost('DiskFull'));
  await sees(member, 'Completed');
  await expectSent('alert.firing');

  slack.postAsBot('alerts', alertPost('DiskFull'));
  await sees(member, 'Fired 2 times');
  slack.postAsBot('alerts', alertPost('DiskFull', 'RESOLVED'));
  await sees(member, 'It fired 2 times');
  await expectSent('alert.resolved');
});
