import { Type } from 'typebox';
import { SkillrailError } from '../../../src/core/errors.js';
import { OPERATOR } from '../../../src/core/people.js';
import { purge, shop, slack, stillClock } from './shop.js';

const show = (app, run, actor = OPERATOR) => app.audit.show(run.id, actor);

const tool = (name, effect, run) => ({
  name,
  description: name,
  effect,
  input: Type.Object({ text: Type.Optional(Type.String()) }),
  output: Type.Object({ id: Type.String() }),
  main: 'id',
  examples: [{ input: {}, output: { id: 'example' } }],
  run,
});

test('a call is one entry, from its wait to its end, with who approved it and when', async () => {
  const clock = stillClock('2026-12-01T09:00:00Z');
  const app = await shop().open({ clock });
  const run = await app.run('cards');
  expect((await show(app, run)).steps).toMatchObject([
    {
      sql: { tables: ['cards'], columns: ['id', 'number'] },
      policy_checks: [{ policy: 'Sensitive', result: 'REQUIRE_APPROVAL', approved_by: null }],
      result: { status: 'waiting_approval' },
      attempts: 0,
    },
  ]);

  clock.set('2026-12-01T10:00:00Z');
  await app.settle(await app.runs.decide('1', slack('UADMIN1'), { choice: 'approve' }));
  const record = await show(app, run);
  expect(record).toMatchObject({
    audit_id: run.id,
    timestamp: '2026-12-01T09:00:00.000Z',
    user_id: 'UMEMBER',
    user_role: 'member',
    origin: 'cli',
    skill_name: 'cards',
    skill_hash: run.skill.hash,
    approved_by: ['UADMIN1'],
    total_api_calls: 1,
    status: 'completed',
    steps: [
      {
        step_id: 'numbers',
        tool: 'database_query',
        arguments: { query: 'select * from CARDS' },
        policy_checks: [
          {
            approved_by: 'UADMIN1',
            approved_at: '2026-12-01T10:00:00.000Z',
            decisions: [{ user_id: 'UADMIN1', decision: 'approve', origin: 'slack' }],
          },
        ],
        result: { status: 'done', summary: '1 row' },
        attempts: 1,
      },
    ],
  });
  expect(JSON.stringify(record)).not.toContain('4111-0000');
});

test('half a quorum approves nothing, and a rejection keeps its reason', async () => {
  const approval = { approver_role: 'admin', quorum: 2 };
  const app = await shop({ skills: { purge: { steps: [{ ...purge, approval }] } } }).open();
  const run = await app.answer(await app.run('purge'), 'UADMIN1');
  await app.answer(run, 'UADMIN2', 'reject', 'Not today');

  expect(await show(app, run)).toMatchObject({
    approved_by: [],
    steps: [
      {
        result: { status: 'rejected' },
        policy_checks: [
          {
            approved_by: null,
            decisions: [
              { user_id: 'UADMIN1', decision: 'approve' },
              { user_id: 'UADMIN2', decision: 'reject', reason: 'Not today' },
            ],
          },
        ],
      },
    ],
  });
});

test('a denied call and the write of a dry run are listed as not made', async () => {
  const app = await shop().open();
  expect((await show(app, await app.run('salaries'))).steps).toMatchObject([
    { policy_checks: [{ result: 'DENY', reason: 'Never.' }], result: { status: 'refused' } },
  ]);
  expect((await show(app, await app.run('purge', { dryRun: true }))).steps).toMatchObject([
    { result: { status: 'not_sent', summary: 'dry run' } },
  ]);
});

test("a skill's own policy, an approved step that calls nothing, and `finally` are all there", async () => {
  const skill = {
    steps: [
      {
        id: 'note',
        action: 'render',
        template: 'hi',
        outputs: ['note'],
        approval: { approver_role: 'manager' },
      },
      purge,
    ],
    finally: [{ ...purge, id: 'tidy', where: 'id = 2', approval: { approver_role: 'admin' } }],
    policies: [
      {
        name: 'polite',
        condition: "steps.note.note == 'hi'",
        action: 'REQUIRE_APPROVAL',
        reason: 'Hm.',
      },
    ],
  };
  const app = await shop({ skills: { purge: skill } }).open();
  let run = await app.run('purge');
  for (const approver of ['UMANAGER', 'UADMIN1', 'UADMIN2']) run = await app.answer(run, approver);

  const { steps } = await show(app, run);
  expect(
    steps.map(({ step_id, result, policy_checks }) => [
      step_id,
      result.status,
      ...policy_checks.map(({ policy, approved_by }) => `${policy} ${approved_by}`),
    ]),
  ).toEqual([
    ['note', 'passed', 'step:note UMANAGER'],
    ['note', 'passed', 'polite UADMIN1'],
    ['purge', 'done', 'confirmation UADMIN2', 'step:tidy UADMIN2'],
    ['tidy', 'done', 'step:tidy UADMIN2'],
  ]);
});

test('a write with no answer stays unknown, even when sending it again plainly fails', async () => {
  const failures = [new Error('hung up'), new SkillrailError('failed', 'Already paid.')];
  const tools = [tool('pay', 'write', () => Promise.reject(failures.shift()))];
  const app = await shop({ skills: { pay: { steps: [{ id: 'pay', action: 'pay' }] } } }).open({
    tools,
  });
  const run = await app.answer(await app.run('pay'), 'UMEMBER');
  expect((await show(app, run)).steps).toMatchObject([{ result: { status: 'unknown' } }]);

  await app.answer(run, 'UADMIN1', 'retry');
  expect((await show(app, run)).steps).toMatchObject([
    {
      attempts: 2,
      result: { status: 'unknown', decisions: [{ user_id: 'UADMIN1', decision: 'retry' }] },
    },
  ]);
});

test('a model call has its model, usage and cost', async () => {
  const usage = { inputTokens: 30, outputTokens: 12 };
  const model = {
    id: 'small-1',
    price: async ({ inputTokens, outputTokens }) => inputTokens + 10 * outputTokens,
    complete: async () => ({ text: 'Hello', ending: 'finished', usage }),
  };
  const greet = { steps: [{ id: 'greet', action: 'ai_generate', prompt: 'Greet.' }] };
  const app = await shop({ skills: { greet } }).open({ models: new Map([['default', model]]) });
  expect(await show(app, await app.run('greet'))).toMatchObject({
    total_cost_usd: 0.00015,
    steps: [
      { model: 'small-1', cost_usd: 0.00015, usage: { input_tokens: 30, output_tokens: 12 } },
    ],
  });
});

test('an admin in Slack gets no confidential data from later arguments or errors', async () => {
  const tools = [
    tool('look_up', 'read', ({ text }) =>
      Promise.reject(new SkillrailError('failed', `No ${text}.`)),
    ),
  ];
  const steps = [
    { id: 'read', action: 'database_query', query: 'select number from cards', outputs: ['rows'] },
    { id: 'use', action: 'look_up', text: 'card {{ rows[0].number }}' },
  ];
  const app = await shop({ skills: { cards: { permissions: ['admin'], steps } } }).open({ tools });
  const run = await app.answer(await app.run('cards', { as: 'UADMIN1' }), 'UADMIN2');

  const other = await show(app, run, slack('UADMIN2'));
  expect(other.steps).toMatchObject([
    { arguments: { query: 'select number from cards' } },
    { arguments: null, arguments_omitted: 'confidential', result: { status: 'failed' } },
  ]);
  expect(JSON.stringify([other, await app.audit.search({}, slack('UADMIN2'))])).not.toContain(
    '4111-',
  );
  for (const reader of [slack('UADMIN1'), OPERATOR])
    expect((await show(app, run, reader)).steps[1].arguments).toEqual({ text: 'card 4111-0000' });
});
