import { setTimeout as sleep } from 'node:timers/promises';
import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { spyTool } from '../support/fakes.js';
import { startWorkspace } from './workspace.js';

const CROWD = 50;
/** Slack's limit on updates is by the minute, so this many take more than one. */
const UPDATES = 53;
const PATIENCE_MS = 120_000;

const skills = {
  long: `steps: [${Array.from({ length: 40 }, (_, n) => `{ id: s${n}, action: work }`).join()}]`,
  pay: 'steps: [{ id: say, action: render, template: Paid in full, outputs: [text], approval: {} }]',
};
const work = spyTool('work', { answer: (_, { signal }) => sleep(4000, { value: 1 }, { signal }) });

test("the progress of 50 runs keeps within Slack's limits, and holds up no approval or result", async () => {
  const { slack, member, other, admin, callsTo, runs } = await startWorkspace({
    skills,
    tools: [work],
    config: { limits: { active_runs: 2 * CROWD } },
    rateLimits: true,
  });
  const until = (condition) => slack.until(condition, PATIENCE_MS);
  const sees = (user, words) =>
    until(() => user.everything().find((it) => textOf(it).includes(words)));
  const updates = () => callsTo('chat.update').length;
  const postsInGeneral = () =>
    callsTo('chat.postMessage').filter(({ args }) => args.channel === slack.channel('general').id)
      .length;
  // Most go to #general, where their 80 posts take as many seconds.
  for (let n = 0; n < CROWD; n++) await member.command('/long', n < 40 ? 'general' : 'reports');
  await until(() => updates() >= 25);

  const postsBefore = postsInGeneral();
  await other.command('/pay', 'general');
  const card = await sees(admin, 'Approval #1');
  await admin.click(card, 'Approve');
  const updatesBefore = updates();
  const [updatesAhead, postsAhead] = await Promise.all([
    sees(admin, 'Approved by admin').then(() => updates() - updatesBefore),
    sees(other, 'Paid in full').then(() => postsInGeneral() - postsBefore),
  ]);
  // In turn, they would have come after some 20 updates and 40 posts.
  expect(updatesAhead).toBeLessThan(8);
  expect(postsAhead).toBeLessThan(15);
  expect(postsInGeneral()).toBeLessThan(60);

  await until(() => updates() >= UPDATES);
  expect(slack.refusals.map(({ method, error }) => `${method}: ${error}`)).toEqual([]);
  expect((await runs()).filter(({ status }) => status === 'running')).toHaveLength(CROWD);
}, 240_000);
