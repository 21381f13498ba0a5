import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { eventually } from '../support/cli.js';
import { makeProject } from '../support/project.js';
import { startWorkspace } from './workspace.js';

const read = `
inputs:
  - { name: link, required: true }
  - { name: limit, type: integer, default: 200 }
steps:
  - id: read
    action: slack_read_thread
    permalink: '{{ inputs.link }}'
    limit: '{{ inputs.limit }}'
    outputs: [messages, truncated]`;

const linkTo = ({ channel, ts, thread_ts }) =>
  `https://example.slack.com/archives/${channel}/p${ts.replace('.', '')}` +
  (thread_ts ? `?thread_ts=${thread_ts}&cid=${channel}` : '');

async function start(options = {}) {
  const workspace = await startWorkspace({
    skills: { read: `permissions: [everyone, contractor]${read}` },
    config: { roles: { admin: ['U01ADMIN'], contractor: ['U01GUEST'] } },
    ...options,
  });
  const { slack, bot, other } = workspace;
  // One private channel and one public, each with only the bot and one person in it.
  for (const name of ['secret', 'alerts'])
    slack.channel(name).members = [slack.botUserId, other.id];

  /** Types the command, and gives the run once it has ended. */
  async function reads(user, link, more = '') {
    const before = user.messages('general').length;
    await user.command(`/read link=${link} ${more}`, 'general');
    await slack.until(() => user.messages('general').length > before);
    // The result of a private thread comes by DM.
    const status = user.messages('general').at(-1);
    const text = await slack.until(() => {
      const thread = user.thread(status).map(textOf).join('\n');
      return /Run again|by direct message/.test(thread) && !thread.includes('\nCancel') && thread;
    });
    // A DM to the bot is a run too, which suggests skills.
    const { id } = (await workspace.runs()).find(({ skill }) => skill.name === 'read');
    const { runs } = bot().app;
    return { ...(await runs.view(id)), outputs: await runs.outputs(id), text };
  }
  return { ...workspace, reads };
}

test("a reply's link gives the whole thread, with names and plain text", async () => {
  const { slack, member, other, reads } = await start();
  const first = other.say('Is a < b, @member? See https://example.com/x', 'reports');
  other.say('Not in the thread', 'reports');
  const reply = member.say('네 & yes', 'reports', first);
  slack.postAsBot('reports', { botId: 'B01CI', username: 'CI', text: 'Ok', thread_ts: first.ts });

  const { outputs } = await reads(member, linkTo(reply));
  expect(outputs).toMatchObject({
    messages: [
      { author: 'other', text: 'Is a < b, @member? See https://example.com/x' },
      { author: 'member', text: '네 & yes', at: new Date(reply.ts * 1000).toISOString() },
      { author: 'CI', text: 'Ok' },
    ],
    truncated: false,
  });
});

test('a long thread is read page by page, and a cut is labelled', async () => {
  const { member, other, reads } = await start();
  const first = other.say('0', 'reports');
  for (let number = 1; number <= 205; number++) other.say(`${number}`, 'reports', first);

  const { outputs } = await reads(member, linkTo(first), 'limit=206');
  expect(outputs.messages.map(({ text }) => Number(text))).toEqual([...Array(206).keys()]);
  expect(outputs.truncated).toBe(false);
  expect((await reads(member, linkTo(first))).text).toContain('200 messages (truncated)');
});

test('a private channel is read only for someone who is in it now, whatever their role', async () => {
  const { slack, member, other, admin, reads, callsTo } = await start();
  const link = linkTo(other.say('The merger', 'secret'));
  const refused = await reads(member, link);
  expect(refused.status).toBe('denied');
  expect((await reads(admin, link)).status).toBe('denied');
  expect(callsTo('conversations.replies')).toEqual([]);

  const absent = await reads(member, linkTo({ channel: 'C0NOSUCH', ts: '1767603600.000100' }));
  expect(absent.error).toEqual(refused.error);

  expect((await reads(other, link)).outputs.messages).toMatchObject([{ text: 'The merger' }]);
  const { members } = slack.channel('secret');
  members.splice(members.indexOf(other.id), 1);
  expect((await reads(other, link)).status).toBe('denied');
});

test('a public channel is open to any full member, and to a guest only if they are in it', async () => {
  const { slack, member, other, reads } = await start();
  const guest = slack.as('U01GUEST');
  const link = linkTo(other.say('New logo', 'alerts'));
  expect((await reads(member, link)).status).toBe('completed');
  expect((await reads(guest, link)).error.message).toContain('both you and Skillrail can see');
  expect((await reads(guest, linkTo(other.say('Hello', 'reports')))).status).toBe('completed');
});

test("someone else's DM with the bot is refused, and one's own is read", async () => {
  const { member, other, reads } = await start();
  const link = linkTo(other.say('My salary', 'dm'));
  expect((await reads(member, link)).status).toBe('denied');
  expect((await reads(other, link)).outputs.messages[0].text).toBe('My salary');
});

test('while Slack cannot say who is in a channel, the read waits', async () => {
  let failures = 0;
  const { slack, other, reads } = await start({
    answer: (method) =>
      method === 'conversations.members' && failures++ === 0
        ? { ok: false, error: 'internal_error' }
        : undefined,
  });
  const { outputs } = await reads(other, linkTo(other.say('The merger', 'secret')));
  expect(outputs.messages).toMatchObject([{ text: 'The merger' }]);
  expect(
    slack.calls.map(({ method }) => method).filter((it) => /members|replies/.test(it)),
  ).toEqual(['conversations.members', 'conversations.replies']);
});

test('a 429 on the thread is waited out for as long as Slack asks', async () => {
  const { slack, member, runs } = await start();
  const first = member.say('Hello', 'general');
  slack.faults.inject({
    kind: 'rate_limit',
    method: 'conversations.replies',
    retryAfterSeconds: 600,
  });
  await member.command(`/read link=${linkTo(first)}`, 'general');
  const { delays } = await eventually(async () =>
    (await runs()).find((run) => run.delays.length > 0),
  );
  expect(delays[0].until - Date.now()).toBeGreaterThan(500_000);
});

test('a thread that cannot be read says what to do', async () => {
  const { member, other, reads } = await start();
  const deleted = { ...other.say('Hello', 'reports'), ts: '1767603600.000100' };
  for (const [link, advice] of [
    [linkTo(other.say('Hello', 'uninvited')), '/invite @Skillrail'],
    [linkTo(deleted), 'Copy its link again'],
    ['https://example.com/minutes', 'Choose "Copy link"'],
  ]) {
    const { status, text } = await reads(member, link);
    expect([status, text]).toEqual(['failed', expect.stringContaining(advice)]);
  }
});

test('with no Slack it says what to set', async () => {
  const permalink = 'https://example.slack.com/archives/C01TEAM/p1767603600000100';
  const steps = [{ id: 'read', action: 'slack_read_thread', permalink }];
  const app = await makeProject({ skills: { read: { steps } } }).open();
  expect((await app.run('read')).error.fix).toBe('Set SLACK_BOT_TOKEN.');
});

test('what a message says in attachments, blocks and files is read too', async () => {
  const { slack, member, reads } = await start();
  const fields = [{ title: 'Severity', value: 'critical' }];
  const first = slack.postAsBot('reports', {
    botId: 'B01AM',
    username: 'Alertmanager',
    attachments: [{ title: '[FIRING:1] DiskFull', text: 'db-1 is at 97%', fields }],
  });
  const reply = (content) =>
    slack.postAsBot('reports', { botId: 'B01CI', thread_ts: first.ts, ...content });
  const section = (text) => ({ type: 'section', text: { type: 'mrkdwn', text } });
  reply({ blocks: [section('Build *41* by <@U01OTHER>')] });
  reply({ text: 'Deployed', blocks: [section('Deployed'), section('to eu-1')] });
  reply({ text: 'See' }).files = [
    { name: 'plan.pdf' },
    { name: 'minutes.txt', preview: 'We ship' },
  ];

  const { outputs } = await reads(member, linkTo(first));
  expect(outputs.messages.map(({ text }) => text)).toEqual([
    '[FIRING:1] DiskFull\ndb-1 is at 97%\nSeverity: critical',
    'Build 41 by @other',
    'Deployed\nto eu-1',
    'See\n[file plan.pdf, not read]\n[file minutes.txt, which begins:]\nWe ship',
  ]);
});
