import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { call, jwt, sign } from '../http/client.js';
import { eventually } from '../support/cli.js';
import { rule } from '../support/fakes.js';
import { startWorkspace } from './workspace.js';

const OPEN = 'permissions: [everyone, robot, contractor]';
const post = (channel, more = '') =>
  `  - { id: post, action: slack_send_message, channel: "${channel}", text: Boo${more} }`;
const asking = (input, step = post('{{ inputs.to }}')) =>
  `${OPEN}\ninputs: [{ name: to${input} }, { name: ts }]\nsteps:\n${step}`;
const skills = {
  post: asking(''),
  upload: asking(
    ', type: channel',
    "  - { id: up, action: slack_upload_file, channel: '{{ inputs.to }}', content: Boo, filename: a.txt, comment: Boo }",
  ),
  built: asking('', post('#sec{{ inputs.to }}')),
  person: asking(', type: user'),
  reply: asking(', type: user', post('{{ inputs.to }}', ", thread_ts: '{{ inputs.ts }}'")),
  listed: asking(", options: ['#secret', '#general']"),
  usual: asking(", default: '#secret'"),
  both: asking(
    '',
    `${post('#secret').replace('post,', 'first,').replace('Boo', 'Hi')}\n${post('{{ inputs.to }}')}`,
  ),
  each: `steps:\n${post('{{ item }}', ", for_each: ['#secret']")}`,
  under: `steps:
  - { id: first, action: slack_send_message, channel: '#secret', text: Hi, outputs: [channel, message_id] }
${post('{{ steps.first.channel }}', ", thread_ts: '{{ steps.first.message_id }}'")}`,
  routed: `permissions: [system]
trigger: { type: slack_message, channel: '#alerts', pattern: 'ret' }
steps:\n${post('#sec{{ context.trigger.message }}')}`,
};

async function start() {
  const workspace = await startWorkspace({
    skills,
    policies: ['slack_send_message', 'slack_upload_file'].map((tool) => rule(tool, tool, 'ALLOW')),
    config: {
      http: { jwt },
      roles: { admin: ['U01ADMIN'], robot: ['robot'], contractor: ['U01GUEST'] },
    },
  });
  const { slack, other, runs } = workspace;
  slack.channel('secret').members = [slack.botUserId, other.id];
  const lastRun = (count) =>
    eventually(async () => {
      const all = (await runs()).filter(({ skill }) => skill.name in skills);
      return all.length === count && all[0].endedAt && all[0];
    });
  let started = 0;
  return {
    ...workspace,
    lastRun,
    type: async (user, line) => {
      await user.command(line, 'general');
      return lastRun(++started);
    },
    boos: () => other.everything().filter((message) => textOf(message).includes('Boo')),
  };
}

test('nobody posts or uploads into a private channel that they are not in, by name or by id', async () => {
  const { slack, member, admin, type, boos } = await start();
  const refused = await type(member, '/post to=secret');
  expect(refused.status).toBe('denied');
  for (const line of [
    `/post to=${slack.channel('secret').id}`,
    '/upload to=#secret',
    '/built to=ret',
    '/both to=secret',
  ])
    expect([line, (await type(admin, line)).status]).toEqual([line, 'denied']);
  const missing = await type(member, '/post to=nowhere');
  expect(missing.error.message).toBe(refused.error.message.replace('secret', 'nowhere'));
  expect(boos()).toEqual([]);
});

test("nor into someone else's DM with the bot, or a thread in it", async () => {
  const { member, other, type, boos } = await start();
  const { channel, ts } = other.say('Hello', 'dm');
  for (const line of [
    `/post to=${channel}`,
    `/post to=${other.id}`,
    '/post to=other@example.com',
    `/reply to=@other ts=${ts}`,
  ])
    expect([line, (await type(member, line)).status]).toEqual([line, 'denied']);
  expect(boos()).toEqual([]);
});

test('a member posts where they could themselves, and a guest only where they are', async () => {
  const { slack, other, type, boos } = await start();
  slack.channel('alerts').members = [slack.botUserId];
  const { channel } = other.say('Hello', 'dm');
  for (const to of ['secret', channel, 'alerts'])
    expect([to, (await type(other, `/post to=${to}`)).status]).toEqual([to, 'completed']);
  expect(boos()).toHaveLength(2);
  expect((await type(slack.as('U01GUEST'), '/post to=alerts')).status).toBe('denied');
});

test('a conversation that the author named is open to whoever may run the skill', async () => {
  const { member, type, boos } = await start();
  const lines = ['/listed to=#secret', '/usual ts=1', '/each', '/under', '/person to=@other'];
  for (const line of lines)
    expect([line, (await type(member, line)).status]).toEqual([line, 'completed']);
  expect(boos()).toHaveLength(lines.length);
});

test("the API and an alert's text cannot choose a private channel either", async () => {
  const { slack, bot, lastRun, boos } = await start();
  const ask = async (sub, to) =>
    call(`${bot().url}/api/runs`, {
      token: await sign({ sub }),
      body: { skill: 'post', inputs: { to } },
    });
  await ask('U01MEMBER', '#secret');
  expect((await lastRun(1)).status).toBe('denied');
  await ask('robot', '#secret');
  expect((await lastRun(2)).status).toBe('denied');
  slack.postAsBot('alerts', { botId: 'B01CI', username: 'CI', text: 'ret' });
  expect((await lastRun(3)).error.message).toContain('#secret');
  expect(boos()).toEqual([]);
  await ask('robot', '#reports');
  expect((await lastRun(4)).status).toBe('completed');
});

test('a post that a process with no Slack token queued is checked when it is sent', async () => {
  const { project, stop, restart, lastRun, boos } = await start();
  await stop();
  const app = await project.open();
  const actor = { id: 'U01MEMBER', via: 'mcp' };
  expect((await app.run('post', { actor, inputs: { to: '#secret' } })).status).toBe('waiting');
  await app.close();
  await restart();
  expect((await lastRun(1)).status).toBe('denied');
  expect(boos()).toEqual([]);
});

test.each(['rate_limit', 'outage'])(
  'a lookup that meets %s waits, and then counts',
  async (kind) => {
    const { slack, member, other, type, boos } = await start();
    for (const [user, status] of [
      [member, 'denied'],
      [other, 'completed'],
    ]) {
      slack.faults.inject({ kind, method: 'conversations.members', times: 1 });
      expect((await type(user, '/post to=secret')).status).toBe(status);
    }
    expect(boos()).toHaveLength(1);
  },
);
