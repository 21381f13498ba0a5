import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { SkillrailError } from '../../src/core/errors.js';
import { eventually, skillrail } from '../support/cli.js';
import { rule, spyTool } from '../support/fakes.js';
import { startWorkspace } from './workspace.js';

const post = (rest = '', id = 'post', text = 'News') =>
  `{ id: ${id}, action: slack_send_message, channel: '#reports', text: '${text}'${rest} }`;
const write = '{ id: write, action: render, template: News, outputs: [words], review: true }';
const skills = {
  draft: `steps: [${post(', review: true')}]`,
  text: `steps:
  - ${write}
  - { id: wrap, action: render, template: '{{ words }}', outputs: [wrapped] }
  - { id: post, action: slack_send_message, channel: '#reports', text: '{{ wrapped }}' }
  - { id: rest, action: wait, for: 2h }`,
  approved: `steps: [${post(', review: true, approval: { approver_role: admin }')}]`,
  lost: `steps: [${post(', review: true').replace('#reports', '#uninvited')}]`,
  forbidden: `steps: [${write}, ${post('', 'post', 'No {{ words }}')}]`,
  report: `steps: [${post()}]\nfinally: [${post('', 'bye', 'Over').replace('#reports', '#alerts')}]`,
  upload: `steps: [{ id: up, action: slack_upload_file, channel: '#reports', content: News, filename: news.txt }]`,
};

/** With `publishing`, there is also /publish, whose draft goes to a tool that answers so. */
async function start({ publishing, ...options } = {}) {
  const publish = 'steps: [{ id: go, action: publish, value: News, review: true }]';
  const workspace = await startWorkspace({
    skills: publishing ? { publish } : skills,
    tools: [spyTool('publish', { effect: 'write', answer: publishing })],
    policies: [rule('no', 'slack_send_message', 'DENY', "arguments.text == 'No News'")],
    ...options,
  });
  const { slack, member, runs } = workspace;
  const sees = (words: string, user = member) =>
    slack.until(() => user.everything().find((it) => textOf(it).includes(words)));
  const card = () => textOf(member.dm()[0]);
  return {
    ...workspace,
    sees,
    card,
    cardSays: (words: string) => slack.until(() => card().includes(words)),
    all: () => member.everything().map(textOf).join('\n'),
    posts: () => member.messages('reports').map(textOf),
    run: async () => (await runs())[0],
  };
}

describe('a draft that is sent', () => {
  test.each(['draft', 'text'])('by /%s is "Sending" until Slack has its post', async (skill) => {
    const { member, sees, cardSays, all, posts, hold } = await start();
    await member.command(`/${skill}`);
    await sees('to review a draft');
    const release = hold('chat.postMessage');
    await member.click(await sees('Draft #1'), 'Send');
    await cardSays('Sending');
    await sees('Sending: member chose Send · request #1');
    expect([posts(), all()]).toEqual([[], expect.not.stringMatching(/Sent|Done/)]);

    release();
    await cardSays('✅ Sent by member');
    expect(posts()).toEqual(['News']);
  });

  test('to another service is "Sending" until that answers, and "Not sent" if it refuses', async () => {
    let refuse;
    const { member, sees, cardSays, all } = await start({
      publishing: () => new Promise((_, reject) => (refuse = reject)),
    });
    await member.command('/publish');
    await member.click(await sees('Draft #1'), 'Send');
    await cardSays('Sending');
    await eventually(() => refuse);
    refuse(new SkillrailError('failed', 'The space is locked.'));
    await cardSays('Not sent, though member chose Send\n❌ It failed: The space is locked.');
    expect(all()).not.toContain('Sent by');
  });

  test('with no answer is not called sent, or not sent', async () => {
    const { member, sees, cardSays, card } = await start({
      publishing: () => Promise.reject(new Error('The connection was reset')),
    });
    await member.command('/publish');
    await member.click(await sees('Draft #1'), 'Send');
    await cardSays('may or may not have happened: see request #2');
    expect(card()).not.toMatch(/Sent by|Not sent|Sending/);
  });

  test.each([
    ['lost', '❌ It failed: Skillrail is not a member of #uninvited'],
    ['forbidden', '🚫 It was denied'],
  ])('by /%s says why it did not go', async (skill, why) => {
    const { member, sees, cardSays, all } = await start();
    await member.command(`/${skill}`);
    await member.click(await sees('Draft #1'), 'Send');
    await cardSays(`Not sent, though member chose Send\n${why}`);
    expect(all()).not.toContain('Sent by');
  });

  test('says that it waits for an approval, and then that this was refused', async () => {
    const { slack, member, admin, sees, cardSays, all } = await start();
    await member.command('/approved');
    await member.click(await sees('Draft #1'), 'Send');
    await cardSays('Not sent yet. member chose Send\n✋ It waits for request #2');
    await admin.click(await sees('Approval #2', admin), 'Reject');
    await slack.until(() => admin.modal());
    await admin.submit({ Reason: 'Not yet' });
    await cardSays('Not sent, though member chose Send\n🚫 It was turned down');
    expect(all()).not.toContain('Sent by');
  });
});

describe('a run that is cancelled', () => {
  const cancel = async ({ bot, run }) =>
    bot().app.runs.cancel((await run()).id, { id: 'U01MEMBER', via: 'slack' });
  const auditOf = async ({ project, run }) =>
    (await skillrail(project, `audit show ${(await run()).id} --json`)).json.steps[0].result;

  test.each([
    ['report', 'users.conversations'],
    ['upload', 'files.getUploadURLExternal'],
  ])('while its /%s is queued withdraws it', async (skill, method) => {
    const workspace = await start({
      answer: (asked) =>
        asked === method && isDown ? { ok: false, error: 'service_unavailable' } : undefined,
    });
    let isDown = true;
    const { member, sees, posts, ended, bot, stop } = workspace;
    await member.command(`/${skill}`);
    await member.click(await sees('Cancel'), 'Cancel');
    isDown = false;
    const { text, status } = await ended(member);
    expect(text).toContain('Its post was withdrawn, and not sent.');
    expect(text).not.toContain('may have');
    expect(textOf(status)).toContain('Cancelled');
    await eventually(async () => (await bot().app.store.outbox.staleRuns()).length === 0);
    expect(await auditOf(workspace)).toEqual({ status: 'not_sent', summary: 'withdrawn' });
    await stop();
    expect(posts()).toEqual([]);
    expect(member.messages('alerts').map(textOf)).toEqual(skill === 'report' ? ['Over'] : []);
  });

  test('while its post waits out a rate limit withdraws it at once', async () => {
    const workspace = await start();
    const { slack, member, sees, cardSays, posts, callsTo, ended } = workspace;
    await member.command('/draft');
    await sees('to review a draft');
    const card = await sees('Draft #1');
    const before = callsTo('chat.postMessage').length;
    slack.faults.inject({
      kind: 'rate_limit',
      method: 'chat.postMessage',
      times: 1,
      retryAfterSeconds: 3600,
    });
    await member.click(card, 'Send');
    await slack.until(() => callsTo('chat.postMessage').length > before);
    await cancel(workspace);
    expect((await ended(member)).text).toContain('Its post was withdrawn');
    await cardSays('Not sent, though member chose Send');
    expect(posts()).toEqual([]);
  });

  test.each([
    ['lost_reply', 'Its post had already gone to Slack.', '✅ Sent by member', ['News']],
    ['outage', 'Its post was withdrawn, and not sent.', 'Not sent, though', []],
  ])('after a post met with %s says what became of it', async (kind, words, onCard, all) => {
    const workspace = await start();
    const { slack, member, sees, cardSays, posts, callsTo, hold } = workspace;
    await member.command('/draft');
    await sees('to review a draft');
    const card = await sees('Draft #1');
    const before = callsTo('chat.postMessage').length;
    const release = hold('conversations.history');
    slack.faults.inject({ kind, method: 'chat.postMessage', times: 1 });
    await member.click(card, 'Send');
    await slack.until(() => callsTo('chat.postMessage').length > before);
    await cancel(workspace);
    await sees('Its post may have gone');

    release();
    await sees(words);
    await cardSays(onCard);
    expect(posts()).toEqual(all);
  });

  test('on the command line while the bot is down leaves it nothing to post', async () => {
    const workspace = await start();
    const { slack, member, sees, posts, project, run, stop, restart } = workspace;
    const recover = slack.faults.inject({ kind: 'outage', method: 'users.conversations' });
    await member.command('/upload');
    await eventually(async () => (await run()).status === 'waiting');
    const { id } = await run();
    await stop();
    expect((await skillrail(project, `runs cancel ${id}`)).stdout).toContain('was withdrawn');
    recover();
    await restart();
    await sees('Its post was withdrawn');
    expect(posts()).toEqual([]);
  });
});

test('a run that fails while its post is queued withdraws it', async () => {
  const { slack, member, sees, posts, project, run, stop, restart } = await start();
  const recover = slack.faults.inject({ kind: 'outage', method: 'users.conversations' });
  await member.command('/upload');
  await eventually(async () => (await run()).status === 'waiting');
  const { id, skill } = await run();
  await stop();
  project.query(
    `UPDATE blobs SET content = x'00' WHERE hash = '${skill.hash}' RETURNING 1`,
    'data/skillrail.db',
  );
  project.query(`UPDATE runs SET wake_at = 1 WHERE id = '${id}' RETURNING 1`, 'data/skillrail.db');
  await restart();
  expect(textOf(await sees('Its post was withdrawn'))).toContain('Failed');
  recover();
  await stop();
  expect(posts()).toEqual([]);
});

test('a discarded draft is "Discarded" wherever people read it, and "rejected" in JSON', async () => {
  const { slack, member, admin, sees, ended, all, project, run } = await start();
  await member.command('/draft');
  await member.click(await sees('Draft #1'), 'Discard');
  const { status, thread, result } = await ended(member);
  await member.openHome();
  const home = await slack.until(() => member.home());
  const { id } = await run();
  await admin.command(`/skillrail audit ${id}`);
  const audit = await sees(id, admin).then(() => slack.until(() => admin.ephemerals()[0]));
  const texts = [status, thread[0], result, home, audit].map(textOf);
  for (const line of [`runs show ${id}`, 'runs list', `audit show ${id}`, 'audit search'])
    texts.push((await skillrail(project, line)).stdout);
  for (const text of texts) expect(text).toMatch(/discarded/i);
  expect([...texts, all()].join()).not.toMatch(/rejected|approver/i);

  const listed = await skillrail(project, 'runs list --status rejected --json');
  expect(listed.json).toMatchObject([{ status: 'rejected', error_code: 'rejected' }]);
  expect((await skillrail(project, `audit show ${id} --json`)).json.status).toBe('rejected');
}, 240_000);
