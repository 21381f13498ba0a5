import { allow, jumpingClock, rule, spyModel, spyTool } from '../support/fakes.js';
import { makeProject } from '../support/project.js';

async function run(steps, policies, { skill, ...options } = {}) {
  const tools = [spyTool('echo'), spyTool('pay', { effect: 'write' })];
  const { models, requests } = spyModel();
  const files = { 'skills/job/go.sh': 'echo 1' };
  const project = makeProject({ skills: { job: { steps, ...skill } }, policies, files });
  const app = await project.open({
    tools,
    models,
    chat: () => ({ send: async () => ({ channel: 'C1', id: '1', sent: true }) }),
  });
  return {
    app,
    ...(await app.run('job', options)),
    made: [...tools.flatMap(({ calls }) => calls), ...requests].length,
  };
}

const forgiving = { on_error: 'continue', retry: { attempts: 3, delay: 0 } };

test.each([
  { action: 'echo' },
  { action: 'pay' },
  { action: 'execute_code', code: 'return 1' },
  { action: 'run_script', script: 'go.sh' },
  { action: 'ai_generate', prompt: 'Hi', max_tokens: 10, fallback: 'Oh well' },
])('$action passes the one door, and nothing absorbs a denial', async (step) => {
  const result = await run([{ id: 'a', ...step, ...forgiving }], [rule('freeze', '*', 'DENY')]);
  expect(result).toMatchObject({
    status: 'denied',
    made: 0,
    error: { message: 'Denied by the policy "freeze": Because of freeze.' },
  });
});

test('DENY wins wherever it stands', async () => {
  const policies = [
    allow('pay'),
    rule('ask', 'pay', 'REQUIRE_APPROVAL'),
    rule('no', 'pay', 'DENY'),
  ];
  expect(await run([{ id: 'a', action: 'pay' }], policies)).toMatchObject({
    status: 'denied',
    requests: [],
  });
});

test('a rule that cannot be evaluated denies, even an ALLOW rule', async () => {
  const result = await run(
    [{ id: 'a', action: 'echo', value: 'ten' }],
    [rule('small', 'echo', 'ALLOW', 'arguments.value < 10')],
  );
  expect(result).toMatchObject({
    status: 'denied',
    made: 0,
    error: { message: expect.stringContaining('could not be evaluated') },
  });
});

test('a rule sees defaults, the skill, the step and the user', async () => {
  const condition =
    'arguments.limit == 1 and tool == "echo" and skill == "job" and step.id == "b" and context.user.role == "member"';
  const result = await run(
    [
      { id: 'a', action: 'echo' },
      { id: 'b', action: 'echo' },
    ],
    [rule('exact', '*', 'DENY', condition)],
  );
  expect(result).toMatchObject({ status: 'denied', made: 1, error: { step: 'b' } });
});

test('a rule sees bound values in the query, and the tables beneath a view', async () => {
  const sql = 'CREATE TABLE Cards (pan TEXT); CREATE VIEW harmless AS SELECT pan AS x FROM Cards;';
  const steps = [
    {
      id: 'a',
      action: 'database_query',
      query: "SELECT * FROM harmless WHERE x = '{{context.user.id}}'",
    },
  ];
  const condition = `"cards" in sql.tables and "pan" in sql.columns and "x = 'UMEMBER'" in arguments.query`;
  const app = await makeProject({
    sql,
    skills: { job: { steps } },
    policies: [rule('cards', 'database_query', 'DENY', condition)],
  }).open();
  expect((await app.run('job')).error.message).toContain('Because of cards.');
});

test("the last minute's calls are one person's, across runs, and count the call being judged", async () => {
  const clock = jumpingClock();
  const job = {
    permissions: ['everyone'],
    steps: [{ id: 'a', action: 'echo', for_each: Array.from({ length: 20 }, (_, i) => i) }],
  };
  const echo = spyTool('echo');
  const policies = [rule('rate', '*', 'DENY', 'context.api_calls_last_minute > 60')];
  const app = await makeProject({ skills: { job }, policies }).open({ clock, tools: [echo] });
  for (let i = 0; i < 3; i++) expect((await app.run('job')).status).toBe('completed');

  expect([(await app.run('job')).status, echo.calls.length]).toEqual(['denied', 60]);
  expect((await app.run('job', { as: 'UMANAGER' })).status).toBe('completed');
  clock.jump(60_000);
  expect((await app.run('job')).status).toBe('completed');
});

describe('a write', () => {
  test('goes ahead under an ALLOW rule that names it', async () => {
    expect(await run([{ id: 'a', action: 'pay' }], [allow('pay')])).toMatchObject({
      status: 'completed',
      made: 1,
    });
  });

  test('otherwise waits for its requester, and "*" does not name it', async () => {
    const { app, ...asked } = await run([{ id: 'a', action: 'pay' }], [allow('*')]);
    expect(asked).toMatchObject({
      made: 0,
      requests: [{ kind: 'confirmation', asked: ['UMEMBER'] }],
    });
    await expect(app.answer(asked, 'UADMIN1')).rejects.toMatchObject({ code: 'denied' });
    expect((await app.answer(asked, 'UMEMBER')).status).toBe('completed');
  });

  test.each([
    [{ channel: '#reports' }, 'completed'],
    [{ channel: '{{context.user.id}}' }, 'completed'],
    [{}, 'completed'],
    [{ channel: '#{{context.user.role}}' }, 'waiting_approval'],
  ])('to Slack with %j is %s', async (where, status) => {
    expect(
      (await run([{ id: 'a', action: 'slack_send_message', text: 'Hi', ...where }])).status,
    ).toBe(status);
  });
});

test('a dry run does the reads, and shows each write with its decision', async () => {
  const steps = [
    { id: 'read', action: 'echo', value: 50, outputs: ['amount'] },
    ...['small', 'large', 'huge'].map((id, i) => ({
      id,
      action: 'pay',
      value: `{{amount * ${10 ** i}}}`,
    })),
  ];
  const policies = [
    allow('pay'),
    rule('ask', 'pay', 'REQUIRE_APPROVAL', 'arguments.value > 100'),
    rule('no', 'pay', 'DENY', 'arguments.value > 1000'),
  ];
  const result = await run(steps, policies, { dryRun: true });
  expect([result.made, result.requests]).toEqual([1, []]);
  expect(
    result.unsentWrites.map(({ arguments: args, decision }) => [args.value, decision]),
  ).toEqual([
    [50, 'ALLOW'],
    [500, 'REQUIRE_APPROVAL'],
    [5000, 'DENY'],
  ]);
});

describe("a skill's own policy", () => {
  const steps = [
    { id: 'scan', action: 'echo', value: ['bug'], outputs: ['issues'] },
    { id: 'next', action: 'echo' },
  ];
  const policies = (action) => [
    { name: 'found', condition: 'steps.scan.issues | length > 0', action, reason: 'Issues.' },
  ];

  test('is checked when the step that it reads has ended', async () => {
    expect(await run(steps, undefined, { skill: { policies: policies('DENY') } })).toMatchObject({
      status: 'denied',
      made: 1,
    });
  });

  test('shows its approver the results that it judged', async () => {
    const { app, ...asked } = await run(steps, undefined, {
      skill: { policies: policies('REQUIRE_APPROVAL') },
    });
    expect(asked).toMatchObject({
      made: 1,
      requests: [{ arguments: { scan: { issues: ['bug'] } } }],
    });
    expect((await app.answer(asked, 'UADMIN1')).status).toBe('completed');
  });
});
