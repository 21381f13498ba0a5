import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { call, jwt, sign } from '../http/client.js';
import { startWorkspace } from '../slack/workspace.js';
import { eventually } from '../support/cli.js';
import { hang, HOUR, rule, spyTool } from '../support/fakes.js';
import { onCleanup } from '../support/project.js';

const SAY = "steps: [{ id: say, action: render, template: 'Hello', outputs: [text] }]";
const OPEN = 'permissions: [developer]';
const skills = {
  greet: `${OPEN}
inputs:
  - { name: who, required: true, description: A name., max: 20, pattern: '\\pL+' }
  - { name: times, type: integer, default: 1, min: 1 }
  - { name: tone, options: [{ label: Friendly, value: warm }, cool] }
  - { name: days, type: list, options: [1, 2] }
  - { name: since, type: date, min: '2026-01-01' }
steps: [{ id: say, action: render, template: 'Hello {{inputs.who}}', outputs: [text] }]`,
  refund: `${OPEN}
disable-model-invocation: false
steps: [{ id: send, action: pay, value: 7, outputs: [value] }]`,
  sales: `${OPEN}
steps:
  - { id: read, action: database_query, query: SELECT n FROM sales, outputs: [rows] }
  - { id: sum, action: ai_generate, prompt: '{{rows}}', fallback: 'Sales: {{rows}}', outputs: [text] }`,
  slow: `${OPEN}\nsteps: [{ id: look, action: stall, timeout: 2h }]\nconstraints: { max_execution_time: 3h }`,
  writer: `${OPEN}\nsteps: [{ id: send, action: pay }]`,
  unlisted: `${OPEN}\ndisable-model-invocation: true\n${SAY}`,
  hidden: `${OPEN}\nuser-invocable: false\n${SAY}`,
  guarded: `permissions: [admin]\n${SAY}`,
};
const roles = { admin: ['U01ADMIN', 'U01SECOND'], developer: ['agent', 'U01ADMIN', 'U01MEMBER'] };

async function setUp(config = {}) {
  const [pay, stall] = [spyTool('pay', { effect: 'write' }), spyTool('stall', { answer: hang })];
  const workspace = await startWorkspace({
    skills,
    tools: [pay, stall],
    policies: [rule('money', 'pay', 'REQUIRE_APPROVAL')],
    sql: 'CREATE TABLE sales (n); INSERT INTO sales VALUES (3)',
    config: {
      roles,
      databases: { shop: { url: 'sqlite:./shop.db', default: true, sample: true } },
      http: { jwt },
      mcp_server: { run_as: 'U01ADMIN' },
      ...config,
    },
  });
  const url = () => `${workspace.bot().url}/mcp`;
  async function connect(sub) {
    const client = new Client({ name: 'test', version: '1' });
    const requestInit = { headers: { authorization: `Bearer ${await sign({ sub, exp: 4e9 })}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL(url()), { requestInit }));
    onCleanup(() => client.close());
    return {
      list: async () => (await client.listTools()).tools,
      use: (name, args?) => client.callTool({ name, arguments: args }),
    };
  }
  return { ...workspace, pay, stall, url, connect };
}

const refusal = (words) => ({
  isError: true,
  content: [{ text: expect.stringContaining(words) }],
});

test("a token gets its own subject's skills, less those kept from models, and not run_as's", async () => {
  const { connect, runs, bot } = await setUp();
  const { list, use } = await connect('agent');
  const names = (await list()).map(({ name }) => name);
  expect(names).toEqual(['greet', 'refund', 'sales', 'slow', 'get_run']);

  for (const name of ['unlisted', '/unlisted', 'writer', 'hidden', 'approve'])
    expect(await use(name)).toMatchObject(refusal('is offered to agents'));
  expect(await use('guarded')).toMatchObject(refusal('is for the role admin'));
  expect(await runs()).toEqual([]);
  const { records } = await bot().app.audit.search({}, { id: 'U01ADMIN', via: 'cli' });
  expect(records).toMatchObject([{ user_id: 'agent', origin: 'mcp', status: 'denied' }]);
});

test("a tool's schema is its skill's inputs, which are checked before a run exists", async () => {
  const { connect, runs } = await setUp();
  const { list, use } = await connect('agent');
  expect((await list())[0].inputSchema).toMatchObject({
    required: ['who'],
    properties: {
      who: {
        type: 'string',
        maxLength: 20,
        description: 'A name.\nThe whole value must match \\pL+',
      },
      times: { type: 'integer', default: 1, minimum: 1 },
      tone: { enum: ['warm', 'cool'], description: 'warm is "Friendly".' },
      days: { type: 'array', items: { type: 'number', enum: [1, 2] } },
      since: { format: 'date', description: 'From 2026-01-01.' },
    },
  });
  expect(await use('greet', { times: 0, tone: { a: 1 } })).toMatchObject(
    refusal('who is required. times must be at least 1. tone must be a single value.'),
  );
  expect(await use('get_run')).toMatchObject(refusal('"run_id" must be text'));
  expect(await runs()).toEqual([]);

  const { isError, structuredContent, content } = await use('greet', { who: '세계' });
  expect([isError, JSON.parse(content[0].text)]).toEqual([false, structuredContent]);
  expect(structuredContent).toMatchObject({ status: 'completed', reply: { text: 'Hello 세계' } });
  expect(await runs()).toMatchObject([{ via: 'mcp', requester: { standing: 'service' } }]);
});

test('a result keeps its labels', async () => {
  const { connect } = await setUp();
  expect((await (await connect('agent')).use('sales')).structuredContent).toMatchObject({
    note: expect.stringContaining('sample data and text written without a model'),
    labels: ['sample data', 'text written without a model'],
    steps: [{ fact: '1 row' }, {}],
  });
});

test('a write waits for someone other than its requester, and is read after a restart', async () => {
  const { slack, second, connect, pay, bot, restart } = await setUp();
  const asked = (await (await connect('U01ADMIN')).use('refund')).structuredContent;
  const { run_id, approval_id } = asked;
  expect(asked).toMatchObject({
    status: 'waiting_approval',
    note: expect.stringContaining('get_run'),
  });
  await expect(
    bot().app.runs.decide(approval_id, { id: 'U01ADMIN', via: 'slack' }, { choice: 'approve' }),
  ).rejects.toMatchObject({ code: 'denied' });
  expect(pay.calls).toEqual([]);

  const card = await slack.until(() => second.dm()[0]);
  await restart();
  await second.click(card, 'Approve');
  const { use } = await connect('U01ADMIN');
  const read = async () => (await use('get_run', { run_id })).structuredContent.reply;
  expect([await eventually(read), pay.calls]).toEqual([{ value: 7 }, [7]]);
});

test("not even an admin's agent reads another's run, or one that began elsewhere", async () => {
  const { connect, bot } = await setUp();
  const others = await (await connect('agent')).use('greet', { who: 'Ada' });
  const own = await bot().app.runs.start({
    skill: 'unlisted',
    inputs: {},
    actor: { id: 'U01ADMIN', via: 'slack' },
    dedupeKey: 'own',
  });
  const { use } = await connect('U01ADMIN');
  for (const run_id of [others.structuredContent.run_id, own.id, 'none', 'system'])
    expect(await use('get_run', { run_id })).toMatchObject(refusal('no such run'));
});

test('a long run gives its id before the client would give up', async () => {
  const { connect, clock, stall } = await setUp();
  const calling = (await connect('agent')).use('slow');
  await eventually(() => stall.calls.length);
  const hurrying = setInterval(() => clock.jump(HOUR / 3600), 10);
  onCleanup(() => clearInterval(hurrying));
  expect(await calling).toMatchObject({
    isError: false,
    structuredContent: { status: 'running', reply: null, note: expect.stringContaining('get_run') },
  });
});

test('a call that arrives while the bot stops gets its id, so that it is not made twice', async () => {
  const { connect, bot, stall, runs, restart } = await setUp();
  const { use } = await connect('agent');
  let finish;
  stall.run = () => new Promise((resolve) => (finish = () => resolve({ value: 1 })));
  const first = use('slow');
  await eventually(() => finish);

  const stopped = bot().stop(60_000);
  const calling = use('greet', { who: 'Ada' });
  await eventually(async () => (await runs()).length === 2);
  finish();
  const [{ structuredContent: answer }] = await Promise.all([calling, first, stopped]);
  expect(answer).toMatchObject({ status: 'queued', note: expect.stringContaining('get_run') });

  await restart();
  const later = await (await connect('agent')).use('get_run', { run_id: answer.run_id });
  expect(later.structuredContent.reply).toEqual({ text: 'Hello Ada' });
});

test('a bad token, a large body and a stream are refused', async () => {
  const { url } = await setUp({ limits: { input_bytes: 1000 } });
  const body = { jsonrpc: '2.0', id: 1, method: 'tools/list' };
  const token = await sign({ sub: 'agent' });
  const answers = [
    await call(url(), { body }),
    await call(url(), { body, token: await sign({ sub: 'agent', aud: 'other' }) }),
    await call(url(), { body: { ...body, params: { pad: 'x'.repeat(1000) } }, token }),
    await call(url(), { body: '{', token }),
    await call(url(), { token }),
  ];
  expect(answers.map(({ status }) => status)).toEqual([401, 401, 413, 400, 405]);
});

test.each(['mcp_server', 'http'])('without %s there is no /mcp', async (key) => {
  const { url } = await setUp({ [key]: undefined });
  expect((await call(url(), { body: {}, token: await sign({ sub: 'agent' }) })).status).toBe(404);
});

test('a call waits for Slack to say who its subject is, and then runs or is refused', async () => {
  const { connect, slack, callsTo } = await setUp();
  const { use, list } = await connect('U01MEMBER');
  const end = slack.faults.inject({ kind: 'outage', method: 'users.info' });
  const answers = Promise.all([use('greet', { who: 'Ana' }), use('guarded'), list()]);
  await eventually(() => callsTo('users.info').length > 4);
  end();
  const [allowed, refused, tools] = await answers;
  expect(allowed.structuredContent).toMatchObject({ reply: { text: 'Hello Ana' } });
  expect(refused).toMatchObject(refusal('is for the role admin'));
  expect(tools.map(({ name }) => name)).toContain('greet');
});
