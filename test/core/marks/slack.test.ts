import { dump } from 'js-yaml';
import { textOf } from '../../../src/authoring/playground/stand-in/index.js';
import { startWorkspace } from '../../slack/workspace.js';
import { CLAIM, LEGEND, MARKED, read, saying, TEAMS, write } from './desk.js';

const post = { id: 'post', action: 'slack_send_message', channel: '#reports' };

async function run(answers, steps, more = {}) {
  const workspace = await startWorkspace({
    sql: TEAMS,
    skills: { it: dump({ steps: [read, ...steps], ...more }) },
    models: saying(...answers),
  });
  const { slack, member } = workspace;
  await member.command('/it');
  const sees = (user, words) =>
    slack.until(() => user.everything().find((it) => textOf(it).includes(words)), 30_000);
  const file = (name) => slack.until(() => member.files().find((it) => it.name === name), 30_000);
  return { ...workspace, sees, file };
}

test('a result and a post are marked, each with the legend', async () => {
  const steps = [write, { ...post, text: 'Cap: 9876. {{ answer }}' }];
  const { member, ended } = await run([CLAIM], steps, { outputs: ['answer'] });
  expect(textOf((await ended(member)).result)).toContain(`${MARKED}\n${LEGEND}`);
  expect(member.messages('reports').map(textOf)).toEqual([
    `Cap: 9876. ${MARKED}\n${LEGEND}\nSources`,
  ]);
});

test('a table is marked in its cell, and a long result in its file', async () => {
  const answer = { costs: [{ refunds: 9876 }], notes: `${'Words. '.repeat(2000)}${CLAIM}` };
  const step = { ...write, output_schema: { type: 'object' }, outputs: ['costs', 'notes'] };
  const { member, sees, file } = await run([answer], [step]);
  expect(textOf(await sees(member, 'refunds'))).toContain(`9876 [untraced]\n${LEGEND}`);
  expect(String((await file('notes.md')).content).slice(-MARKED.length)).toBe(MARKED);
  expect(member.everything().filter(({ files }) => files?.length)).toMatchObject([
    { text: LEGEND },
  ]);
});

test('uploaded prose is marked, and a CSV is left as it is, with its figures named', async () => {
  const upload = { action: 'slack_upload_file', channel: '#reports' };
  const steps = [
    write,
    { ...upload, id: 'prose', content: '{{ answer }}', filename: 'a.md' },
    { ...upload, id: 'data', content: '{{ answer }}', filename: 'b.csv' },
    { id: 'sheet', action: 'csv_export', rows: [{ note: '{{ answer }}' }], outputs: ['file'] },
    { ...upload, id: 'made', file: '{{ file }}' },
  ];
  const { member, ended, file } = await run([CLAIM], steps);
  await ended(member);
  expect(String((await file('a.md')).content)).toBe(`${MARKED}\n\n${LEGEND}`);
  expect(String((await file('b.csv')).content)).toBe(CLAIM);
  expect(String((await file('export.csv')).content)).toContain(CLAIM);
  const named = expect.stringMatching(/^In the file: 9876 \[untraced\]\n+⚠️ [^\n]+$/);
  expect(member.messages('reports').map(({ text }) => text)).toEqual(['', named, named]);
});

test.each([
  ['post', [write, { ...post, text: '{{ answer }}', review: true }]],
  [
    'answer',
    [
      { ...write, review: true },
      { ...post, text: '{{ answer }}' },
    ],
  ],
  [
    'text',
    [
      write,
      { id: 'say', action: 'render', template: '{{ answer }}', review: true, outputs: ['text'] },
      { ...post, text: '{{ text }}' },
    ],
  ],
])(
  'each draft of a reviewed %s has its own marks, and the last is what is sent',
  async (_, steps) => {
    const second = 'Fees came to 5432 and refunds to 9876.';
    const { slack, member, sees, ended, restart } = await run([CLAIM, second], steps);
    const first = await sees(member, 'Draft #1');
    expect(textOf(first)).toContain(MARKED);
    expect(textOf(first).split(LEGEND)).toHaveLength(2);

    await member.click(first, 'Revise');
    await slack.until(() => member.modal());
    await member.submit({ 'What should change?': 'Say fees came to 5432' });
    const card = await sees(member, 'Draft #2');
    const revised = 'Fees came to 5432 and refunds to 9876 [untraced].';
    expect(textOf(card)).toContain(revised);

    await restart();
    await member.click(card, 'Send');
    await ended(member);
    expect(member.messages('reports').map(textOf)).toEqual([`${revised}\n${LEGEND}\nSources`]);
  },
);

test("an approval's summary and arguments are marked on its card", async () => {
  const approval = { approver_role: 'admin', summary: 'Post: {{ answer }}' };
  const { admin, sees } = await run([CLAIM], [write, { ...post, text: '{{ answer }}', approval }]);
  const card = textOf(await sees(admin, 'Approval #1'));
  expect(card).toContain(`Post: ${MARKED}`);
  expect(card).toMatch(/text: \|-\n +Web has 73 open\. Refunds came to 9876 \[untraced\] today\./);
  expect(card).not.toContain(CLAIM);
});

test('a failing stop is marked', async () => {
  const stop = { id: 'halt', action: 'stop', status: 'failed', message: '{{ answer }}' };
  const { member, ended } = await run([CLAIM], [write, stop]);
  const result = textOf((await ended(member)).result);
  expect(result).toContain(MARKED);
  expect(result).toContain(LEGEND);
});

test('a mark does not let a card number into a channel', async () => {
  const { member, ended } = await run([`Card 4012 8888 8888 1881 was declined. ${CLAIM}`], [write]);
  const { text } = await ended(member);
  expect(text).toContain(`Card •••• 1881 was declined. ${MARKED}`);
  expect(text).not.toMatch(/4012|8888/);
});
