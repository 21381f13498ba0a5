import { relative } from 'node:path';
import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { replayRun } from '../../src/authoring/replay/index.js';
import { call, jwt, sign } from '../http/client.js';
import { eventually } from '../support/cli.js';
import { rule, spyTool } from '../support/fakes.js';
import { startWorkspace } from './workspace.js';

const READ = `inputs: [{ name: link }]
steps:
  - { id: read, action: slack_read_thread, permalink: '{{ inputs.link }}', outputs: [messages] }`;
const WORDS = 'inputs: [{ name: words }]';
const use = (tool, value) => `  - { id: use, action: ${tool}, value: '{{ ${value} }}' }`;
const skills = {
  quote: `${READ}\n${use('look', 'messages[0].text')}`,
  choke: `on_failure: '#alerts'\n${READ}\n${use('choke', 'messages[0].text')}`,
  relay: `${READ}
  - { id: post, action: slack_send_message, channel: '#reports', text: '{{ messages[0].text }}' }`,
  offer: `follow_ups: [{ skill: tell, label: Tell, inputs: { words: '{{ messages[0].text }}' } }]\n${READ}`,
  tell: `${WORDS}
steps: [{ id: post, action: slack_send_message, channel: '#reports', text: '{{ inputs.words }}' }]`,
  echo: `${WORDS}\nsteps:\n${use('look', 'inputs.words')}`,
  whisper: `reply_to: dm\n${WORDS}\nsteps:\n${use('look', 'inputs.words')}`,
  fail: `on_failure: '#alerts'\n${WORDS}\nsteps:\n${use('choke', 'inputs.words')}`,
  ask: `${WORDS}
steps:
  - { id: try, action: choke, value: '{{ inputs.words }}', on_error: continue }
  - { id: pay, action: pay, value: 7, approval: { approver_role: admin } }`,
  doubt: `${WORDS}\nsteps:\n${use('lose', 'inputs.words')}`,
  watch: `permissions: [everyone, system]
trigger: { type: slack_message, channel: '#secret', pattern: Outage }
steps: [{ id: say, action: render, template: '{{ context.trigger.message }}', outputs: [text] }]`,
  recall: `steps: [{ id: find, action: knowledge_search, query: Outage merger, outputs: [results] }]`,
};

async function start() {
  const throwing = ({ value }) => Promise.reject(new Error(`Cannot take ${value}`));
  const tools = [
    spyTool('look'),
    spyTool('choke', { answer: throwing }),
    spyTool('pay', { effect: 'write' }),
    spyTool('lose', { effect: 'write', answer: throwing }),
  ];
  const workspace = await startWorkspace({
    skills,
    tools,
    policies: [rule('posts', 'slack_send_message', 'ALLOW'), rule('lossy', 'lose', 'ALLOW')],
    config: { http: { jwt } },
  });
  const { slack, member, admin, bot, runs } = workspace;
  slack.channel('secret').members = [slack.botUserId, member.id];
  const sees = (user, words) =>
    slack.until(() => user.everything().find((it) => textOf(it).includes(words)));
  return {
    ...workspace,
    tools,
    sees,
    linkIn: (channel) => {
      const { channel: id, ts } = member.say('The merger is on', channel, { ts: undefined });
      return `https://example.slack.com/archives/${id}/p${ts.replace('.', '')}`;
    },
    /** All that an admin can get of a skill's latest run, in Slack and from the API. */
    auditOf: async (skill, reader = admin) => {
      const { id } = (await runs()).find((run) => run.skill.name === skill);
      await reader.command(`/skillrail audit ${id}`, 'general');
      const view = textOf(await sees(reader, `skillrail audit show ${id}`));
      const token = await sign({ sub: reader.id });
      const { body } = await call(`${bot().url}/api/runs/${id}`, { token });
      const record = await bot().app.audit.show(id, { id: reader.id, via: 'slack' });
      return { view, all: JSON.stringify([view, body, record]) };
    },
  };
}

const seenBy = (user) => JSON.stringify([user.everything(), user.modal()]);

test.each([
  ['a private channel', 'echo', 'secret'],
  ['a DM', 'echo', 'dm'],
  ['a DM, and failed', 'fail', 'dm'],
  ['a channel, with reply_to: dm', 'whisper', 'general'],
])('of a run started in %s, an admin gets the facts alone', async (_, skill, channel) => {
  const { member, admin, sees, auditOf } = await start();
  await member.command(`/${skill} words=merger`, channel);
  const result = await sees(member, 'Run again');
  expect(textOf(result)).toContain('merger');
  const { view, all } = await auditOf(skill);
  expect(view).toMatch(/use: (look · done|choke · failed)/);
  expect(all + seenBy(admin)).not.toContain('merger');
});

test('of a run in a public channel an admin still gets it all, and of their own DM too', async () => {
  const { member, admin, ended, auditOf, linkIn } = await start();
  await member.command(`/quote link=${linkIn('reports')}`, 'general');
  expect((await ended(member, 'general')).text).toContain('merger');
  expect((await auditOf('quote')).view).toContain('merger');
  await admin.command('/echo words=takeover', 'dm');
  await ended(admin, 'dm');
  expect((await auditOf('echo')).view).toContain('takeover');
});

test('what is read from a private channel goes to the requester, and not where it was asked for', async () => {
  const { member, admin, sees, auditOf, linkIn } = await start();
  await member.command(`/quote link=${linkIn('secret')}`, 'general');
  expect((await sees(member, 'Run again')).channel).toMatch(/^D/);
  await sees(admin, 'went to the requester by direct message');
  expect((await auditOf('quote')).all + seenBy(admin)).not.toContain('merger');
});

test('asked for inside that channel, it appears there', async () => {
  const { member, ended, auditOf, linkIn } = await start();
  await member.command(`/quote link=${linkIn('secret')}`, 'secret');
  expect((await ended(member, 'secret')).text).toContain('merger');
  expect((await auditOf('quote')).all).not.toContain('merger');
});

test('on_failure is told of a private run without its cause', async () => {
  const { slack, member, admin, linkIn } = await start();
  await member.command(`/choke link=${linkIn('secret')}`, 'secret');
  await member.command('/fail words=merger', 'secret');
  await slack.until(() => admin.messages('alerts').length === 2);
  await member.command('/fail words=weather', 'general');
  await slack.until(() => admin.messages('alerts').length === 3);
  expect(seenBy(admin)).not.toContain('merger');
  expect(textOf(admin.messages('alerts')[2])).toContain('Cannot take weather');
});

test('a post of it elsewhere waits for the requester, though the author named the channel', async () => {
  const { member, admin, sees, linkIn } = await start();
  await member.command(`/relay link=${linkIn('secret')}`, 'secret');
  const card = await sees(member, 'read a private conversation');
  expect(seenBy(admin)).not.toContain('merger');
  await member.click(card, 'Confirm');
  await sees(admin, 'The merger is on');
});

test('so does that of a follow-up', async () => {
  const { member, admin, sees, linkIn, auditOf, runs, project, tools } = await start();
  await member.command(`/offer link=${linkIn('secret')}`, 'general');
  await member.click(await sees(member, 'Run again'), 'Tell');
  const card = await sees(member, 'read a private conversation');
  expect((await auditOf('tell')).all + seenBy(admin)).not.toContain('merger');

  await member.click(card, 'Confirm');
  const [{ id }] = await eventually(async () => (await runs())[0].endedAt && runs());
  expect((await replayRun(project.loadConfig(), id, { tools })).document.difference).toBeNull();
});

test("an approver's Details have the call, and no other step's error", async () => {
  const { slack, member, admin, sees } = await start();
  await member.command('/ask words=merger', 'secret');
  await admin.click(await sees(admin, 'Approval #1'), 'Details');
  expect(textOf(await slack.until(() => admin.modal()))).toContain('value: 7');
  expect(seenBy(admin)).not.toContain('merger');
});

test('an admin can settle a write in doubt, but not read it', async () => {
  const { member, admin, sees } = await start();
  await member.command('/doubt words=merger', 'secret');
  expect(textOf(await sees(member, 'Mark done'))).toContain('value: merger');
  await admin.command('/skillrail approvals', 'general');
  await sees(admin, 'Mark done');
  expect(seenBy(admin)).not.toContain('merger');
});

test("a private channel's alert is found again only from that channel", async () => {
  const { slack, member, other, sees, ended, auditOf } = await start();
  slack.postAsBot('secret', { botId: 'B01CI', username: 'CI', text: 'Outage of the merger site' });
  await sees(member, '/watch');
  await slack.until(() => member.everything().some((it) => /\/watch.*Completed/.test(textOf(it))));
  expect((await auditOf('watch')).all).not.toContain('merger');
  await other.command('/recall', 'general');
  expect((await ended(other, 'general')).text).not.toContain('merger');
  await member.command('/recall', 'secret');
  await slack.until(() => member.messages('secret').length === 2);
  expect((await ended(member, 'secret')).text).toContain('merger');
});

test('Run again, from a DM, does not write in a channel that its requester has left', async () => {
  const { slack, member, sees } = await start();
  await member.command('/whisper words=merger', 'secret');
  const result = await sees(member, 'Run again');
  const secret = slack.channel('secret');
  secret.members = [slack.botUserId];
  await member.click(result, 'Run again');
  const statuses = () =>
    slack.calls.filter(
      ({ method, args }) =>
        method === 'chat.postMessage' && !args.thread_ts && args.text.startsWith('/whisper: '),
    );
  await slack.until(() => statuses().length === 2);
  expect(statuses()[1].args.channel).toBe(result.channel);
});

test('while Slack cannot say whether a channel is private, the audit view shows nothing', async () => {
  const { slack, member, admin, sees, ended, runs } = await start();
  await member.command('/echo words=merger', 'secret');
  await ended(member, 'secret');
  slack.faults.inject({ kind: 'outage', method: 'conversations.info' });
  await admin.command(`/skillrail audit ${(await runs())[0].id}`, 'general');
  await sees(admin, 'Try again');
  expect(seenBy(admin)).not.toContain('merger');
});

test('while Slack cannot say, a card hides the arguments without calling a public run private', async () => {
  const { slack, member, admin, sees } = await start();
  slack.faults.inject({ kind: 'outage', method: 'conversations.info' });
  await member.command('/doubt words=merger', 'general');
  await sees(member, 'Mark done');
  await admin.command('/skillrail approvals', 'general');
  const card = textOf(await sees(admin, 'Mark done'));
  expect(card).toContain('may be private');
  expect(card).not.toContain('merger');
});

test('a log from before the upgrade, which does not say whose thread was read, counts as private', async () => {
  const { member, sees, auditOf, linkIn, project, config, stop, restart } = await start();
  await member.command(`/quote link=${linkIn('secret')}`, 'general');
  await sees(member, 'Run again');
  await stop();
  const { changes } = project.query(
    "UPDATE events SET data = json_remove(data, '$.source') WHERE data LIKE '%isPrivate%'",
    relative(project.folder, config.state),
  );
  expect(changes).toBe(1);
  await restart();
  expect((await auditOf('quote')).all).not.toContain('merger');
});
