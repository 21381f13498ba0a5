import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { jwt, sign } from '../http/client.js';
import { startWorkspace } from '../slack/workspace.js';
import { root } from '../support/cli.js';
import { onCleanup } from '../support/project.js';

const READ =
  '  - { id: read, action: database_query, query: SELECT * FROM customers, outputs: [rows] }';
const say = (template) =>
  `steps:\n${READ}\n  - { id: say, action: render, template: '${template}', outputs: [text] }`;
const skills = {
  rows: `steps:\n${READ}`,
  prose: say('{{ rows[0].name }} ({{ rows[0].email }}) spent {{ rows[0].spent }}'),
  broken: `steps:\n${READ}\n  - { id: use, action: execute_code, language: javascript, code: 'throw new Error(steps.read.rows[0].name + " " + steps.read.rows[0].email)' }`,
  many: `steps:\n${READ.replace('SELECT * FROM customers', "'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1200) SELECT i, name, email FROM n, customers'")}`,
  blocked: say('On prod-cluster-7'),
  find: `inputs: [{ name: who, options: [a] }, { name: email }]\nsteps:\n${READ}`,
};
const PERSONAL = /Hana|Moon|acme\.io|4111111111111111|1234-5678|Alder/;

const transports = {
  stdio: async ({ project }) =>
    new StdioClientTransport({
      command: process.execPath,
      args: [`${root}dist/cli/main.js`, 'mcp', '--config', project.configFile],
      stderr: 'ignore',
    }),
  HTTP: async ({ bot }) =>
    new StreamableHTTPClientTransport(new URL(`${bot().url}/mcp`), {
      requestInit: { headers: { authorization: `Bearer ${await sign({ sub: 'U01MEMBER' })}` } },
    }),
};

test.each(Object.keys(transports))('over %s, a client gets no personal data', async (name) => {
  const workspace = await startWorkspace({
    skills,
    sql: `CREATE TABLE customers (name, email, phone, card, address, spent);
      INSERT INTO customers VALUES ('Hana Moon', 'hana@acme.io', '010-1234-5678', 4111111111111111, '12 Alder Row', 1250.5)`,
    config: {
      http: { jwt },
      mcp_server: { run_as: 'U01MEMBER' },
      masking: { block: ['prod-cluster-\\d+'] },
    },
  });
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(await transports[name](workspace));
  onCleanup(() => client.close());
  const use = (tool, args?) => client.callTool({ name: tool, arguments: args });

  const rows = await use('rows');
  const results = [
    rows,
    await use('get_run', { run_id: rows.structuredContent.run_id }),
    await use('prose'),
    await use('broken'),
    await use('find', { who: 'hana@acme.io' }),
  ];
  expect(JSON.stringify(results)).not.toMatch(PERSONAL);
  expect(results.map(({ structuredContent }) => structuredContent)).toMatchObject([
    { note: expect.stringContaining('masked') },
    {
      reply: { rows: [{ name: '<NAME_1>', email: '<EMAIL_1>', card: '<CARD_1>', spent: 1250.5 }] },
    },
    { reply: { text: '<NAME_1> (<EMAIL_1>) spent 1250.5' } },
    { error: expect.stringContaining('<NAME_1> <EMAIL_1>') },
    undefined,
  ]);

  const many = (await use('many')).structuredContent.reply.rows;
  expect(many).toEqual(
    Array.from({ length: 1200 }, (_, i) => ({ i: i + 1, name: '<NAME_1>', email: '<EMAIL_1>' })),
  );

  const blocked = await use('blocked');
  expect(JSON.stringify(blocked)).not.toContain('prod-cluster-7');
  expect(blocked.structuredContent).toMatchObject({ status: 'completed', withheld: true });
  expect((await use('find', { email: '<EMAIL_1>' })).content[0].text).toContain('is a placeholder');
});
