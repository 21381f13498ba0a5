import { eventually } from '../support/cli.js';
import { spyTool } from '../support/fakes.js';
import { cli, makeProject } from '../support/project.js';

const numbers = Array.from({ length: 20_000 }, (_, n) => ({ n }));
const data = spyTool('data', { answer: () => ({ value: numbers }) });
const load = { id: 'load', action: 'data', outputs: ['rows'] };

/** Minutes of work, for one character at most. */
const ENDLESS = `{{#each rows | take(500)}}{{#each rows | take(900)}}{{#if rows | where('n', -1)}}x{{/if}}{{/each}}{{/each}}`;
/** Seconds of work or more, in one expression. */
const slow = (list, times = 60) =>
  `[${Array(times).fill(`(${list} | map('n') | join | split('') | unique | length)`).join(', ')}]`;
const SLOW = slow('(rows + rows + rows + rows)');

const run = async (skill, options = {}) => {
  const tools = [data, spyTool('echo')];
  const project = makeProject({ skills: { heavy: skill }, sql: 'CREATE TABLE t (n)', ...options });
  const app = await project.open({ tools });
  return app.run('heavy', options);
};

test.each([
  ['a render step', { action: 'render', template: ENDLESS }],
  ['a stop message', { action: 'stop', message: ENDLESS }],
  ['a prompt', { action: 'ai_generate', prompt: ENDLESS }],
  ['a fallback', { action: 'ai_generate', prompt: 'Hi', fallback: ENDLESS }],
  ['a tool argument', { action: 'echo', value: { deep: [ENDLESS] } }],
  ['SQL', { action: 'database_query', query: `SELECT 1 AS n${ENDLESS}` }],
  ['code', { action: 'execute_code', code: `return {{ ${SLOW} }}` }],
  ['a script argument', { action: 'run_script', script: 'a.sh', effect: 'read', args: [ENDLESS] }],
  [
    'a script variable',
    { action: 'run_script', script: 'a.sh', effect: 'read', env: { A: ENDLESS } },
  ],
  ['a condition', { action: 'echo', if: SLOW }],
  ['a list to loop over', { action: 'echo', for_each: SLOW }],
  ['an approval summary', { action: 'echo', approval: { summary: ENDLESS } }],
  ['a wait', { action: 'wait', for: `1${ENDLESS}` }],
])("the step's timeout stops %s", async (_, step) => {
  const steps = [load, { id: 'slow', timeout: '0.2s', ...step }];
  const { status, error } = await run({ steps }, { files: { 'skills/heavy/a.sh': 'echo 1' } });
  expect(status).toBe('failed');
  expect(error).toMatchObject({
    step: 'slow',
    message: expect.stringContaining('The template was stopped at its time limit'),
    fix: expect.stringContaining('"timeout"'),
  });
});

test.each([
  ['a template', { steps: [load, { id: 'say', action: 'render', template: ENDLESS }] }],
  [
    'the condition of a group',
    { steps: [load, { if: SLOW, parallel: [{ id: 'a', action: 'echo' }] }] },
  ],
  [
    "a skill's policy",
    { steps: [load], policies: [{ name: 'slow', condition: SLOW, action: 'DENY', reason: 'No' }] },
  ],
  [
    'a shared policy',
    { steps: [load, { id: 'a', action: 'echo', value: '{{rows + rows + rows + rows}}' }] },
    [
      {
        name: 'slow',
        applies_to: ['echo'],
        rules: [{ condition: slow('arguments.value'), action: 'DENY', reason: 'No' }],
      },
    ],
  ],
])("the run's time limit stops %s", async (_, skill, ...[policies]) => {
  const { status, error } = await run(
    { ...skill, constraints: { max_execution_time: 1 } },
    { policies },
  );
  expect(status).toBe('limit_exceeded');
  expect(error.fix).toContain('max_execution_time');
});

test('a follow-up that runs out of time is not offered, and the run completes', async () => {
  const follow_ups = [
    { skill: 'heavy', label: `Slow${ENDLESS}` },
    { skill: 'heavy', label: 'Quick' },
  ];
  const done = await run({ steps: [load], follow_ups, constraints: { max_execution_time: 2 } });
  expect(done.status).toBe('completed');
  expect(done.followUps.map(({ label }) => label)).toEqual(['Quick']);
});

test('a template in finally has a time limit, though the run has none left', async () => {
  const { error } = await run({
    steps: [load],
    finally: [{ id: 'say', action: 'render', template: ENDLESS }],
    constraints: { max_execution_time: 2 },
  });
  expect(error.message).toContain('The template was stopped at its time limit');
});

test('a concurrency key that takes too long refuses the start', async () => {
  const skill = {
    inputs: [{ name: 'rows', type: 'list' }],
    concurrency: { key: `{{#each inputs.rows}}{{#if inputs.rows | unique}}{{/if}}{{/each}}` },
    constraints: { max_execution_time: 1 },
    steps: [{ id: 'a', action: 'echo' }],
  };
  await expect(run(skill, { inputs: { rows: numbers.map(({ n }) => n) } })).rejects.toThrow(
    'stopped at its time limit',
  );
});

test("a trigger's input that grows past input_bytes ends its run with the reason", async () => {
  const grown = `{{context.trigger.title${" | replace('a', 'aaaaaaaaaaaaaaaa')".repeat(9)}}}`;
  const skill = {
    permissions: ['everyone'],
    inputs: [{ name: 'text' }],
    trigger: [{ type: 'webhook', inputs: { text: grown } }],
    steps: [{ id: 'a', action: 'render', template: 'Hello' }],
  };
  const { app, settle } = await makeProject({ skills: { heavy: skill } }).open();
  const alert = {
    source: 'webhook',
    state: 'firing',
    title: 'a',
    text: 'a',
    labels: {},
    fingerprint: 'a',
  };
  const { error } = await settle({ id: await app.alerts.fire('heavy', alert) });
  expect(error.fix).toContain('limits.input_bytes');
});

test('Cancel stops a template that is under way', async () => {
  const steps = [load, { id: 'say', action: 'render', template: ENDLESS }];
  const { app, start, settle } = await makeProject({ skills: { heavy: { steps } } }).open({
    tools: [data],
  });
  const started = await start('heavy');
  const settling = settle(started);
  await eventually(async () => (await app.runs.view(started.id)).steps[0].status === 'done');
  await app.runs.cancel(started.id, cli('UMEMBER'));
  expect((await settling).status).toBe('cancelled');
});

test('a heavy template reads the same scope as a light one, and fails with the same words', async () => {
  const body = `{{'2026-12-25T00:30:00Z' | date('%H')}} {{inputs.word}} {{steps.load.rows[-1].n}} {{steps['load'].status}}`;
  const weight = `{{#if ${slow('rows', 3)}}}{{/if}}`;
  const both = async (template) => {
    const steps = (text) => [
      load,
      { id: 'say', action: 'render', template: text, outputs: ['text'] },
    ];
    const options = { inputs: { word: '안녕' }, config: { timezone: 'Asia/Seoul' } };
    const inputs = [{ name: 'word' }];
    return [
      await run({ inputs, steps: steps(template) }, options),
      await run({ inputs, steps: steps(weight + template) }, options),
    ];
  };
  for (const { outputs } of await both(body)) expect(outputs.text).toBe('09 안녕 19999 done');
  for (const { error } of await both('{{rows[0].m}}'))
    expect(error).toMatchObject({
      message: 'There is no field `m` in `rows[0].m`.',
      fix: 'Did you mean "n"?',
    });
});

test("a heavy template lists each customer's orders, while other runs go on", async () => {
  const customers = 4000;
  const template = `{{#each rows | take(${customers}) as |c|}}{{c.n}}: {{orders | where('customer', c.n) | map('id') | join}}\n{{/each}}`;
  const orders = Array.from({ length: customers * 5 }, (_, id) => ({
    id,
    customer: id % customers,
  }));
  const steps = [
    load,
    { id: 'read', action: 'orders', outputs: ['orders'] },
    { id: 'list', action: 'render', template, outputs: ['text'] },
  ];
  const hello = { steps: [{ id: 'say', action: 'render', template: 'Hello' }] };
  const tools = [data, spyTool('orders', { answer: () => ({ value: orders }) })];
  const opened = await makeProject({ skills: { heavy: { steps }, hello } }).open({ tools });
  const started = await opened.start('heavy');
  const settling = opened.settle(started);
  const view = () => opened.app.runs.view(started.id);
  await eventually(async () => (await view()).steps[1].status === 'done');
  expect((await opened.run('hello')).status).toBe('completed');
  expect((await view()).status).toBe('running');

  const line = (id) => `${id}: ${[0, 1, 2, 3, 4].map((n) => id + n * customers).join(', ')}\n`;
  const { outputs } = await settling;
  expect(outputs.text).toBe(Array.from({ length: customers }, (_, id) => line(id)).join(''));
});
