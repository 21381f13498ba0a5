import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { rule, spyTool } from '../support/fakes.js';
import { startWorkspace } from './workspace.js';

// Each of these passes the check digit. The order's number only looks like a card.
const ORDER = '4000000000000002';
const CARDS = /4111.?1111.?1111|5555.?5555.?5555|3782.?822463|4012888888881881|6205500000000000004/;
const sql = `CREATE TABLE payments (order_id TEXT, card, note TEXT, at INTEGER, amount);
  INSERT INTO payments VALUES
    ('${ORDER}', '4111111111111111', 'Paid with 5555-5555-5555-4444', 1767603600000100, 4242424242.424242),
    ('4000000000000001', 4012888888881881, 'Amex 3782 822463 10005, ts 1767603600.000100', 20260105090000, 12),
    ('7', '6205500000000000004', 'Order #${ORDER}', 0, 0);
  CREATE TABLE copies (card)`;
const READ =
  '  - { id: read, action: database_query, query: SELECT * FROM payments, outputs: [rows] }';

async function run(steps, options = {}) {
  const workspace = await startWorkspace({
    skills: { job: `inputs: [{ name: note }]\nsteps:\n${READ}\n${steps}` },
    sql,
    ...options,
  });
  const { slack, member, admin } = workspace;
  await member.command('/job note="4111 1111 1111 1111"');
  const files = () => member.files().map(({ content }) => content.toString());
  const seen = () => JSON.stringify([slack.calls, admin.everything(), admin.modal(), files()]);
  return { ...workspace, files, seen };
}

test('a reply keeps the last four digits of a card, and all of what only looks like one', async () => {
  const { member, ended, seen } = await run('');
  const { text } = await ended(member);
  expect(seen()).not.toMatch(CARDS);
  for (const kept of [
    ...['1111', '4444', '1881', '0005', '0004'].map((digits) => `•••• ${digits}`),
    '4000000000000001',
    '1767603600000100',
    '1767603600.000100',
    '20260105090000',
    '4242424242.424242',
    `Order #${ORDER}`,
  ])
    expect(text).toContain(kept);
  expect(text.split(ORDER)).toHaveLength(3);
});

test('a number that is written or spoken of as a card is one, whatever comes before it', async () => {
  const lines = [
    'Please refund this order: 4111 1111 1111 1111',
    'Card for order 4111111111111111',
    'Order 4111111111111111 exp 12/27',
    'Visa 4111  1111  1111  1111',
    'Paid by 4111.1111.1111.1111',
  ];
  const template = JSON.stringify(lines.join('\n\n'));
  const { member, ended } = await run(`  - { id: say, action: render, template: ${template} }`);
  const { result } = await ended(member);
  expect(textOf(result).match(/•••• 1111/g)).toHaveLength(lines.length);
});

test('posts, tables, CSVs and other text files are masked too', async () => {
  const { member, ended, seen, files } = await run(
    `
  - { id: post, action: slack_send_message, text: "Payments:\\n{{ rows | table }}" }
  - { id: csv, action: csv_export, rows: '{{ rows }}', filename: all.csv, outputs: [sheet] }
  - { id: share, action: slack_upload_file, file: '{{ sheet }}', comment: '{{ rows[0].card }}' }
  - { id: json, action: slack_upload_file, content: 'ROWS', filename: all.json }`.replace(
      'ROWS',
      '{"rows": {{ rows | json }} }',
    ),
  );
  const { thread } = await ended(member);
  expect(seen()).not.toMatch(CARDS);
  const table = thread.map(textOf).find((text) => text.includes('Payments:'));
  expect(table.slice(table.lastIndexOf('Payments:')).split(ORDER)).toHaveLength(3);
  const [csv, json] = files();
  expect(csv).toContain(`\r\n${ORDER},•••• 1111,Paid with •••• 4444,1767603600000100,`);
  expect(JSON.parse(json).rows).toMatchObject([{ order_id: ORDER }, { card: '•••• 1881' }, {}]);
});

test('an approver sees the exact number and the database gets it, but no channel or audit view does', async () => {
  const { slack, project, member, admin, ended, runs } = await run(
    `  - { id: copy, action: database_insert, inputs: { database: production, table: copies, rows: [{ card: '{{ rows[0].card }}' }] }, approval: { approver_role: admin, summary: '{{ rows[0].note }}' } }`,
  );
  const card = await slack.until(() => admin.dm()[0]);
  expect(textOf(card)).toMatch(/card: .4111111111111111/);
  await admin.click(card, 'Approve');
  await ended(member);
  await admin.command(`/skillrail audit ${(await runs())[0].id}`);
  await slack.until(() => admin.ephemerals().some((it) => textOf(it).includes('•••• 1111')));
  expect(JSON.stringify([member.everything(), admin.ephemerals()])).not.toMatch(CARDS);
  expect(project.query('SELECT card FROM copies')).toEqual([{ card: '4111111111111111' }]);
});

test('an approved export reaches its requester whole, and the channel gets none of it', async () => {
  const { slack, member, admin, files } = await run(
    "  - { id: csv, action: csv_export, rows: '{{ rows }}', outputs: [sheet] }\noutputs: [rows, sheet]",
    { policies: [rule('cards', 'database_query', 'REQUIRE_APPROVAL')] },
  );
  await admin.click(await slack.until(() => admin.dm()[0]), 'Approve');
  expect(await slack.until(() => files()[0])).toContain(`${ORDER},4111111111111111,`);
  await slack.until(() => member.dm().some((it) => textOf(it).includes('4111111111111111')));
  expect(JSON.stringify(admin.everything())).not.toMatch(CARDS);
});

test('an error that quotes a card is masked, in the thread and for on_failure', async () => {
  const answer = ({ value }) => Promise.reject(new Error(`Declined: ${value}`));
  const { slack, member, ended, seen } = await run(
    "  - { id: pay, action: charge, value: '{{ rows[0].card }}' }\non_failure: '#alerts'",
    { tools: [spyTool('charge', { answer })], policies: [rule('open', 'charge', 'ALLOW')] },
  );
  expect((await ended(member)).text).toContain('Declined: •••• 1111');
  expect(textOf(await slack.until(() => member.messages('alerts')[0]))).toContain('•••• 1111');
  expect(seen()).not.toMatch(CARDS);
});

test('so is a notice to the admins', async () => {
  const { slack, admin, bot } = await run('');
  const text = 'The alert “Chargeback on 4111111111111111” was kept.';
  await bot().app.store.notices.add('alerts', { key: 'one', text }, 1);
  expect(textOf(await slack.until(() => admin.dm()[0]))).toContain('Chargeback on •••• 1111');
});

test('a channel whose name starts with D is not taken for a DM', async () => {
  const { slack, member, ended, seen } = await run(
    "  - { id: post, action: slack_send_message, channel: Deploys, text: 'Paid by {{ rows[0].card }}' }",
    { channels: [{ name: 'lobby' }, { name: 'deploys' }] },
  );
  await ended(member);
  expect(textOf(await slack.until(() => member.messages('deploys')[0]))).toContain('•••• 1111');
  expect(seen()).not.toMatch(CARDS);
});
