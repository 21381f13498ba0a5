import { once } from 'node:events';
import { createServer } from 'node:http';
import { runLog } from '../../src/app/telemetry/run-log.js';
import { root, skillrail } from '../support/cli.js';
import { jumpingClock, spyTool } from '../support/fakes.js';
import { makeProject, onCleanup } from '../support/project.js';

// The bodies are as each provider's API reference gives them.
const providers = {
  anthropic: {
    error: (type, message) => ({ type: 'error', error: { type, message } }),
    answer: (text) => ({
      content: [{ type: 'text', text }],
      stop_reason: 'end_turn',
      usage: { input_tokens: 10, output_tokens: 10 },
    }),
  },
  openai: {
    error: (code, message) => ({ error: { message, type: code, param: null, code } }),
    answer: (content) => ({
      choices: [{ message: { role: 'assistant', content }, finish_reason: 'stop' }],
      usage: { prompt_tokens: 10, completion_tokens: 10 },
    }),
  },
};
const ONE_ANSWER = 10_000;
const WORST_CASE = 100_000;
const ask = { id: 'ask', action: 'ai_generate', prompt: 'Hi', max_tokens: 100, outputs: ['text'] };

/** `trouble` gets the request's number and the time since the first, and gives its refusal, if any. */
async function setUp(provider, trouble, { step = {}, constraints = {}, text = 'Answer' } = {}) {
  const clock = jumpingClock();
  const requests = [];
  const respond = async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    requests.push({ at: clock.now(), body });
    const refusal = await trouble(requests.length, clock.now() - requests[0].at);
    if (refusal === 'drop') return request.socket.destroy();
    const { status = 200, type = 'api_error', message = 'Sorry', headers } = refusal || {};
    const { error, answer } = providers[provider];
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(JSON.stringify(refusal ? error(type, message) : answer(text)));
  };
  const server = createServer((...exchange) => void respond(...exchange)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onCleanup(() => server.close().closeAllConnections());

  const base_url = `http://127.0.0.1:${server.address().port}`;
  const model = { provider, model: 'ours', base_url, price: { input: 0, output: 1000 } };
  const project = makeProject({
    config: { models: { default: model } },
    skills: { job: { steps: [{ ...ask, ...step }], constraints } },
  });
  const logged = [];
  const keep = (fields) => logged.push(fields);
  const observe = runLog({ debug: keep, info: keep, warn: keep, error: keep });
  const app = await project.open({ clock, observe });
  const run = async () => app.waitOut(await app.start('job'));
  return { app, run, project, requests, logged };
}

describe.each(['anthropic', 'openai'])('%s', (provider) => {
  test.each([429, 500, 503, 529])(
    '30 seconds of %i are ridden out, and cost neither money nor calls',
    async (status) => {
      const constraints = { max_api_calls: 1, max_cost_usd: 0.1 };
      const { run } = await setUp(provider, (_, ms) => ms < 30_000 && { status }, { constraints });
      expect(await run()).toMatchObject({
        status: 'completed',
        outputs: { text: 'Answer' },
        spent: { calls: 1, cost: ONE_ANSWER },
      });
    },
  );

  test.each(['drop', { status: 504 }])(
    'a try that may have been served is paid for: %j',
    async (lost) => {
      const { run } = await setUp(provider, (n) => n === 1 && lost);
      expect(await run()).toMatchObject({
        status: 'completed',
        spent: { cost: WORST_CASE + ONE_ANSWER },
      });
    },
  );

  test('Retry-After is a wait that names its cause', async () => {
    const refusal = { status: 529, headers: { 'retry-after': '120' } };
    const { app, requests } = await setUp(provider, (n) => n === 1 && refusal);
    const waiting = await app.run('job');
    expect(waiting.delays).toMatchObject([{ reason: 'the model answered 529 (overloaded)' }]);
    expect((await app.waitOut(waiting)).status).toBe('completed');
    expect(requests[1].at - requests[0].at).toBeGreaterThanOrEqual(120_000);
  });
});

test('when the budget cannot cover another try, the cause is still the outage', async () => {
  const { run, requests } = await setUp('openai', () => 'drop', {
    constraints: { max_cost_usd: 0.25 },
  });
  expect(await run()).toMatchObject({
    status: 'failed',
    error: { message: expect.stringMatching(/no usable answer.*budget cannot cover another try/) },
    spent: { cost: 2 * WORST_CASE },
  });
  expect(requests).toHaveLength(2);
});

test.each([
  [
    'anthropic',
    400,
    'invalid_request_error',
    'Your credit balance is too low',
    'out of credit',
    'Add credit',
  ],
  ['anthropic', 402, 'billing_error', 'Payment failed', 'out of credit', 'Add credit'],
  [
    'openai',
    429,
    'insufficient_quota',
    'You exceeded your current quota',
    'out of credit',
    'Add credit',
  ],
  [
    'anthropic',
    401,
    'authentication_error',
    'invalid x-api-key',
    'key was not accepted',
    'models.default.api_key',
  ],
  ['openai', 404, 'model_not_found', 'It does not exist', 'no such model', 'models.default.model'],
  [
    'anthropic',
    400,
    'invalid_request_error',
    'prompt is too long: 3 > 2',
    'too long',
    'less to read',
  ],
  ['openai', 400, 'context_length_exceeded', 'Reduce the messages', 'too long', 'less to read'],
  ['anthropic', 529, 'overloaded_error', 'Overloaded', '529 (overloaded)', 'Try again later'],
  ['openai', 429, 'rate_limit_exceeded', 'Rate limit reached', '429 (rate limit)', 'rate limits'],
])(
  'a fallback and the log name the cause and fix of %s %i %s: %s',
  async (provider, status, type, message, cause, fix) => {
    const step = { fallback: 'Plain.' };
    const { run, requests, logged } = await setUp(provider, () => ({ status, type, message }), {
      step,
    });
    const { outputs, steps, spent } = await run();
    for (const shown of [outputs.text, steps[0].fact, JSON.stringify(logged)]) {
      expect(shown).toContain(cause);
      expect(shown).toContain(fix);
      expect(shown).not.toContain(message);
    }
    expect(spent.cost).toBe(0);
    // Only an overload or a rate limit passes.
    expect(requests.length > 1).toBe(cause.includes('('));
  },
);

test("an agent's turn is tried again, and its share is not used up by that", async () => {
  const { app, project } = await setUp('anthropic', (n) => n < 6 && { status: 529 });
  await app.close();
  const agent = {
    id: 'ask',
    action: 'run_agent',
    agent: 'scout',
    prompt: 'Look.',
    budget_share: 0.5,
    max_tokens: 100,
    outputs: ['text'],
  };
  project.write(
    'skills/_agents/scout.md',
    '---\nname: scout\ndescription: Looks\ntools: [look]\n---\nLook around.\n',
  );
  project.writeSkill('job', { steps: [agent], constraints: { max_api_calls: 4 } });
  const reopened = await project.open({ tools: [spyTool('look')] });
  expect(await reopened.run('job')).toMatchObject({
    outputs: { text: 'Answer' },
    spent: { calls: 1 },
  });
});

test('a review keeps Revise, and its round, through an outage of any length', async () => {
  let isDown = false;
  const step = { review: { rounds: 1 } };
  const { app, run } = await setUp('anthropic', () => isDown && { status: 529 }, { step });
  const revise = async (shown) =>
    app.waitOut(await app.answer(shown, 'UMEMBER', 'revise', 'Shorter'));
  const first = await run();
  isDown = true;
  const second = await revise(first);
  expect(second.requests.at(-1).review).toMatchObject({
    revisionsLeft: 1,
    setback: expect.stringContaining('529'),
  });
  isDown = false;
  const { review } = (await revise(second)).requests.at(-1);
  expect([review.revisionsLeft, review.setback]).toEqual([0, undefined]);
});

test('Anthropic is not made to answer an open object with an empty one', async () => {
  const counts = { type: 'object', additionalProperties: { type: 'integer' } };
  const step = { output_schema: { type: 'object', properties: { counts } }, outputs: ['counts'] };
  const { run, requests } = await setUp('anthropic', () => false, {
    step,
    text: '{"counts":{"a":1}}',
  });
  expect((await run()).outputs).toEqual({ counts: { a: 1 } });
  expect(requests[0].body.output_config).toBeUndefined();
  expect(requests[0].body.system[0].text).toContain(JSON.stringify(counts));
});

test("a slow answer is bounded by model_timeout, and not by Node's own limit", async () => {
  const slowly = () => new Promise((resolve) => setTimeout(resolve, 1500));
  const { project } = await setUp('openai', slowly, { step: { retry: { attempts: 1 } } });
  // Node's limit is five minutes, which this shortens.
  project.write(
    'impatient.mjs',
    `import { Agent, setGlobalDispatcher } from '${root}node_modules/undici/index.js';
    setGlobalDispatcher(new Agent({ headersTimeout: 1 }));`,
  );
  const env = { NODE_OPTIONS: `--import ${project.path('impatient.mjs')}` };
  const { json } = await skillrail(project, 'run job --as UMEMBER --json', env);
  expect([json.status, json.error]).toEqual(['completed', null]);
});
