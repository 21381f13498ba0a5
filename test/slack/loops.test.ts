import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { SkillrailError } from '../../src/core/errors.js';
import { eventually } from '../support/cli.js';
import { allow, spyTool } from '../support/fakes.js';
import { cli } from '../support/project.js';
import { startWorkspace } from './workspace.js';

const refund = (rest) => `
steps:
  - { id: pay, description: Refund, action: pay, for_each: [A-1, A-2, A-3, A-4], value: '{{ item }}', ${rest} }`;

function start(skill, answer) {
  const tools = [spyTool('pay', { effect: 'write', answer })];
  return startWorkspace({ skills: { refund: skill }, tools, policies: [allow('pay')] });
}

function refuseThird({ value }) {
  if (value === 'A-3') throw new SkillrailError('not_found', 'No such order.');
  return { value };
}

test('a run with a failed item says so in its status, its checklist and its result', async () => {
  const { member, ended } = await start(refund('on_error: continue'), refuseThird);
  await member.command('/refund');
  const { status, thread, result } = await ended(member);
  expect(textOf(status)).toMatch(/^⚠️ .* Completed with 1 failed item/);
  expect(textOf(thread[0])).toContain('Refund · 3 of 4 done');
  expect(textOf(result)).toContain('Item 3 (A-3): No such order. 3 of 4 done. Written: items 1');
});

test("a private run's items stay out of the channel", async () => {
  const skill = `reply_to: dm${refund('on_error: continue')}`;
  const { slack, member, other } = await start(skill, refuseThird);
  await member.command('/refund');
  await slack.until(() => other.everything().some((it) => textOf(it).includes('direct message')));
  expect(member.dm().map(textOf).join()).toContain('Item 3 (A-3): No such order.');
  expect(JSON.stringify(other.everything())).not.toMatch(/A-\d|No such/);
});

test('a cancelled loop says which items were written', async () => {
  let release;
  const answer = ({ value }) =>
    value === 'A-2' ? new Promise((resolve) => (release = () => resolve({ value }))) : { value };
  const { member, ended, bot, runs } = await start(refund('outputs: [paid]'), answer);
  await member.command('/refund');
  await eventually(() => release);
  await bot().app.runs.cancel((await runs())[0].id, cli('U01MEMBER'));
  release();
  const { result } = await ended(member);
  expect(textOf(result)).toMatch(
    /Cancelled by[^]*2 of 4 done\. Written: items 1 \(A-1\) and 2 \(A-2\)\./,
  );
});
