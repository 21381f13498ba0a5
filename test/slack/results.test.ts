import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { startWorkspace } from './workspace.js';

const CHART = `{ id: chart, action: chart_render, inputs: { type: bar, title: Sales, data: [{ day: Mon, sold: 3 }], x: day, y: sold }, outputs: [image] }`;
const skills = {
  echo: `
inputs: [{ name: words, type: text }]
steps:
  - { id: echo, action: render, template: '{{ inputs.words }}', outputs: [text] }`,
  rows: `
inputs: [{ name: count, type: integer }]
steps:
  - id: make
    action: execute_code
    language: javascript
    code: 'return Array.from({ length: {{ inputs.count }} }, (_, n) => ({ n, name: "row " + n }))'
    outputs: [rows]`,
  chart: `
steps:
  - ${CHART}`,
  broken: `
steps:
  - { id: first, description: Prepare, action: render, template: ok, outputs: [text] }
  - { id: maybe, description: Optional, if: 'false', action: render, template: ok }
  - { id: crunch, description: Crunch, action: execute_code, language: javascript, code: 'throw new Error("no ledger")' }
  - { id: last, description: Finish, action: render, template: ok }`,
  payslip: `
reply_to: dm
steps:
  - { id: pay, action: render, template: 'You earned 4242', outputs: [text] }`,
  announce: `
inputs: [{ name: lines, type: integer, default: 1 }]
steps:
  - id: draft
    action: execute_code
    language: javascript
    code: 'return "News for <!channel>\\n".repeat({{ inputs.lines }})'
    outputs: [text]
  - { id: post, action: slack_send_message, channel: '#reports', text: '{{ text }}', outputs: [message_id] }`,
  unwritten: `
steps:
  - { id: draft, action: ai_generate, prompt: Say hi, fallback: Hi, outputs: [text] }
  - { id: post, action: slack_send_message, channel: '#reports', text: '{{ text }}' }`,
};
const postingTo = (channel: string) => ({
  post: `steps: [{ id: post, action: slack_send_message, channel: '${channel}', text: News }]`,
});

test('what someone types pings nobody but the requester', async () => {
  const { slack, member, ended } = await startWorkspace({ skills });
  await member.command('/echo @channel @admin <!here> @here');
  expect((await ended(member)).text).toContain('@channel U01ADMIN <!here> @here');
  expect(new Set(slack.pings.map(({ target }) => target))).toEqual(new Set(['U01MEMBER']));
});

test('many rows come as a table and a file with all of them', async () => {
  const { slack, member, ended } = await startWorkspace({ skills });
  await member.command('/rows 500');
  const { result } = await ended(member);
  expect(result.blocks?.[0]?.type).toBe('table');
  const file = await slack.until(() => member.files()[0]);
  expect(String(file.content).trimEnd().split('\r\n').at(-1)).toBe('499,row 499');
  expect(slack.refusals).toEqual([]);
});

test('a failure names the step, the cause and what to do', async () => {
  const { member, ended } = await startWorkspace({ skills });
  await member.command('/broken');
  const { status, thread, result } = await ended(member);
  expect(textOf(status)).toContain('Failed');
  expect(textOf(thread[0])).toMatch(
    /^✅ Prepare.*\n⏭️ Optional · skipped\n❌ Crunch · failed.*\n➖ Finish · not reached$/,
  );
  expect(textOf(result)).toMatch(/Failed: Crunch \(step crunch\)\n.*no ledger[^]*\nWhat to do: \S/);
});

test('a private result reaches only the requester', async () => {
  const { slack, member, other } = await startWorkspace({ skills });
  await member.command('/payslip');
  await slack.until(() => other.everything().some((it) => textOf(it).includes('direct message')));
  expect(member.dm().map(textOf)).toEqual([expect.stringContaining('You earned 4242')]);
  expect(JSON.stringify(other.everything())).not.toContain('4242');
});

describe('where the bot cannot post', () => {
  test.each([
    ['uninvited', 'is not a member'],
    ['secret', 'cannot see'],
    ['partners', 'Outsiders can read'],
  ])('a run from #%s goes to a DM and says why', async (channel, why) => {
    const { member, ended } = await startWorkspace({ skills });
    await member.command('/echo hi', channel);
    const { status, text } = await ended(member, 'dm');
    expect(textOf(status)).toContain(why);
    expect(text).toContain('hi');
    expect(member.messages(channel)).toEqual([]);
  });

  test('a shared channel can be allowed', async () => {
    const { member, ended } = await startWorkspace({
      skills,
      config: { allow_external_channels: true },
    });
    await member.command('/echo hi', 'partners');
    expect((await ended(member, 'partners')).text).toContain('hi');
  });

  test('a file goes to a DM when only messages are let in, and the thread says so', async () => {
    const { slack, member } = await startWorkspace({ skills, extraScopes: ['chat:write.public'] });
    await member.command('/chart', 'uninvited');
    await slack.until(() =>
      member
        .thread(member.messages('uninvited')[0])
        .some((it) => textOf(it).includes('direct message')),
    );
    expect(member.dm()).toMatchObject([
      { text: expect.stringContaining('is not a member'), files: [{ mimetype: 'image/png' }] },
    ]);
  });

  test.each([
    ['#nowhere', /no channel named #nowhere[^]*\/invite/],
    ['#uninvited', /not a member of #uninvited[^]*\/invite/],
    ['#partners', /Outsiders can read #partners[^]*allow_external_channels/],
    ['nobody@example.com', /no active user nobody@example.com[^]*Check the user id or email/],
  ])("a skill's post to %s fails with the cause and the fix", async (channel, words) => {
    const { member, ended } = await startWorkspace({ skills: postingTo(channel) });
    await member.command('/post');
    expect(textOf((await ended(member)).result)).toMatch(words);
    expect(member.everything().map(textOf)).not.toContain('News');
  });
});

describe("a skill's own post", () => {
  test('is all that a run from the command line shows', async () => {
    const { slack, member, bot } = await startWorkspace({ skills });
    const actor = { id: member.id, via: 'cli' } as const;
    await bot().app.runs.start({ skill: 'announce', inputs: {}, actor, dedupeKey: 'once' });
    await slack.until(() => member.messages('reports').length > 0);
    expect(member.everything().map(textOf)).toEqual(['News for <!channel>']);
    expect(slack.pings).toEqual([]);
  });

  test('when long, is a preview with the whole in its thread; its id is only small print', async () => {
    const { slack, member, ended } = await startWorkspace({ skills });
    await member.command('/announce 1000');
    const { result } = await ended(member);
    const [post] = member.messages('reports');
    expect(result.blocks).toContainEqual(
      expect.objectContaining({
        type: 'context',
        elements: [{ type: 'plain_text', text: `message_id: ${post!.ts}` }],
      }),
    );
    await slack.until(() => member.thread(post).length > 0);
    expect(String(member.files()[0]?.content)).toBe('News for <!channel>\n'.repeat(1000));
  });

  test("carries the run's labels", async () => {
    const { member, ended } = await startWorkspace({ skills });
    await member.command('/unwritten');
    expect(textOf((await ended(member)).result)).toMatch(/written without a model/i);
    expect(textOf(member.messages('reports')[0]).match(/written without a model/gi)).toHaveLength(
      1,
    );
  });
});
