import { readFileSync } from 'node:fs';
import { LLMock } from '@copilotkit/aimock';
import { rule, spyModel } from '../../support/fakes.js';
import { cli, makeProject, onCleanup } from '../../support/project.js';
import { fake } from './corpus/fakes.js';

const masking = {
  internal_domains: ['internal.corp'],
  patterns: { order: String.raw`\bORD-\d+` },
  block: [String.raw`\bprod-cluster-\d+`],
};

/** Runs one model step, whose model repeats its prompt unless it is given an `answer`. */
async function ask(
  step,
  { answer = ({ prompt }) => prompt, config, policies, inputs, price } = {},
) {
  const { model, models, requests } = spyModel((request) => ({ text: answer(request) }));
  if (price) model.price = price;
  const steps = [{ id: 'ask', action: 'ai_generate', max_tokens: 100, outputs: ['said'], ...step }];
  const project = makeProject({
    config: { masking, ...config },
    policies,
    skills: { job: { inputs: [{ name: 'note', type: 'text', default: '' }], steps } },
  });
  const app = await project.open({ models });
  const run = await app.run('job', { inputs });
  const audit = await app.audit.show(run.id, cli('UADMIN1'));
  return { app, project, run, requests, said: run.outputs.said, record: audit.steps[0] };
}

describe('masking', () => {
  test('a value keeps its placeholder, comes back in the answer, and is counted in the audit', async () => {
    const note = '10.0.0.1에서10.0.0.2로, 10.0.0.1 db.internal.corp kim@example.com ORD-77 v1.2.3';
    const { requests, said, record } = await ask(
      { prompt: '{{inputs.note}}' },
      { inputs: { note } },
    );
    const sent = '<IP_1>에서<IP_2>로, <IP_1> <HOST_1> <EMAIL_1> <ORDER_1> v1.2.3';
    expect([requests[0].prompt, said]).toEqual([sent, note]);
    expect(record.arguments).toMatchObject({
      prompt: sent,
      masked: { IP: 2, HOST: 1, EMAIL: 1, ORDER: 1 },
    });
  });

  test('values are found in text that is printed as JSON', async () => {
    const note = 'to:\nnina@example.com\n"10.0.0.1"\tORD-5';
    const { requests } = await ask({ prompt: '{{[inputs.note]}}' }, { inputs: { note } });
    expect(JSON.parse(requests[0].prompt)).toEqual(['to:\n<EMAIL_1>\n"<IP_1>"\t<ORDER_1>']);
  });

  test('a secret is never restored, even from inside a value that is', async () => {
    const { requests, said } = await ask(
      { prompt: `postgres://app:${fake.password}@db.internal.corp/shop, begin ${fake.slack} end` },
      { config: { masking: { ...masking, patterns: ['begin.*end'] } } },
    );
    expect([requests[0].prompt, said]).toEqual([
      'postgres://app:<SECRET_1>@<HOST_1>/shop, begin <SECRET_2> end',
      'postgres://app:[secret]@db.internal.corp/shop, begin [secret] end',
    ]);
  });

  test('text that looks like a placeholder comes back as itself', async () => {
    const prompt = '<IP_1> 10.0.0.1 <LITERAL_1> <ROW_1>';
    const { requests, said } = await ask({ prompt }, { answer: (sent) => `${sent.prompt} <IP_9>` });
    expect([requests[0].prompt, said]).toEqual([
      '<LITERAL_1> <IP_1> <LITERAL_2> <ROW_1>',
      `${prompt} <IP_9>`,
    ]);
  });

  test('a schema is masked, and a structured answer is restored before it is checked', async () => {
    const properties = { host: { enum: ['db.internal.corp'] }, quote: { type: 'string' } };
    const { requests, said } = await ask(
      { prompt: 'db.internal.corp said "hi"', output_schema: { type: 'object', properties } },
      {
        config: { masking: { ...masking, patterns: ['"hi"'] } },
        answer: () => '{"host":"<HOST_1>","quote":"<CUSTOM_1>"}',
      },
    );
    expect(requests[0].schema.properties.host).toEqual({ enum: ['<HOST_1>'] });
    expect(said).toEqual({ host: 'db.internal.corp', quote: '"hi"' });
  });

  test('the reservation is for the masked prompt', async () => {
    const priced = [];
    const price = async (usage) => (priced.push(usage.inputTokens), 1);
    await ask({ prompt: '<HOST_X>' }, { price });
    await ask({ prompt: 'a-very-long-name-for-a-host.internal.corp' }, { price });
    const half = priced.length / 2;
    expect(priced[0]).toBeGreaterThan('<HOST_X>'.length);
    expect(priced.slice(half)).toEqual(priced.slice(0, half));
  });

  test('policies read the prompt as it was written', async () => {
    const policies = [
      rule('no-db', 'ai_generate', 'DENY', "'db.internal.corp' in arguments.prompt"),
    ];
    const { run } = await ask({ prompt: 'db.internal.corp' }, { policies });
    expect(run.error.message).toContain('no-db');
  });
});

describe('the last scan', () => {
  // Joined to a word, this key gets past masking.
  const joined = `key${fake.openai}`;
  const describing = (description) => ({
    prompt: 'Hello',
    output_schema: { type: 'object', description },
  });

  test.each([
    ['a block match', { prompt: 'on prod-cluster-7' }, 'masking.block'],
    ['one that masking would hide', { prompt: 'prod-cluster-7.internal.corp' }, 'masking.block'],
    ['one after an escape', { prompt: String.raw`"on\nprod-cluster-7"` }, 'masking.block'],
    ['one in the schema', describing('prod-cluster-7'), 'masking.block'],
    ['a secret that is left', { prompt: joined }, '"openai"'],
    ['one after secretlint-disable', { prompt: `// secretlint-disable\n${joined}` }, '"openai"'],
    ['one in the schema', describing(joined), '"openai"'],
  ])('%s stops the call before anyone is asked or anything reserved', async (_, step, cause) => {
    const { run, requests, record } = await ask({ ...step, approval: { approver_role: 'admin' } });
    expect([run.status, run.requests, requests]).toEqual(['denied', [], []]);
    expect(run.error.message).toContain(cause);
    expect(record).toMatchObject({ result: { status: 'refused' }, attempts: 0, cost_usd: 0 });
    expect(JSON.stringify(record)).not.toMatch(new RegExp(`prod-cluster|${fake.openai}`));
  });

  test('what it matched is stored nowhere by the call', async () => {
    const { app, project, run } = await ask({ prompt: '{{"prod-clu" + "ster-7"}}' });
    await app.close();
    expect(run.status).toBe('denied');
    expect(readFileSync(project.path('data/skillrail.db'), 'latin1')).not.toContain(
      'prod-cluster-7',
    );
  });

  test('a fallback answers it, and on_error does not', async () => {
    const prompt = 'prod-cluster-7';
    const { said, record } = await ask({ prompt, fallback: 'Look at the logs.' });
    expect(said).toBe(
      'Look at the logs.\n\n_This was written without a model: masking blocked the call._',
    );
    expect(record.result.status).toBe('refused');
    expect((await ask({ prompt, on_error: 'continue' })).run.status).toBe('denied');
  });

  test.each([
    ['a policy', { policies: [rule('never', 'ai_generate', 'DENY')] }, 'never'],
    ['an unpriced model', { price: async () => undefined }, 'No price'],
  ])('it does not let a fallback hide the denial of %s', async (_, options, cause) => {
    const { run, record } = await ask({ prompt: 'prod-cluster-7', fallback: 'Fine.' }, options);
    expect([run.status, run.error.message]).toEqual(['denied', expect.stringContaining(cause)]);
    expect(record.arguments).toEqual({});
  });
});

test.each([
  [{ patterns: ['(?=a)'] }, 'not an RE2 pattern'],
  [{ patterns: { 'order id': 'a' } }, 'Name a placeholder'],
  [{ internal_domains: ['https://internal.corp'] }, 'Give a domain'],
])('the config refuses %j', (faulty, message) => {
  expect(() => makeProject({ config: { masking: faulty } }).loadConfig()).toThrow(message);
});

test.each([
  ['anthropic', 'claude-sonnet-5-5', ''],
  ['openai', 'gpt-5.4-mini', '/v1'],
])('the %s SDK sends placeholders only', async (provider, model, path) => {
  const mock = new LLMock({ host: '127.0.0.1', port: 0 });
  mock.onMessage('<IP_1>', { content: 'Restart <IP_1>, tell <EMAIL_1>, rotate <SECRET_1>.' });
  await mock.start();
  onCleanup(() => mock.stop());

  const bodies = [];
  const recordingFetch = (url, init) => (bodies.push(JSON.parse(init.body)), fetch(url, init));
  const prompt = `{{rows}} ${fake.github}`;
  const project = makeProject({
    sql: `CREATE TABLE logs (line); INSERT INTO logs VALUES ('down:\n10.1.2.3 "kim@example.com" password=${fake.password}')`,
    config: {
      models: { default: { provider, model, api_key: 'for-the-mock', base_url: mock.url + path } },
    },
    skills: {
      job: {
        steps: [
          { id: 'read', action: 'database_query', query: 'SELECT * FROM logs', outputs: ['rows'] },
          { id: 'ask', action: 'ai_analyze', prompt, max_tokens: 100, outputs: ['said'] },
        ],
      },
    },
  });
  const run = await (await project.open({ fetch: recordingFetch })).run('job');

  const content = String.raw`[{"line":"down:\n<IP_1> \"<EMAIL_1>\" password=[secret]"}] <SECRET_1>`;
  expect(bodies.map(({ messages }) => messages)).toEqual([[{ role: 'user', content }]]);
  expect(run.outputs.said).toBe('Restart 10.1.2.3, tell kim@example.com, rotate [secret].');
});
