import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { eventually, skillrail } from '../support/cli.js';
import { HOUR, spyModel } from '../support/fakes.js';
import { startWorkspace } from './workspace.js';

const sql = `
CREATE TABLE teams (team TEXT, open INTEGER, budget INTEGER, card_number TEXT);
INSERT INTO teams VALUES ('Core', 41, 7310, '4111111111111111'), ('Web', 73, 9120, NULL);`;

const READ = `
inputs: [{ name: least, type: integer, default: 17 }]
steps:
  - id: fetch
    action: database_query
    query: SELECT team, open, budget FROM teams WHERE open > {{ inputs.least }}
    outputs: [rows]
  - { id: tidy, action: execute_code, language: javascript, code: 'return {{ rows }}', outputs: [teams] }`;
const write = (rest = '') =>
  `\n  - { id: write, action: ai_generate, max_tokens: 100, prompt: '{{ teams | table }}', outputs: [text]${rest} }`;
const post = (channel, rest = '') =>
  `\n  - { id: post, action: slack_send_message, channel: '${channel}', text: '{{ text }}'${rest} }`;

const ANSWER = 'Web has 73 open. Core has 987 open.';

/** The model gives `answers` in turn. */
async function start(skill, answers = [ANSWER]) {
  const { models } = spyModel((_, call) => ({ text: answers[call - 1] ?? answers.at(-1) }));
  const workspace = await startWorkspace({
    skills: { job: skill },
    sql,
    models,
    config: { limits: { artifact_days: 1 } },
  });
  const { slack, member } = workspace;
  const sees = (user, words) =>
    slack.until(() => user.everything().findLast((it) => textOf(it).includes(words)), 30_000);
  slack.channel('secret').members = [slack.botUserId, workspace.other.id];
  await member.command(skill.includes('inputs:') ? '/job least=17' : '/job');
  return {
    ...workspace,
    sees,
    /** What the person is shown for a click on Sources: its window, or a refusal. */
    open: async (user, message) => {
      const [modal, told] = [user.modal()?.id, user.ephemerals().length];
      await user.click(message, 'Sources');
      const isOpen = () => user.modal()?.id !== modal && !/Checking/.test(textOf(user.modal()));
      return textOf(
        await slack.until(() => (isOpen() ? user.modal() : user.ephemerals()[told]), 30_000),
      );
    },
  };
}

test('a result lists each figure with its cell and query, as "runs show" does', async () => {
  const { member, other, ended, open, project, runs } = await start(READ + write());
  const shown = await open(other, (await ended(member)).result);
  const [{ id }] = await runs();
  const { stdout } = await skillrail(project, `runs show ${id}`);
  for (const text of [shown, stdout]) {
    expect(text).toMatch(/73.*: open of Web = 73, in teams of step tidy · query 1/);
    expect(text).toMatch(/987.*: (untraced|contradicted)/);
    expect(text).toMatch(/Query 1 · step fetch · database_query\s+SELECT team.* WHERE open > 17/);
    expect(text.replace(id, '')).not.toMatch(/\b(41|7310|9120)\b/);
  }
  const { json } = await skillrail(project, `runs show ${id} --json`);
  expect(json.sources).toEqual([
    {
      figure: '73',
      step: 'write',
      verdict: 'traced',
      cells: [{ source: 'teams', step: 'tidy', row: 'Web', column: 'open', value: '73' }],
      queries: [
        expect.objectContaining({ step: 'fetch', text: expect.stringContaining('open > 17') }),
      ],
    },
    expect.objectContaining({ figure: '987', cells: [], queries: [] }),
  ]);
});

test('a total is listed without the rows that it adds up', async () => {
  const answer = 'The total budget is $16,430.';
  const { member, other, ended, open } = await start(READ + write() + post('#reports'), [answer]);
  await ended(member);
  const shown = await open(other, other.messages('reports')[0]);
  expect(shown).toContain('the sum of 2 rows');
  expect(shown).not.toMatch(/Core|Web|7310|9120/);
});

test.each([
  ['states none', '', 'All is well.'],
  ['is not traced', ', verify: { numbers: false }', ANSWER],
])('an answer that %s has no button', async (_, rest, answer) => {
  const { member, ended } = await start(READ + write(rest), [answer]);
  expect((await ended(member)).text).not.toContain('Sources');
});

test("a post lists its own figures, and not those of another item's post", async () => {
  const skill = `${READ}
  - { id: write, action: ai_generate, max_tokens: 100, for_each: '{{ teams }}', prompt: '{{ item }}', outputs: [texts] }
  - { id: post, action: slack_send_message, for_each: '{{ texts }}', channel: '#reports', text: '{{ item | upper }}' }`;
  const answers = ['Core has 41 open.', 'Web has 73 open.'];
  const { other, member, ended, open } = await start(skill, answers);
  expect((await ended(member)).text).not.toContain('Sources');
  const shown = await open(other, other.messages('reports')[1]);
  expect(shown).toContain('open = 73');
  expect(shown).not.toMatch(/Core|41/);
});

test('only those in a private channel can open the sources of a post there', async () => {
  const { member, other, admin, slack, ended, open } = await start(
    READ + write() + post('#secret'),
  );
  await ended(member);
  const [message] = other.messages('secret');
  expect(await open(other, message)).toContain('open of Web = 73');
  // As when the message is shared elsewhere, with its button.
  const refusal = await open(admin, { ...message, channel: slack.channel('general').id });
  expect(refusal).toContain('Only those who can see that message');
});

test("a private run's sources are its requester's, and its post has no button", async () => {
  const skill = `reply_to: dm\noutputs: [text]${READ}${write()}${post('#reports')}`;
  const { slack, member, admin, sees, open } = await start(skill);
  const result = await sees(member, 'Run again');
  expect(textOf(member.messages('reports')[0])).not.toContain('Sources');
  expect(await open(member, result)).toContain('open of Web = 73');
  const refusal = await open(admin, { ...result, channel: slack.channel('general').id });
  expect(refusal).not.toContain('73');
});

test("each draft's card has its own figures, and the channel is not shown the inputs", async () => {
  const answers = ['Web has 73 open.', 'Web has 73 open. Core has 41 open. The target is 250.'];
  const { slack, member, other, sees, open, ended } = await start(
    READ + write() + post('#reports', ', review: true'),
    answers,
  );
  const first = await sees(member, 'Draft #1');
  await member.click(first, 'Revise');
  await slack.until(() => member.modal());
  await member.submit({ 'What should change?': 'Add Core, and the target of 250.' });
  const second = await sees(member, 'Draft #2');

  const [earlier, later] = [await open(member, first), await open(member, second)];
  expect(earlier.match(/ = \d+/g)).toEqual([' = 73']);
  expect(later.match(/open of \w+ = \d+/g)).toEqual(['open of Web = 73', 'open of Core = 41']);
  expect(later).toMatch(/250: .*the reviewer's feedback[^]*open > 17/);

  await member.click(second, 'Send');
  await ended(member);
  const posted = await open(other, other.messages('reports')[0]);
  expect(posted).toMatch(/open of Core = 41[^]*open > \{\{ inputs.least \}\}/);
});

test('a query that takes values from another read is shown as written', async () => {
  const skill = `steps:
  - { id: rich, action: database_query, query: SELECT budget FROM teams, outputs: [budgets] }
  - id: fetch
    action: database_query
    query: SELECT team, open FROM teams WHERE budget IN ({{ budgets | map('budget') }})
    outputs: [teams]${write()}`;
  const { member, ended, open } = await start(skill);
  const shown = await open(member, (await ended(member)).result);
  expect(shown).toContain("IN ({{ budgets | map('budget') }})");
  expect(shown).not.toMatch(/7310|SELECT budget/);
});

test('a statement that a model wrote is shown as it ran', async () => {
  const skill = `steps:
  - { id: plan, action: ai_generate, max_tokens: 100, prompt: Write SQL., outputs: [statement] }
  - { id: fetch, action: database_query, generated_query: '{{ statement }}', allowed_tables: [teams], max_rows: 9, outputs: [teams] }${write()}`;
  const { member, ended, open } = await start(skill, ['SELECT team, open FROM teams', ANSWER]);
  expect(await open(member, (await ended(member)).result)).toContain(
    'SELECT team, open FROM teams',
  );
});

test('a card number is hidden in a figure, a cell and a query', async () => {
  const skill = `steps:
  - id: fetch
    action: database_query
    query: SELECT card_number, open FROM teams WHERE card_number = '4111111111111111'
    outputs: [teams]${write()}`;
  const { member, ended, open } = await start(skill, ['Card <CARD_1> has 41 open.']);
  const shown = await open(member, (await ended(member)).result);
  expect(shown).toMatch(/open.* = 41[^]*•••• 1111/);
  expect(shown).not.toMatch(/4111/);
});

test('more figures than a window holds are counted, and Slack takes the window', async () => {
  const answer = Array.from({ length: 130 }, () => '- Web has 73 open.').join('\n');
  const { slack, member, ended, open } = await start(READ + write(), [answer]);
  const shown = await open(member, (await ended(member)).result);
  expect(shown.match(/open of Web = 73/g)).toHaveLength(100);
  expect(shown).toContain('has 30 more figures');
  expect(slack.refusals).toEqual([]);
});

test('once retention has dropped the content, the button says so and the chain verifies', async () => {
  const workspace = await start(READ + write());
  const { member, ended, open, bot, clock, restart, runs, project } = workspace;
  const { result } = await ended(member);
  await eventually(async () => (await bot().app.store.outbox.staleRuns()).length === 0);
  clock.jump(25 * HOUR);
  await restart();
  await eventually(async () => (await runs())[0].droppedAt);
  expect(await open(member, result)).toContain('were dropped on');
  const [{ id }] = await runs();
  expect((await skillrail(project, `runs show ${id} --json`)).json.sources).toBeUndefined();
  expect((await skillrail(project, 'audit verify --json')).json.ok).toBe(true);
});
