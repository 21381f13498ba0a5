import { SkillrailError } from '../../src/core/errors.js';
import { hang, HOUR, jumpingClock, spyModel, spyTool } from '../support/fakes.js';
import { makeProject } from '../support/project.js';

// The spy model charges $0.001 an output token, and uses 100: this reserves $0.40 and costs $0.10.
const ask = (id, rest) => ({
  id,
  action: 'ai_generate',
  prompt: 'Hello',
  max_tokens: 400,
  ...rest,
});

async function setUp(steps, { constraints, config, answer, ...ports } = {}) {
  const { models, requests } = spyModel(answer);
  const app = await makeProject({
    config,
    skills: { job: { steps, ...(constraints && { constraints }) } },
  }).open({ models, ...ports });
  return { app, requests, run: () => app.run('job') };
}

test('the worst case is reserved before a call, and only the usage is kept', async () => {
  const { run, requests } = await setUp([ask('a'), ask('b'), ask('c')], {
    constraints: { max_cost_usd: 0.5 },
  });
  const { status, spent, error } = await run();
  expect([status, spent.cost, requests.length]).toEqual(['limit_exceeded', 200_000, 2]);
  expect(error.message).toBe('This call could cost $0.40, and the run has $0.30 left of $0.50.');
});

test('steps side by side cannot share the last of a budget', async () => {
  const parallel = ['a', 'b', 'c'].map((id) => ask(id, { timeout: 2, on_error: 'continue' }));
  const { run, requests } = await setUp([{ parallel }], { answer: hang });
  expect([(await run()).status, requests.length]).toEqual(['limit_exceeded', 2]);
});

test("runs at once cannot share the last of the day's budget, which is new at local midnight", async () => {
  const clock = jumpingClock(Date.parse('2026-03-01T14:00:00Z'));
  const config = { timezone: 'Asia/Seoul', limits: { daily_cost_usd: 1 } };
  const { run, requests } = await setUp([ask('a')], {
    config,
    clock,
    answer: () => ({ usage: undefined }),
  });
  const runs = await Promise.all(Array.from({ length: 6 }, run));
  expect(requests).toHaveLength(2);
  expect(runs.filter(({ error }) => error?.fix.includes('limits.daily_cost_usd'))).toHaveLength(4);
  clock.jump(HOUR);
  expect((await run()).status).toBe('completed');
});

test.each([
  ['no usage is reported', () => ({ usage: undefined }), 400_000],
  [
    'the connection drops',
    () => Promise.reject(new SkillrailError('unavailable', 'Reset.', { uncertain: true })),
    400_000,
  ],
  [
    'the provider refuses it',
    () => Promise.reject(new SkillrailError('unavailable', 'HTTP 429.')),
    0,
  ],
  ['the answer is cut off', () => ({ ending: 'cut_off' }), 100_000],
])('when %s, the cost is what may have been billed', async (_case, answer, cost) => {
  const { run } = await setUp([ask('a', { retry: { attempts: 1 } })], { answer });
  expect((await run()).spent.cost).toBe(cost);
});

test('a model with no known price is refused, fallback or not', async () => {
  const { model, models, requests } = spyModel();
  model.price = async () => undefined;
  const { run } = await setUp([ask('a', { fallback: 'Oh well' })], { models });
  const { status, error } = await run();
  expect([status, requests]).toEqual(['denied', []]);
  expect(error.fix).toContain('models.default.price');
});

test('the call past max_api_calls is never made, whatever on_error says', async () => {
  const echo = spyTool('echo');
  const steps = [{ id: 'a', action: 'echo', for_each: [1, 2, 3, 4], on_error: 'continue' }];
  const { run } = await setUp(steps, { tools: [echo], constraints: { max_api_calls: 3 } });
  expect([(await run()).status, echo.calls.length]).toEqual(['limit_exceeded', 3]);
});

test('max_execution_time stops a call in flight', async () => {
  const steps = [{ id: 'a', action: 'slow', on_error: 'continue' }];
  const { run } = await setUp(steps, {
    tools: [spyTool('slow', { answer: hang })],
    constraints: { max_execution_time: 0.3 },
  });
  expect(await run()).toMatchObject({
    status: 'limit_exceeded',
    error: { step: 'a', message: 'The run used up its 300ms.' },
  });
});

test('time worked before a wait still counts after it', async () => {
  const clock = jumpingClock();
  const slow = spyTool('slow', { answer: () => (clock.jump(200_000), { value: 1 }) });
  const steps = [
    { id: 'a', action: 'slow' },
    { id: 'b', action: 'wait', for: '1h' },
    { id: 'c', action: 'slow' },
    { id: 'd', action: 'slow' },
  ];
  const { app, run } = await setUp(steps, { clock, tools: [slow] });
  const waiting = await run();
  clock.jump(HOUR);
  expect([(await app.settle(waiting)).status, slow.calls.length]).toEqual(['limit_exceeded', 2]);
});

describe.each([
  ['no model is configured', { models: new Map() }, 'failed'],
  [
    'the model did not answer',
    { answer: () => Promise.reject(new SkillrailError('unavailable', 'HTTP 503.')) },
    'failed',
  ],
  [
    `the model's answer was cut off. Raise the step's "max_tokens"`,
    { answer: () => ({ ending: 'cut_off' }) },
    'failed',
  ],
  ['the budget could not cover the call', { constraints: { max_cost_usd: 0.1 } }, 'limit_exceeded'],
])('when %s', (excuse, options, status) => {
  test('a fallback answers, and says so', async () => {
    const { run } = await setUp(
      [ask('a', { fallback: 'Plain {{1 + 1}}', outputs: ['text'] })],
      options,
    );
    expect(await run()).toMatchObject({
      labels: ['fallback'],
      outputs: { text: `Plain 2\n\n_This was written without a model: ${excuse}._` },
    });
  });

  test(`a step with none is ${status}`, async () => {
    const { run } = await setUp([ask('a')], options);
    expect((await run()).status).toBe(status);
  });
});
