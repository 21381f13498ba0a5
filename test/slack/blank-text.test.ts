import { skillrail } from '../support/cli.js';
import { spyModel } from '../support/fakes.js';
import { startShop } from './shop.js';
import { startWorkspace } from './workspace.js';

const BLANKS = ['   ', '\n\t', '\u200B\u2060', '\u3164', '\u2800 \u00A0\uFE0F'];

test('a rejection with a reason that shows nothing asks for one, in Slack and on the command line', async () => {
  const { member, admin, cardOf, modalOf, sees, runs, project } = await startShop();
  await member.command('/refund order 7');
  await admin.click(await cardOf(admin), 'Reject');
  await modalOf(admin);
  for (const blank of BLANKS)
    expect(await admin.submit({ Reason: blank })).toEqual({
      Reason: expect.stringContaining('A rejection needs a reason.'),
    });
  expect(
    await skillrail(project, 'approvals reject 1 --as U01ADMIN --reason \u200B'),
  ).toMatchObject({ code: 2, stderr: expect.stringContaining('A rejection needs a reason.') });
  expect(await runs()).toMatchObject([{ status: 'waiting_approval' }]);

  expect(await admin.submit({ Reason: ' 👎 ' })).toEqual({});
  await sees(member, 'rejected by admin: 👎');
});

test('a reason that is optional and shows nothing is no reason', async () => {
  const { member, cardOf, modalOf, sees, bot } = await startShop();
  await member.command('/own order 7');
  await member.click(await cardOf(member), 'Reject');
  await modalOf(member);
  await member.submit({ Reason: '\u200B' });
  await sees(member, 'Request #1 was rejected by member.');

  await bot().app.pauses.pause(null, { id: 'U01ADMIN', via: 'slack' }, '\u3164');
  expect((await bot().app.store.pauses.list())[0].reason).toBeUndefined();
});

test('feedback that shows nothing asks no model', async () => {
  const { models, requests } = spyModel();
  const { slack, member } = await startWorkspace({
    skills: {
      news: 'steps: [{ id: write, action: ai_generate, prompt: Write., max_tokens: 100, review: true }]',
    },
    models,
  });
  await member.command('/news');
  await member.click(await slack.until(() => member.dm()[0]), 'Revise');
  await slack.until(() => member.modal());
  for (const blank of BLANKS)
    expect(await member.submit({ 'What should change?': blank })).toEqual({
      'What should change?': expect.stringContaining('A revision needs feedback.'),
    });
  expect(requests).toHaveLength(1);
});

test.each(['string', 'list'])('a required %s that shows nothing is missing', async (type) => {
  const { slack, member, runs } = await startWorkspace({
    skills: {
      ask: `
inputs: [{ name: why, type: ${type}, required: true }]
steps: [{ id: say, action: render, template: Noted }]`,
    },
  });
  await member.command('/ask');
  await slack.until(() => member.modal());
  for (const blank of [...BLANKS, ...(type === 'list' ? ['\u200B, \u3164'] : [])])
    expect(await member.submit({ Why: blank })).toEqual({ Why: expect.stringMatching(/required/) });
  expect(await runs()).toEqual([]);
});
