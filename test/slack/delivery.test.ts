import { setTimeout as delay } from 'node:timers/promises';
import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { SkillrailError } from '../../src/core/errors.js';
import { eventually } from '../support/cli.js';
import { spyTool } from '../support/fakes.js';
import { startWorkspace, type Workspace } from './workspace.js';

const skills = {
  news: `
steps:
  - { id: post, action: slack_send_message, channel: '#reports', text: News, outputs: [message_id] }
  - { id: say, action: render, template: Told them, outputs: [text] }`,
  aside: `
steps:
  - { id: post, description: Tell them, action: slack_send_message, channel: '#reports', text: News, wait: false }
  - { id: say, action: render, template: Told them, outputs: [text] }`,
  astray: `steps: [{ id: post, action: slack_send_message, channel: '#nowhere', text: News, wait: false }]`,
  lingering: `
steps:
  - { id: post, action: slack_send_message, channel: '#reports', text: News, wait: false }
  - { id: pause, action: wait, for: 1h }`,
  chart: `
steps:
  - { id: chart, action: chart_render, inputs: { type: bar, title: Sales, data: [{ day: Mon, sold: 3 }], x: day, y: sold }, outputs: [image] }
  - { id: share, action: slack_upload_file, channel: '#reports', file: '{{ image }}' }`,
  note: `steps: [{ id: share, action: slack_upload_file, channel: '#reports', content: News, filename: news.txt }]`,
  hello: `steps: [{ id: say, action: render, template: Hello, outputs: [text] }]`,
  many: `
steps:
${Array.from({ length: 60 }, (_, n) => `  - { id: s${n}, action: render, template: ok }`).join('\n')}`,
};

async function expectEverythingOnce({ member, ended }: Workspace) {
  const { thread } = await ended(member);
  expect(member.messages().map(textOf)).toEqual([expect.stringContaining('Completed')]);
  expect(thread.map(textOf)).toEqual([
    expect.stringMatching(/^✅ .*\n✅ /),
    expect.stringContaining('Told them'),
  ]);
  expect(member.messages('reports').map(textOf)).toEqual(['News']);
}

test('when every answer to a post is lost, each message is found and none is sent twice', async () => {
  const workspace = await startWorkspace({ skills });
  workspace.slack.faults.inject({ kind: 'lost_reply', method: 'chat.postMessage' });
  await workspace.member.command('/news');
  await expectEverythingOnce(workspace);
  expect(workspace.callsTo('chat.postMessage')).toHaveLength(4);
});

test.each(['upload', 'files.completeUploadExternal'])(
  'a file whose %s got no answer is shared once',
  async (method) => {
    const { slack, member, ended } = await startWorkspace({ skills });
    slack.faults.inject({ kind: 'lost_reply', method, times: 1 });
    await member.command('/chart');
    expect(textOf((await ended(member)).status)).toContain('Completed');
    expect(member.messages('reports')).toMatchObject([{ files: [{ mimetype: 'image/png' }] }]);
  },
);

test('an upload of content arrives, though delivery looks for it as soon as it is queued', async () => {
  const { bot, member, ended } = await startWorkspace({ skills });
  const { outbox } = bot().app.store;
  const queuePost = outbox.queuePost.bind(outbox);
  // The run is held here, so that delivery always wins the race.
  outbox.queuePost = async (runId, key, post) => {
    const queued = await queuePost(runId, key, post);
    await eventually(async () => (await outbox.delivery(runId, key)).status !== 'queued');
    return queued;
  };
  await member.command('/note');
  expect(textOf((await ended(member)).status)).toContain('Completed');
  expect(member.messages('reports')).toMatchObject([{ files: [{ name: 'news.txt' }] }]);
  expect(member.files().map(({ content }) => content.toString())).toEqual(['News']);
});

test('a 429 is waited out, with no search and no duplicate', async () => {
  const workspace = await startWorkspace({ skills });
  workspace.slack.faults.inject({ kind: 'rate_limit', method: 'chat.postMessage', times: 2 });
  workspace.slack.faults.inject({ kind: 'rate_limit', method: 'chat.update', times: 1 });
  await workspace.member.command('/news');
  await expectEverythingOnce(workspace);
  expect(workspace.callsTo('conversations.history')).toEqual([]);
});

test('an outage that outlasts the bot delays everything and loses nothing', async () => {
  const workspace = await startWorkspace({ skills });
  const { slack, member, callsTo, restart } = workspace;
  const recover = slack.faults.inject({ kind: 'outage', method: 'chat.postMessage' });
  await member.command('/news');
  await slack.until(() => callsTo('chat.postMessage').length >= 2);
  await restart();
  expect(member.everything()).toEqual([]);
  recover();
  await expectEverythingOnce(workspace);
});

test('a run goes on past a post with wait: false, which arrives once after the outage', async () => {
  const workspace = await startWorkspace({ skills });
  const { slack, member, runs, restart } = workspace;
  const recover = slack.faults.inject({ kind: 'outage', method: 'chat.postMessage' });
  await member.command('/aside');
  await eventually(async () => (await runs())[0]?.status === 'completed');
  await restart();
  expect(member.everything()).toEqual([]);
  recover();
  await slack.until(() => member.messages('reports').length > 0);
  await expectEverythingOnce(workspace);
  expect(member.everything().map(textOf).join()).toContain('queued for #reports');
});

test('a post with wait: false that Slack refuses is logged, and never called sent', async () => {
  const { member, ended, warnings } = await startWorkspace({ skills });
  await member.command('/astray');
  const { thread } = await ended(member);
  await eventually(() => JSON.stringify(warnings).includes('cannot be delivered'));
  expect(textOf(thread[0])).toContain('queued for #nowhere');
});

test('a cancel withdraws a post with wait: false that is still queued', async () => {
  const { slack, member, runs, bot, ended } = await startWorkspace({ skills });
  const recover = slack.faults.inject({ kind: 'outage', method: 'chat.postMessage' });
  await member.command('/lingering');
  await eventually(async () => (await runs())[0]?.status === 'waiting');
  await bot().app.runs.cancel((await runs())[0].id, { id: 'U01MEMBER', via: 'slack' });
  recover();
  expect(textOf((await ended(member)).status)).toContain('Cancelled');
  expect(member.messages('reports')).toEqual([]);
});

test('a kill -9 after Slack took a post, and before the bot knew, duplicates nothing', async () => {
  const workspace = await startWorkspace({ skills });
  const { slack, member, stop, spawnBot, restart } = workspace;
  await stop();
  const kill = await spawnBot();
  slack.faults.inject({ kind: 'lost_reply', method: 'chat.postMessage' });
  slack.faults.inject({ kind: 'outage', method: 'conversations.history' });
  await member.command('/news');
  await slack.until(() => member.messages().length > 0 && member.messages('reports').length > 0);
  await kill();
  slack.faults.clear();
  await restart();
  await expectEverythingOnce(workspace);
});

test('two bots on one store deliver each message once', async () => {
  const workspace = await startWorkspace({ skills });
  await workspace.spawnBot();
  await workspace.member.command('/news');
  await expectEverythingOnce(workspace);
});

test('a channel that is rate limited for an hour holds up no other', async () => {
  const { slack, member, ended, callsTo } = await startWorkspace({ skills });
  slack.faults.inject({
    kind: 'rate_limit',
    method: 'chat.postMessage',
    times: 1,
    retryAfterSeconds: 3600,
  });
  await member.command('/hello', 'reports');
  await slack.until(() => callsTo('chat.postMessage').length === 1);
  await member.command('/hello');
  expect((await ended(member)).text).toContain('Hello');
  expect(member.messages('reports')).toEqual([]);
});

test('progress made while an update is on its way costs one more update', async () => {
  const { slack, member, ended, callsTo, hold, runs } = await startWorkspace({
    skills: {
      slow: skills.many.replace(
        'steps:',
        'steps:\n  - { id: post, action: slack_send_message, text: Go }',
      ),
    },
  });
  const release = hold('chat.update');
  await member.command('/slow');
  await slack.until(() => member.everything().some((it) => textOf(it).includes('Run again')));
  expect(await runs()).toMatchObject([{ status: 'completed' }]);
  release();
  const [checklist] = (await ended(member)).thread;
  expect(textOf(checklist).match(/✅/g)).toHaveLength(61);
  expect(
    callsTo('chat.update').filter(({ args }) => args.ts === checklist!.ts).length,
  ).toBeLessThanOrEqual(2);
});

test('a result waits for the checklist above it to lose its Cancel', async () => {
  let fail;
  const { slack, member, hold, runs } = await startWorkspace({
    skills: { fails: 'steps: [{ id: look, action: look }]' },
    tools: [spyTool('look', { answer: () => new Promise((_, reject) => (fail = reject)) })],
  });
  const release = hold('chat.update');
  await member.command('/fails');
  await eventually(() => fail && member.everything().some((it) => textOf(it).endsWith('Cancel')));
  fail(new SkillrailError('not_found', 'It is not there.'));
  const firstSight = slack.until(() => {
    const all = member.everything().map(textOf).join('\n');
    return all.includes('Run again') && all;
  });
  await eventually(async () => (await runs())[0].status === 'failed');
  // Long enough for a result that does not wait to arrive.
  await Promise.race([firstSight, delay(1000)]);
  release();
  expect(await firstSight).not.toMatch(/Cancel|Running/);
});

test.each([
  ['Mark done', ['News']],
  ['Retry', ['News', 'News']],
])('a post that may have arrived, where the bot cannot look, waits for %s', async (choice, all) => {
  const { slack, member, ended } = await startWorkspace({
    skills: { news: skills.news.replace('#reports', 'C0UNJOINED') },
    extraScopes: ['chat:write.public'],
  });
  slack.addChannel({ id: 'C0UNJOINED', name: 'unjoined', botIsMember: false });
  slack.faults.inject({ kind: 'lost_reply', method: 'chat.postMessage' });
  await member.command('/news');
  const card = await slack.until(() => member.dm()[0]);
  expect(textOf(card)).toMatch(/^Unknown outcome[^]*it may have arrived/);
  expect(member.messages('unjoined').map(textOf)).toEqual(['News']);

  slack.faults.clear();
  await member.click(card, choice);
  expect(textOf((await ended(member)).status)).toContain('Completed');
  expect(member.messages('unjoined').map(textOf)).toEqual(all);
});

test('the bot reconnects after a dropped socket, through an outage', async () => {
  const { slack, member, ended, callsTo, errors } = await startWorkspace({ skills });
  slack.faults.inject({ kind: 'outage', method: 'apps.connections.open', times: 1 });
  slack.dropSocket();
  await slack.until(() => callsTo('apps.connections.open').length === 3 && slack.connected);
  expect(JSON.stringify(errors.splice(0))).toContain('WebSocket error');
  await member.command('/hello');
  expect((await ended(member)).text).toContain('Hello');
});

test('the bot can be stopped while it is trying to reconnect', async () => {
  const { slack, callsTo, stop, errors } = await startWorkspace({ skills });
  slack.faults.inject({ kind: 'outage', method: 'apps.connections.open' });
  slack.dropSocket();
  await slack.until(() => callsTo('apps.connections.open').length === 2);
  await stop();
  expect(slack.connected).toBe(false);
  expect(JSON.stringify(errors.splice(0))).toContain('WebSocket error');
});

test("runs that come at once all arrive, under Slack's own rate limits", async () => {
  const { slack, member } = await startWorkspace({ skills, rateLimits: true });
  await Promise.all([1, 2, 3].map(() => member.command('/hello')));
  const results = () => member.everything().filter((it) => textOf(it).startsWith('Hello'));
  await slack.until(() => results().length === 3);
  expect(member.messages().map((status) => member.thread(status).length)).toEqual([2, 2, 2]);
});

test('a layout that Slack refuses is sent as text, with its buttons, and logged', async () => {
  const { member, ended, errors } = await startWorkspace({
    skills: { table: skills.hello.replace('Hello', '"| a |\\n|---|\\n| 42 |"') },
    answer: (_, args) =>
      args.get('blocks')?.includes('"table"') ? { ok: false, error: 'invalid_blocks' } : undefined,
  });
  await member.command('/table');
  expect(textOf((await ended(member)).result)).toContain('| 42 |');
  expect(errors.splice(0)).toEqual([[{ code: 'invalid_blocks' }, expect.any(String)]]);
});

test('a file that Slack will take nowhere is reported in its place', async () => {
  const { slack, member } = await startWorkspace({
    skills: { chart: skills.chart.replace(/\n.*id: share.*/, '') },
    answer: (method) =>
      method === 'files.getUploadURLExternal'
        ? { ok: false, error: 'file_uploads_disabled' }
        : undefined,
  });
  await member.command('/chart');
  const notice = await slack.until(() => member.thread(member.messages()[0])[2]);
  expect(textOf(notice)).toMatch(/^Part of the result could not be sent.*file_uploads_disabled/);
});
