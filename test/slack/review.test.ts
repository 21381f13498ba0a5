import Sqlite from 'better-sqlite3';
import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { eventually } from '../support/cli.js';
import { onCleanup } from '../support/project.js';
import { startWriter } from '../support/writer.js';
import { startWorkspace } from './workspace.js';

const news = (review = 'true') => `
steps:
  - { id: write, action: ai_generate, prompt: Write the news., outputs: [words] }
  - { id: post, action: slack_send_message, channel: '#reports', text: '{{ words }}', review: ${review} }`;

async function startDesk(first = 'First **words** for <!channel>') {
  const writer = await startWriter({
    'the news': first,
    Shorter: 'Second words',
    Kinder: 'Third words',
  });
  const workspace = await startWorkspace({
    skills: { news: news(), edited: news('{ role: admin }'), secret: `reply_to: dm${news()}` },
    config: { models: writer.models, roles: { admin: ['U01ADMIN', 'U01SECOND'] } },
    modelUrl: writer.url,
  });
  const { slack, member } = workspace;
  return {
    ...workspace,
    prompts: writer.prompts,
    posts: () => member.messages('reports'),
    /** The first message that this person can see with these words, once there is one. */
    sees: (user, words: string) =>
      slack.until(() => user.everything().find((it) => textOf(it).includes(words)), 30_000),
  };
}

test('a draft looks as its post will, is revised from a form, and only the newest can be sent', async () => {
  const { slack, member, other, sees, posts, ended } = await startDesk();
  await member.command('/news');
  const first = structuredClone(await sees(member, 'Draft #1'));
  expect(textOf(first)).toMatch(
    /channel: '#reports'[^]*First words for <!channel>[^]*Send\nRevise\nDiscard/,
  );
  await sees(other, 'Waiting for member to review a draft, sent by DM');

  await member.click(first, 'Revise');
  await slack.until(() => member.modal());
  await member.submit({ 'What should change?': 'Shorter' });
  const second = await sees(member, 'Draft #2, round 2');
  await sees(member, 'Revision asked for by member: Shorter');
  await member.click(first, 'Send');
  await sees(member, 'Answer the newest draft instead');
  expect(posts()).toEqual([]);
  expect(JSON.stringify(other.everything())).not.toMatch(/words|Shorter/);

  await member.click(second, 'Send');
  expect((await ended(member)).text).toContain('Sent by member');
  expect(posts().map(textOf)).toEqual(['Second words']);
  expect(second.blocks).toEqual(
    expect.arrayContaining(
      posts()[0].blocks.map((block) => expect.objectContaining({ elements: block.elements })),
    ),
  );
  expect(slack.pings.filter(({ target }) => target !== 'U01MEMBER')).toEqual([]);
  expect(slack.refusals).toEqual([]);
});

test("only the reviewer's replies are feedback, in either thread, and each counts once", async () => {
  const { slack, member, admin, second, sees, prompts, runs, posts } = await startDesk();
  await member.command('/edited');
  const card = await sees(admin, 'Draft #1');
  await sees(member, 'to review a draft');
  const [status] = member.messages();
  member.say('Kinder, says the requester', undefined, status);
  admin.say('Shorter, R&D <3', undefined, status);
  await sees(admin, 'Draft #2');
  await slack.repeatEvents();

  admin.say('Kinder', card.channel, card);
  await sees(admin, 'Draft #3');
  await slack.repeatEvents();
  await second.click(await sees(second, 'Draft #3'), 'Discard');
  await sees(member, 'Draft #3 was discarded by second');

  const [{ requests, status: ending }] = await runs();
  expect(requests.map(({ votes }) => votes[0].reason)).toEqual([
    'Shorter, R&D <3',
    'Kinder',
    undefined,
  ]);
  expect([ending, prompts().length, posts()]).toEqual(['rejected', 3, []]);
  expect([...member.ephemerals(), ...admin.ephemerals(), ...member.dm()]).toEqual([]);
});

test("a reviewer's mention of the bot is feedback alone, and anyone else's is a question", async () => {
  const { slack, member, other, sees, runs } = await startDesk();
  await member.command('/news');
  const card = await sees(member, 'Draft #1');
  await sees(other, 'to review a draft');
  const [status] = member.messages();
  member.say('@Skillrail Shorter', undefined, status);
  await sees(member, 'Draft #2');
  member.say('Kinder @Skillrail', card.channel, card);
  await sees(member, 'Draft #3');
  other.say('@Skillrail news', undefined, status);
  await slack.until(() => other.ephemerals()[0]);

  const [question, { requests }, ...others] = await runs();
  expect(question.requester.id).toBe(other.id);
  expect(requests.map(({ votes }) => votes[0]?.reason)).toEqual(['Shorter', 'Kinder', undefined]);
  expect([others, member.ephemerals()]).toEqual([[], []]);
  expect(member.thread(card).filter(({ bot_id }) => bot_id)).toEqual([]);
});

test('a reply that cannot be taken gets an answer', async () => {
  const { member, sees, prompts } = await startDesk();
  await member.command('/news');
  const card = await sees(member, 'Draft #1');
  member.say('Shorter '.repeat(400), card.channel, card);
  await sees(member, 'Your reply was not taken as feedback. The feedback is too long.');
  expect(prompts()).toHaveLength(1);
});

test("a long draft says that it is cut and has all of it in a file, and a private run's thread has none", async () => {
  const long = Array.from({ length: 900 }, (_, line) => `Line ${line} of it.`).join('\n');
  const { slack, member, other, sees } = await startDesk(long);
  await member.command('/secret');
  await sees(member, 'This is only the beginning. All of it is in draft-1.md.');
  const file = await slack.until(() => member.files()[0]);
  // The prompt holds none of the lines' numbers.
  const marked = long.replace(/\d+/g, '$& [untraced]');
  expect(Buffer.from(file.content).toString()).toBe(
    `${marked}\n\n⚠️ [untraced] = not found in the data`,
  );
  await sees(other, 'Waiting for member to review a draft · request #1');
  expect(JSON.stringify(other.everything())).not.toContain('Line 1');
  expect(slack.refusals).toEqual([]);
});

test('kill -9 while a draft waits, and again just after feedback, repeats no finished call', async () => {
  const { slack, member, stop, spawnBot, sees, prompts, posts, project, ended } = await startDesk();
  await stop();
  let kill = await spawnBot();
  const killAndRestart = async () => {
    await kill();
    await slack.until(() => !slack.connected);
    kill = await spawnBot();
  };
  await member.command('/news');
  const card = await sees(member, 'Draft #1');
  await killAndRestart();

  member.say('Shorter', card.channel, card);
  const finishedCalls = () =>
    project.query("SELECT * FROM events WHERE type = 'call.finished'", 'data/skillrail.db');
  await eventually(() => finishedCalls().length === 2);
  await killAndRestart();
  await slack.repeatEvents();

  await member.click(await sees(member, 'Draft #2'), 'Send');
  await ended(member);
  expect(posts().map(textOf)).toEqual(['Second words']);
  expect(prompts()).toHaveLength(2);
  expect(member.dm()).toHaveLength(2);
}, 120_000);

test('the inputs of a discarded draft are neither shown to the channel nor run again by it', async () => {
  const note = `
inputs: [{ name: words, required: true }]
steps:
  - { id: post, action: slack_send_message, channel: '#reports', text: '{{ inputs.words }}', review: true }`;
  const { slack, member, other, ended, runs } = await startWorkspace({ skills: { note } });
  await member.command('/note resigning');
  await member.click(await slack.until(() => member.dm()[0]), 'Discard');
  await other.click((await ended(member)).result, 'Run again');
  await slack.until(() => other.ephemerals()[0]);
  expect(JSON.stringify(other.everything())).not.toContain('resigning');
  expect(await runs()).toHaveLength(1);
});

test('a reply finds its draft without reading the messages of other threads', async () => {
  const { member, other, sees, project } = await startDesk();
  await other.command('/news');
  await sees(other, 'Draft #1');
  await sees(member, 'Waiting for other to review a draft');
  const [{ ts }] = member.messages();
  await member.command('/news');
  await sees(member, 'Waiting for member to review a draft');
  project.query(
    `UPDATE messages SET data = 'unreadable ' || data WHERE data LIKE '%"id":"${ts}"%'`,
    'data/skillrail.db',
  );

  member.say('Shorter', undefined, member.messages().at(-1));
  expect(textOf(await sees(member, 'Draft #3'))).toContain('Second words');
});

test('a reply in any thread is looked up by index, and scans no table', async () => {
  const { member, config } = await startWorkspace({ skills: { news: news() } });
  const state = new Sqlite(config.state, { readonly: true });
  const statements = Object.getPrototypeOf(state.prepare('SELECT 1'));
  const { all } = statements;
  const reads = [];
  statements.all = function (...values) {
    if (this.source.includes('from "messages"')) reads.push([this.source, values]);
    return all.apply(this, values);
  };
  onCleanup(() => ((statements.all = all), state.close()));

  member.say('Yes', undefined, member.say('Lunch?'));
  const [sql, values] = await eventually(() => reads[0]);
  const plan = state.prepare(`EXPLAIN QUERY PLAN ${sql}`).all(...values);
  expect(plan.map(({ detail }) => detail).join('\n')).not.toContain('SCAN');
});
