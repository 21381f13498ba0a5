import { existsSync, readFileSync } from 'node:fs';
import { makeProject } from '../support/project.js';
import { failuresOf, member, says, testSkill } from './support.js';

const post = { id: 'post', action: 'slack_send_message', channel: '#news', text: 'Hi' };
const ask = { id: 'ask', action: 'ai_generate', prompt: 'Hi', max_tokens: 100, outputs: ['text'] };
const script = { id: 'grant', action: 'run_script', script: 'go.sh', outputs: ['grant_id'] };
const files = { 'skills/go.sh': 'exit 1' };

test('each kind of expectation fails when it is wrong, and shows the difference', async () => {
  const text = { id: 'text', action: 'render', template: 'a\nb\nc', outputs: ['text'] };
  const cases = [
    { calls: [{ tool: 'slack_send_message', arguments: { text: 'Hi' } }], private: false },
    { status: 'failed' },
    { error: 'broke' },
    { calls: [] },
    { calls: [{ arguments: { channel: '#other' } }] },
    { outputs: { text: 'a\nB\nc' } },
    { reply: { text: { $contains: ['a', 'z'], $lacks: 'c' } } },
    { private: true, cost_usd: 1 },
  ].map((expected) => ({ answers: { post: {} }, expect: expected }));
  expect(await testSkill({ steps: [post, text] }, cases)).toEqual([
    '',
    'status\n- "failed"\n+ "completed"',
    'error\n- {"$contains":"broke"}\n+ null',
    says('calls: expected 0 items, got 1\n+ {"step":"post"'),
    'calls[0].arguments.channel\n- "#other"\n+ "#news"',
    'outputs.text\n  a\n- B\n+ b',
    'reply.text\n- text that contains "z"\n- text that lacks "c"\n+ a\n+ b\n+ c',
    'private\n- true\n+ false\ncost_usd\n- 1\n+ 0',
  ]);
});

test.each([
  { ...post, on_error: 'continue' },
  { ...ask, fallback: 'Plain text' },
])('a call with no answer fails the case, whatever $id would make of it', async (step) => {
  const cases = ['completed', 'failed', 'denied'].map((status) => ({ expect: { status } }));
  expect(await testSkill({ steps: [step] }, cases)).toEqual(
    cases.map(() => says(`The step "${step.id}" called ${step.action}, and "answers" has nothing`)),
  );
});

test('loops and retries take answers in order, with no delay, and none may be left', async () => {
  const step = { ...post, for_each: [1, 2], retry: { attempts: 2, delay: '2m' }, outputs: ['ids'] };
  const down = { error: 'unavailable' };
  expect(
    await testSkill({ steps: [step] }, [
      {
        answers: { post: [{ result: 'a' }, down, { result: 'b' }] },
        expect: { outputs: { ids: ['a', 'b'] }, calls: ['post', 'post', 'post'] },
      },
      { answers: { post: [down, down] }, expect: { status: 'failed', error: 'cannot be reached' } },
      { answers: { post: {} } },
      { answers: { post: { times: 3 } } },
      { answers: { post: [down, down] } },
    ]),
  ).toEqual([
    '',
    '',
    says('has nothing for call 2'),
    'The step "post" has 3 answers, and made 2 calls.',
    says('+ "failed"\nerror\n- null\n+ "Item 1 (1): The service cannot be reached. 0 of 2 done.'),
  ]);
});

test("a model's usage is priced, and its answer held to the schema", async () => {
  const output_schema = { type: 'object', properties: { n: { type: 'integer' } } };
  const models = { default: { provider: 'openai', model: 'm', price: { input: 2, output: 10 } } };
  const usage = { input_tokens: 1000, output_tokens: 50 };
  const cases = [
    {
      answers: { ask: { result: { n: 1 }, usage } },
      expect: { cost_usd: 0.0025, outputs: { n: 1 } },
    },
    { answers: { ask: { result: { n: 'one' } } } },
    { no_model: true },
  ];
  const skill = { steps: [{ ...ask, output_schema, outputs: ['n'] }] };
  expect(await testSkill(skill, cases, { config: { models } })).toEqual([
    '',
    says('does not fit'),
    says('No model is configured'),
  ]);
});

test('approvals go through the real checks, and none may be left or lacking', async () => {
  const skill = { steps: [{ ...post, approval: { approver_role: 'manager', quorum: 2 } }] };
  const yes = { by: 'manager', decision: 'approve' };
  const answers = { post: {} };
  expect(
    await testSkill(skill, [
      { answers, approvals: [{ ...yes, step: 'post', policy: 'step:post' }, yes] },
      { approvals: [yes, { decision: 'expire' }], expect: { status: 'expired' } },
      { approvals: [yes] },
      { answers, approvals: [yes, yes, yes] },
      { answers, approvals: [yes, { ...yes, by: 'admin' }] },
      { answers, approvals: [yes, { ...yes, by: 'requester' }] },
      { answers, approvals: [yes, { ...yes, policy: 'other' }] },
      { answers, approvals: [yes, { ...yes, step: 'other' }] },
    ]),
  ).toEqual([
    '',
    '',
    says('waits for approval (step:post), and "approvals" has no answer left'),
    'approvals[2] was not used: nobody was asked.',
    says('needs the role manager'),
    says('is your own'),
    says('approvals[1].policy\n- "other"'),
    says('approvals[1].step\n- "other"'),
  ]);
});

test('a wait passes at once, and a write that times out goes to a person', async () => {
  const skill = {
    steps: [script, { id: 'pause', action: 'wait', for: '30d' }],
    finally: [{ id: 'revoke', action: 'run_script', script: 'go.sh', args: ['{{ grant_id }}'] }],
  };
  const confirm = { by: 'requester', decision: 'approve' };
  const cases = [
    {
      approvals: [confirm],
      answers: { grant: { result: { grant_id: 'g7' } }, revoke: {} },
      expect: { calls: ['grant', { step: 'revoke', arguments: { args: ['g7'] } }] },
    },
    {
      approvals: [confirm, { by: 'admin', decision: 'retry' }],
      answers: { grant: [{ error: 'timeout' }, { result: 'g8' }], revoke: {} },
    },
  ];
  const policies = [{ name: 'scripts', applies_to: 'run_script', requires_role: 'member' }];
  expect(await testSkill(skill, cases, { files, policies })).toEqual(['', '']);
});

test("the project's policies apply, and a schema resolves stars for them", async () => {
  const rules = [{ condition: '"pay" in sql.columns', action: 'DENY' }];
  const options = { policies: [{ name: 'pay', applies_to: 'database_query', rules }] };
  const query = 'SELECT * FROM staff';
  const outputs = ['row_count', 'columns'];
  const skill = { steps: [{ id: 'read', action: 'database_query', query, outputs }] };
  const one = {
    answers: { read: { result: [{ id: 1 }, { id: 2 }] } },
    expect: { outputs: { row_count: 2, columns: ['id'] } },
  };
  expect(await testSkill(skill, [one], options)).toEqual(['']);
  expect(
    await testSkill(skill, [one], { ...options, schema: ['CREATE TABLE staff (id, pay)'] }),
  ).toEqual([says('Denied by the policy')]);
});

test('"now" is read in the time zone of the config', async () => {
  const step = { id: 'now', action: 'render', template: '{{ context.now }}', outputs: ['now'] };
  const cases = [
    ['2026-03-29', '2026-03-29T00:00:00+01:00'],
    ['2026-03-29T01:30', '2026-03-29T01:30:00+01:00'],
    ['2026-03-29T01:30:00Z', '2026-03-29T03:30:00+02:00'],
  ].map(([now, shown]) => ({ now, expect: { outputs: { now: shown } } }));
  const config = { timezone: 'Europe/Berlin' };
  expect(await testSkill({ steps: [step] }, cases, { config })).toEqual(['', '', '']);
});

test('nothing that the config names is read or written', async () => {
  const steps = [
    { id: 'read', action: 'database_query', query: 'SELECT * FROM t' },
    { id: 'wipe', action: 'database_delete', database: 'production', table: 't', where: '1 = 1' },
    { id: 'save', action: 'file_write', path: 'a.txt', content: 'same' },
  ];
  steps[1].limit = 5;
  const project = makeProject({
    config: { files: './files' },
    sql: 'CREATE TABLE t (secret); INSERT INTO t VALUES (1)',
    files: { 'files/a.txt': 'same' },
    skills: { demo: { steps } },
    policies: [
      {
        name: 'all',
        applies_to: ['database_query', 'database_delete', 'file_write'],
        rules: [
          { condition: '"secret" in sql.columns', action: 'DENY' },
          { condition: 'true', action: 'ALLOW' },
        ],
      },
    ],
  });
  // Had it seen the real file, the write in doubt would count as done, and not be sent again.
  const answers = { read: { result: [] }, wipe: {}, save: [{ error: 'timeout' }, {}] };
  const approvals = [{ by: 'requester', decision: 'retry' }];
  project.write('skills/demo/tests.yaml', {
    tests: [{ name: 'a', user: member, answers, approvals, expect: { status: 'completed' } }],
  });
  const before = readFileSync(project.path('shop.db'));
  expect(await failuresOf(project)).toEqual(['']);
  expect(readFileSync(project.path('shop.db'))).toEqual(before);
  expect(existsSync(project.path('data'))).toBe(false);
});

test.each([
  ['javascript', 'globalThis.seen = (globalThis.seen ?? 0) + 1; return globalThis.seen;'],
  ['python', 'global seen\ntry:\n    seen += 1\nexcept NameError:\n    seen = 1\nreturn seen'],
])('a case sees nothing that the %s of an earlier case left', async (language, code) => {
  const count = { id: 'count', action: 'execute_code', language, code, outputs: ['seen'] };
  const first = { expect: { outputs: { seen: 1 } } };
  expect(await testSkill({ steps: [count] }, [first, first])).toEqual(['', '']);
});
