import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { call, jwt, sign } from '../http/client.js';
import { eventually } from '../support/cli.js';
import { startWorkspace } from './workspace.js';

const ID = '1234567890123456789';
const sql = `CREATE TABLE sales (region, doc JSON); CREATE TABLE copies (doc JSON);
  INSERT INTO sales VALUES ('Seoul', '{"id":${ID},"2":99999999999999.99}')`;
const read = (query) => `{ id: read, action: database_query, query: '${query}', outputs: [rows] }`;
const YEARS = 'SELECT region, 2 AS "2026", 1 AS "2025", doc FROM sales';
const skills = {
  years: `steps: [${read(YEARS)}]`,
  many: `steps: [${read(`${YEARS}, json_each(''[${Array(40).fill(0).join()}]'')`)}]`,
  copy: `
steps:
  - ${read(YEARS)}
  - { id: copy, action: database_insert, database: production, table: copies, rows: [{ doc: '{{ rows[0].doc }}' }], approval: {} }`,
  double: `
permissions: [member]
inputs: [{ name: amount, type: number, required: true }]
steps: [{ id: twice, action: render, template: '{{ inputs.amount * 2 }}', outputs: [twice] }]`,
  same: `
inputs: [{ name: amount, type: number, required: true }]
steps: [{ id: same, action: execute_code, code: 'return inputs.amount', outputs: [amount] }]`,
};

test('a table and its file have the columns in order, and every digit', async () => {
  const { slack, member, ended } = await startWorkspace({ skills, sql });
  await member.command('/years');
  const { rows } = (await ended(member)).result.blocks[0];
  expect(rows.map((row) => row.map(({ text }) => text))).toEqual([
    ['region', '2026', '2025', 'doc'],
    ['Seoul', '2', '1', `{"id":${ID},"2":99999999999999.99}`],
  ]);
  await member.command('/many');
  const file = await slack.until(() => member.files()[0]);
  expect(String(file.content).split('\r\n').slice(0, 2)).toEqual([
    '\uFEFFregion,2026,2025,doc',
    `Seoul,2,1,"{""id"":${ID},""2"":99999999999999.99}"`,
  ]);
});

test('a typed number comes back with every digit', async () => {
  const { member, ended } = await startWorkspace({ skills, sql });
  await member.command('/same 99,999,999,999,999.99');
  expect(textOf((await ended(member)).result)).toContain('amount: 99999999999999.99');
});

test('an approver sees the numbers that are written', async () => {
  const { slack, member, admin, project, ended } = await startWorkspace({ skills, sql });
  await member.command('/copy');
  const card = await slack.until(() => admin.dm()[0]);
  expect(textOf(card)).toContain(`id: ${ID}\n      '2': 99999999999999.99`);
  await admin.click(card, 'Approve');
  await ended(member);
  expect(project.query('SELECT doc FROM copies')).toEqual(project.query('SELECT doc FROM sales'));
});

test('an input to the API keeps its digits', async () => {
  const roles = { admin: ['U01ADMIN'], member: ['ci'] };
  const config = { roles, http: { jwt } };
  const { bot } = await startWorkspace({ skills, sql, config });
  const [url, token] = [`${bot().url}/api/runs`, await sign({ sub: 'ci' })];
  const inputs = '{"amount":99999999999999.99}';
  const { body } = await call(url, { token, body: `{"skill":"double","inputs":${inputs}}` });
  expect(body).toMatchObject({ requester: 'ci' });
  const twice = async () => (await call(`${url}/${body.run_id}`, { token })).body.outputs?.twice;
  expect(await eventually(twice)).toBe('199999999999999.98');
});
