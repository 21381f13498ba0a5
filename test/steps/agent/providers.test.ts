import { LLMock } from '@copilotkit/aimock';
import { defaultLimits } from '../../../src/core/limits.js';
import { createModels } from '../../../src/models/index.js';
import { skillrail } from '../../support/cli.js';
import { withAgent } from './support.js';

const mock = new LLMock({ host: '127.0.0.1', port: 0 });
beforeAll(() => mock.start());
afterAll(() => mock.stop());
beforeEach(() => mock.reset());

const CACHED = { cache_control: { type: 'ephemeral' } };

describe.each([
  {
    provider: 'anthropic',
    model: 'claude-sonnet-5-5',
    path: '',
    usage: { input_tokens: 100, cache_read_input_tokens: 900, output_tokens: 10 },
    opening: {
      system: [{ text: expect.stringContaining('Read the logs.'), ...CACHED }],
      tools: [{ name: 'logs', input_schema: { type: 'object' } }],
      messages: [{ role: 'user', content: [{ text: 'Why is checkout slow?', ...CACHED }] }],
    },
    closing: {
      tool_choice: { type: 'none' },
      messages: [
        { role: 'user' },
        { role: 'assistant', content: [{ type: 'tool_use', id: 'c1', input: { value: '매출' } }] },
        {
          role: 'user',
          content: [
            { type: 'tool_result', tool_use_id: 'c1', content: '{"value":"매출"}' },
            { text: expect.stringContaining('Conclude now') },
          ],
        },
      ],
    },
  },
  {
    provider: 'openai',
    model: 'gpt-5.4-mini',
    path: '/v1',
    usage: {
      prompt_tokens: 1000,
      prompt_tokens_details: { cached_tokens: 900 },
      completion_tokens: 10,
    },
    opening: {
      prompt_cache_key: expect.any(String),
      tools: [{ type: 'function', function: { name: 'logs', parameters: { type: 'object' } } }],
      messages: [
        { role: 'system', content: expect.stringContaining('Read the logs.') },
        { role: 'user', content: 'Why is checkout slow?' },
      ],
    },
    closing: {
      tool_choice: 'none',
      messages: [
        { role: 'system' },
        { role: 'user' },
        { tool_calls: [{ id: 'c1', function: { name: 'logs', arguments: '{"value":"매출"}' } }] },
        { role: 'tool', tool_call_id: 'c1', content: '{"value":"매출"}' },
        { role: 'user', content: expect.stringContaining('Conclude now') },
      ],
    },
  },
])('$provider', ({ provider, model, path, usage, opening, closing }) => {
  /** The real SDK against the mock, which cannot report cached tokens itself. */
  async function investigate(args = '{"value":"매출"}') {
    mock.addFixtures([
      {
        match: { predicate: ({ messages }) => messages.some(({ role }) => role === 'tool') },
        response: { content: 'The pool.' },
      },
      { match: {}, response: { toolCalls: [{ id: 'c1', name: 'logs', arguments: args }] } },
    ]);
    const sent = [];
    const send = async (url, init) => {
      sent.push(JSON.parse(init.body));
      return Response.json({ ...(await (await fetch(url, init)).json()), usage });
    };
    const price = { input: 2, output: 10, cache_read: 0.2, cache_write: 2.5 };
    const settings = { provider, model, base_url: mock.url + path, api_key: 'test-key', price };
    const agent = await withAgent({
      step: { max_turns: 2 },
      config: { models: { default: settings } },
      ports: { models: undefined, fetch: send },
    });
    return { ...agent, sent, run: await agent.app.run('dig') };
  }

  test('calls tools natively, with the stable text first', async () => {
    const { run, sent, logs } = await investigate();
    expect(logs.calls).toEqual(['매출']);
    expect(run.outputs.summary).toMatch(/^The pool\./);
    expect(sent).toMatchObject([opening, closing]);
  });

  test('shows cached tokens and their price', async () => {
    const { run, audit, project } = await investigate();
    expect(run.steps[0].fact).toContain('2,020 tokens (1,800 cached for $0.0004)');
    expect((await audit(run))[0]).toMatchObject({
      cost_usd: 0.00048,
      usage: { input_tokens: 1000, cache_read_tokens: 900, cache_cost_usd: 0.00018 },
    });
    const { stdout } = await skillrail(project, `audit show ${run.id}`);
    expect(stdout).toContain('Cache: 900 tokens read, 0 tokens written, $0.0002');
  });

  if (provider === 'openai')
    test('tells the model of arguments that are not JSON', async () => {
      const { sent, logs } = await investigate('{"value":');
      expect(logs.calls).toEqual([]);
      expect(sent[1].messages[3].content).toContain('not_json');
    });
});

test('a reservation covers writing all of the input to the cache', async () => {
  const config = {
    provider: 'anthropic',
    model: 'claude-sonnet-5-5',
    baseUrl: mock.url,
    missing: [],
  };
  const published = createModels({ default: config }, fetch, defaultLimits).get('default');
  const price = (usage) => published.price(usage);
  // With no usage reported, the reservation is what stays spent.
  const complete = async () => ({ text: 'Done.', ending: 'finished' });
  const { app } = await withAgent({
    step: { prompt: 'x'.repeat(50_000) },
    ports: { models: new Map([['default', { id: config.model, price, complete }]]) },
  });
  const worst = await price({ inputTokens: 50_000, cacheWriteTokens: 50_000, outputTokens: 100 });
  expect(worst).toBeGreaterThan(1.2 * (await price({ inputTokens: 50_000, outputTokens: 100 })));
  expect((await app.run('dig')).spent.cost).toBeGreaterThanOrEqual(worst);
});
