import { SkillrailError } from '../../src/core/errors.js';
import { hang, jumpingClock, spyTool, statuses } from '../support/fakes.js';
import { makeProject } from '../support/project.js';

async function run(skill, { tools = [spyTool('echo')], config, inputs, ...ports } = {}) {
  const app = await makeProject({ skills: { job: skill }, config }).open({ tools, ...ports });
  return app.run('job', { inputs });
}

const down = () => {
  throw new SkillrailError('unavailable', 'The service is down.', { fix: 'Try later.' });
};

test('outputs take a field or the main value, and can be read three ways', async () => {
  const tools = [spyTool('echo', { answer: ({ value }) => ({ value, extra: 'more' }) })];
  const { outputs, reply } = await run(
    {
      steps: [
        { id: 'a', action: 'echo', value: [1, 2], outputs: ['numbers'] },
        {
          id: 'b',
          action: 'call_tool',
          tool: 'echo',
          inputs: { value: '{{numbers}}' },
          outputs: ['value', 'extra'],
        },
        {
          id: 'c',
          action: 'render',
          template: '{{steps.a.numbers}} {{steps.extra}} {{value | sum}}',
        },
      ],
    },
    { tools },
  );
  expect(outputs).toEqual({ numbers: [1, 2], value: [1, 2], extra: 'more' });
  expect(reply).toEqual([{ name: 'c', value: '[1,2] more 3' }]);
});

test('a declared output that the code did not return fails its step', async () => {
  const { status, error } = await run({
    steps: [
      {
        id: 'a',
        action: 'execute_code',
        code: 'return {"total": 1, "cuont": 2}',
        outputs: ['total', 'count'],
      },
    ],
  });
  expect(status).toBe('failed');
  expect(error).toMatchObject({ step: 'a', fix: 'Did you mean "cuont"?' });
});

test('code gets values as data, and the time of the run in the configured zone', async () => {
  const { outputs } = await run(
    {
      inputs: [{ name: 'who' }],
      steps: [
        {
          id: 'py',
          action: 'execute_code',
          code: 'from datetime import datetime\nreturn "{{inputs.who}} " + datetime.now().strftime("%m-%d %H")',
          outputs: ['line'],
        },
        {
          id: 'js',
          action: 'execute_code',
          language: 'javascript',
          code: 'return [steps.py.line.length, context.user.role]',
          outputs: ['facts'],
        },
      ],
    },
    {
      inputs: { who: '"+1/0+"' },
      config: { timezone: 'Asia/Seoul' },
      clock: jumpingClock(Date.parse('2026-03-01T16:30:00Z')),
    },
  );
  expect(outputs).toEqual({ line: '"+1/0+" 03-02 01', facts: [16, 'member'] });
});

test('a skipped step and one that failed under on_error have null outputs and say which', async () => {
  const result = await run(
    {
      steps: [
        { id: 'a', action: 'echo', if: '1 > 2', outputs: ['x'] },
        { id: 'b', action: 'broken', on_error: 'continue', outputs: ['y'] },
        {
          id: 'c',
          action: 'render',
          template: '{{steps.a.status}} {{steps.b.status}}',
          outputs: ['z'],
        },
      ],
    },
    { tools: [spyTool('echo'), spyTool('broken', { answer: down })] },
  );
  expect(result).toMatchObject({
    status: 'completed',
    outputs: { x: null, y: null, z: 'skipped failed' },
  });
});

test('a failure ends the run, and names the step, the cause and the fix', async () => {
  const result = await run(
    {
      steps: [
        { id: 'a', action: 'echo' },
        { id: 'b', action: 'echo' },
      ],
    },
    { tools: [spyTool('echo', { answer: down })] },
  );
  expect(result.error).toEqual({
    code: 'unavailable',
    step: 'a',
    message: 'The service is down. It still failed after 1m of tries.',
    fix: 'Try later.',
  });
  expect([result.status, statuses(result)]).toEqual(['failed', { a: 'failed', b: 'not_reached' }]);
});

test('stop ends a run early, with its message as the reply', async () => {
  const result = await run({
    steps: [
      { id: 'not_yet', action: 'stop', if: 'false', message: 'No.' },
      { id: 'halt', action: 'stop', message: 'Nothing to do for {{context.user.id}}.' },
      { id: 'never', action: 'echo' },
    ],
  });
  expect(result).toMatchObject({
    status: 'completed',
    reply: [{ value: 'Nothing to do for UMEMBER.' }],
  });
  expect(statuses(result)).toEqual({ not_yet: 'skipped', halt: 'done', never: 'not_reached' });
});

test('for_each gives a list, and refuses too many items before the first call', async () => {
  const echo = spyTool('echo');
  const skill = (items) => ({
    steps: [
      { id: 'a', action: 'echo', for_each: items, value: '{{item * 2}}', outputs: ['doubled'] },
    ],
  });
  const options = { tools: [echo], config: { limits: { for_each_items: 3 } } };

  const refused = await run(skill([1, 2, 3, 4]), options);
  expect([refused.status, echo.calls]).toEqual(['limit_exceeded', []]);
  expect(refused.error.fix).toContain('limits.for_each_items');
  expect((await run(skill([1, 2, 3]), options)).outputs).toEqual({ doubled: [2, 4, 6] });
});

test('parallel steps are under way at the same time', async () => {
  let release;
  const bothStarted = new Promise((resolve) => (release = resolve));
  const meet = spyTool('meet', {
    async answer({ value }, _context, number) {
      if (number === 2) release();
      await bothStarted;
      return { value };
    },
  });
  const parallel = ['a', 'b'].map((id) => ({
    id,
    action: 'meet',
    value: id,
    outputs: [`from_${id}`],
  }));
  expect((await run({ steps: [{ parallel }] }, { tools: [meet] })).outputs).toEqual({
    from_a: 'a',
    from_b: 'b',
  });
});

test.each([
  [3, 'completed'],
  [2, 'failed'],
])(
  'retry with %i attempts, on a tool that works the third time, is %s, and each attempt counts',
  async (attempts, status) => {
    const flaky = spyTool('flaky', {
      answer: (_input, _context, number) => (number < 3 ? down() : { value: 1 }),
    });
    const result = await run(
      { steps: [{ id: 'a', action: 'flaky', retry: { attempts, delay: 0 } }] },
      { tools: [flaky] },
    );
    expect([result.status, result.spent.calls, flaky.calls.length]).toEqual([
      status,
      attempts,
      attempts,
    ]);
  },
);

test('a timeout stops even a tool that ignores it', async () => {
  const { status, error } = await run(
    { steps: [{ id: 'a', action: 'slow', timeout: 0.05 }] },
    { tools: [spyTool('slow', { answer: hang })] },
  );
  expect([status, error.message]).toEqual([
    'failed',
    'slow was stopped at its time limit of 50ms.',
  ]);
});

test('an oversized result fails, and is not cut', async () => {
  const { error } = await run(
    { steps: [{ id: 'a', action: 'echo', value: 'x'.repeat(200) }] },
    { config: { limits: { result_bytes: 100 } } },
  );
  expect(error.fix).toContain('limits.result_bytes');
});

test.each([
  [{ action: 'render', template: 'x'.repeat(200) }],
  [{ action: 'render', template: 'x'.repeat(60), for_each: [1, 2] }],
])('the same limit holds for what is rendered: %#', async (step) => {
  const { error } = await run(
    { steps: [{ id: 'a', ...step }] },
    { config: { limits: { result_bytes: 100 } } },
  );
  expect(error.fix).toContain('limits.result_bytes');
});

test('a result that cannot be handled fails its step, and is not fetched over and over', async () => {
  const deep = spyTool('deep', {
    answer: () => ({ value: JSON.parse(`${'['.repeat(5000)}${']'.repeat(5000)}`) }),
  });
  const { status } = await run({ steps: [{ id: 'a', action: 'deep' }] }, { tools: [deep] });
  expect([status, deep.calls.length]).toEqual(['failed', 1]);
});

test('a later step can read why one failed, and stop can fail the run', async () => {
  const steps = [
    { id: 'a', action: 'echo', on_error: 'continue', outputs: ['status'] },
    { id: 'b', action: 'stop', status: 'failed', message: '{{steps.a.status}}: {{steps.a.error}}' },
  ];
  const { status, error } = await run({ steps }, { tools: [spyTool('echo', { answer: down })] });
  expect([status, error.message]).toEqual([
    'failed',
    'failed: The service is down. It still failed after 1m of tries. Try later.',
  ]);
});

test('a wait of centuries is refused', async () => {
  const { status } = await run({ steps: [{ id: 'a', action: 'wait', for: '{{9999999999}}h' }] });
  expect(status).toBe('failed');
});

test('the approval of a wait shows its time, and is asked for once', async () => {
  const steps = [{ id: 'a', action: 'wait', for: '{{ inputs.time }}', approval: {} }];
  const project = makeProject({ skills: { job: { inputs: [{ name: 'time' }], steps } } });
  const app = await project.open();
  const asked = await app.run('job', { inputs: { time: '2h' } });
  expect(asked.requests).toMatchObject([{ tool: 'wait', arguments: { for: '2h' } }]);
  const waiting = await app.answer(asked, 'UADMIN1');
  expect(waiting.status).toBe('waiting');
  app.ports.clock.jump(2 * 3_600_000);
  expect(await app.settle(waiting)).toMatchObject({ status: 'completed', requests: [{}] });
});
