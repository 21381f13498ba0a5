import { existsSync, readFileSync, renameSync } from 'node:fs';
import { load } from 'js-yaml';
import { loadToolSpecs } from '../../src/app/tools.js';
import { addCaseFromRun } from '../../src/authoring/from-run/index.js';
import { SkillrailError } from '../../src/core/errors.js';
import { asks, probe, scout } from '../steps/agent/support.js';
import { skillrail } from '../support/cli.js';
import { rule, spyModel } from '../support/fakes.js';
import { makeProject } from '../support/project.js';
import { shippedProject } from '../support/shipped.js';
import { fakeService } from '../tools/http/fake-service.js';
import { failuresOf, says } from './support.js';

const TESTS = 'skills/job/tests.yaml';
const sql = `CREATE TABLE orders (email, amount); CREATE TABLE totals (total);
  INSERT INTO orders VALUES ('kim@acme.io', 10), ('lee@acme.io', NULL)`;
const ask = {
  id: 'ask',
  action: 'database_query',
  query: 'SELECT email, amount FROM orders',
  outputs: ['rows'],
};
const add = (amount) => ({
  id: 'add',
  action: 'execute_code',
  code: `return sum(${amount} for row in {{ rows }})`,
  outputs: ['total'],
});
const [buggy, fixed] = [add('row["amount"]'), add('row["amount"] or 0')];
const tell = { id: 'tell', action: 'slack_send_message', channel: '#sales', text: '{{ total }}' };
const say = (template) => ({ id: 'say', action: 'render', template, outputs: ['text'] });

const read = {
  id: 'read',
  action: 'run_script',
  script: 'rows.sh',
  effect: 'read',
  env: ['ROWS'],
  outputs: ['rows'],
};
const orders = [
  { email: 'kim@acme.io', amount: 10 },
  { email: 'lee@acme.io', amount: null },
];
const printing = (rows) => ({
  'skills/job/rows.sh': '#!/bin/sh\ncat "$ROWS"\n',
  'rows.json': JSON.stringify({ rows, row_count: rows.length }),
});

async function setUp(skill, { ports, rows = orders, files, ...options }: any = {}) {
  const project = makeProject({
    sql,
    files: { ...printing(rows), ...files },
    ...options,
    skills: { job: Array.isArray(skill) ? { steps: skill } : skill },
  });
  const app = await project.open({
    env: { PATH: process.env.PATH, ROWS: project.path('rows.json') },
    ...ports,
  });
  const text = () => readFileSync(project.path(TESTS), 'utf8');
  const addCase = (run, as?) => addCaseFromRun(project.loadConfig(), run.id, as);
  const newest = () => load(text())['tests'].at(-1);
  return { app, project, text, addCase, newest };
}

describe('a run that failed becomes a failing test in one command, and passes after the fix', () => {
  const check = { id: 'check', action: 'run_script', script: 'check.sh', effect: 'read' };
  const keep = {
    id: 'keep',
    action: 'database_insert',
    database: 'production',
    table: 'totals',
    rows: [{ total: '{{ total }}' }],
  };
  const explain = { id: 'explain', action: 'ai_generate', prompt: 'Explain.', fallback: 'Up.' };

  test.each([
    [
      'code that real data breaks',
      [ask, buggy, explain, keep, tell],
      [ask, fixed, explain, keep, tell],
      'NoneType',
    ],
    [
      'a tool error that should be handled',
      [check, ask],
      [{ ...check, on_error: 'continue' }, ask],
      'No route to host1.corp.lan',
    ],
  ])('%s', async (_, steps, mended, cause) => {
    const { app, project, text } = await setUp(steps, {
      config: { masking: { internal_domains: ['corp.lan'] } },
      files: {
        'skills/job/check.sh': '#!/bin/sh\necho "No route to db$((3+4)).corp.lan" >&2; exit 1\n',
      },
    });
    const run = await app.run('job');
    expect(run.status).toBe('failed');

    const first = await skillrail(project, `test --from-run ${run.id}`);
    expect(first).toMatchObject({
      code: 1,
      stdout: says(`FAIL  job: completes where run ${run.id}`),
    });
    expect(first.stdout).toContain(cause);
    expect(text()).not.toMatch(/acme|db7/);

    project.writeSkill('job', { steps: mended });
    expect(await skillrail(project, 'test --json')).toMatchObject({ code: 0, json: { passed: 1 } });
  });

  test.each([
    [
      'an expression',
      [read, say('{{ rows[1].amount > 5 }}')],
      [read, say('{{ (rows[1].amount | default(0)) > 5 }}')],
    ],
    ['a wrong column', [{ ...ask, query: 'SELECT amont FROM orders' }], [ask]],
    [
      'a limit',
      { steps: [read, { ...read, id: 'again' }], constraints: { max_api_calls: 1 } },
      [read, { ...read, id: 'again' }],
    ],
  ])('%s', async (_, skill, steps) => {
    const { app, project, addCase } = await setUp(skill);
    await addCase(await app.run('job'));
    expect(await failuresOf(project)).toEqual([says('- "completed"')]);
    project.writeSkill('job', { steps });
    expect(await failuresOf(project)).toEqual(['']);
  });

  test('a large result is cut down around the row that broke it', async () => {
    const many = Array.from({ length: 4000 }, (_, n) => ({
      name: `Customer ${n}`,
      amount: n === 3210 ? 'n/a' : n,
    }));
    const steps = [read, say('{{ rows | map("amount") | sum }}')];
    const { app, project, addCase, newest, text } = await setUp(steps, { rows: many });
    await addCase(await app.run('job'));
    const { rows, row_count } = newest().answers.read.result;
    expect(rows).toContainEqual(many[3210]);
    expect([rows.length, row_count]).toEqual([1000, 1000]);
    expect(text()).toContain('# Large results are cut');
    expect(await failuresOf(project)).toEqual([says('sum')]);
  });

  test('a failure that masking takes away is not written as a test that cannot fail', async () => {
    const { app, project, addCase } = await setUp([
      read,
      say('{{ 1 / ((rows[0].email | length) - 11) }}'),
    ]);
    await expect(addCase(await app.run('job'))).rejects.toThrow('so none was written');
    expect(existsSync(project.path(TESTS))).toBe(false);
  });
});

describe('a run that went as it should becomes a passing case', () => {
  test('that notices a change in the reply or in a write', async () => {
    const keep = {
      ...read,
      id: 'keep',
      effect: 'write',
      args: ['{{ total }}'],
      outputs: [],
      approval: { quorum: 2 },
    };
    const total = (value) => ({ ...say(value), id: 'total', outputs: ['total'] });
    const steps = [
      read,
      total('{{ rows[0].amount }}'),
      keep,
      say('{{ total }} on {{ context.now }} in {{ context.run.id }}'),
    ];
    const { app, project, addCase, newest } = await setUp(steps);
    await addCase(await app.answer(await app.answer(await app.run('job'), 'UADMIN1'), 'UADMIN2'));
    expect(newest().improvise).toBeUndefined();
    expect(await failuresOf(project)).toEqual(['']);
    project.writeSkill('job', { steps: steps.with(1, total('2')) });
    const [failure] = await failuresOf(project);
    expect(failure).toMatch(/calls\[1\].arguments.args\[0\]\n- "10"\n\+ "2"\nreply.text/);
  });

  test('from an alert, with an agent, a retry and a revised draft', async () => {
    const turns = [
      asks(['loki_query', { query: '{user="<EMAIL_1>"}' }]),
      { text: '<EMAIL_1> spent 10.' },
      undefined,
      { text: 'Long.' },
      { text: 'Short.' },
    ];
    const { models } = spyModel(
      (_, n) => turns[n - 1] ?? Promise.reject(new SkillrailError('unavailable', 'Down.')),
    );
    const draft = {
      id: 'draft',
      action: 'ai_generate',
      prompt: '{{ summary }}',
      max_tokens: 100,
      retry: { attempts: 2, delay: 0 },
      review: true,
      outputs: ['words'],
    };
    const tools = [{ name: 'loki_query', model_writes: ['query'] }];
    const lines = (await loadToolSpecs(makeProject().loadConfig())).find(
      ({ name }) => name === 'loki_query',
    ).examples[0].output;
    const intercept = async ({ kind }) =>
      kind === 'tool' ? { answer: lines, origin: 'live' } : undefined;
    const { app, project, addCase, newest, text } = await setUp(
      {
        trigger: { type: 'webhook' },
        steps: [{ ...probe, prompt: '{{ context.trigger.message }}' }, draft],
        outputs: ['summary', 'words'],
      },
      { ports: { models, intercept }, files: { 'skills/_agents/scout.yaml': { ...scout, tools } } },
    );
    const alert = {
      state: 'firing',
      source: 'sentry',
      fingerprint: 'f',
      title: 'A',
      text: 'kim@acme.io',
      labels: {},
    };
    const shown = await app.settle({ id: await app.alerts.fire('job', alert) });
    await addCase(
      await app.answer(await app.answer(shown, 'UADMIN1', 'revise', 'Less'), 'UADMIN1', 'send'),
    );
    expect(newest().answers.probe[0].tools).toMatchObject([
      { arguments: { query: '{user="person1@domain1.example"}' }, result: lines },
    ]);
    expect(text()).not.toMatch(/acme|improvise/);
    expect(newest().expect.reply).toEqual({
      summary: 'person1@domain1.example spent 10.',
      words: 'Short.',
    });
    expect(await failuresOf(project)).toEqual(['']);
  });

  test('when a person said no', async () => {
    const { app, project, addCase, newest } = await setUp([{ ...read, approval: {} }]);
    await addCase(await app.answer(await app.run('job'), 'UADMIN1', 'reject', 'No'));
    expect(newest().expect).toMatchObject({ status: 'rejected', calls: [] });
    expect(await failuresOf(project)).toEqual(['']);
  });

  test("as the weekly report's does, once", async () => {
    const project = shippedProject({ roles: { admin: ['UADMIN1'], 'sales-member': ['UADMIN1'] } });
    const chat = () => ({ send: async () => ({ channel: 'C1', id: '1.2', sent: true }) });
    const run = await (await project.open({ chat })).run('weekly-sales-report', { as: 'UADMIN1' });
    const contents = () =>
      readFileSync(project.path('skills/weekly-sales-report/tests.yaml'), 'utf8');
    const before = contents();
    const result = await skillrail(project, `test --from-run ${run.id} --json`);
    expect(result).toMatchObject({
      code: 0,
      json: { passed: 1, failed: 0, from_run: { added: true } },
    });
    const after = contents();
    expect(after.startsWith(before)).toBe(true);
    expect(after.slice(before.length)).not.toContain('improvise');
    expect(await addCaseFromRun(project.loadConfig(), run.id)).toMatchObject({ added: false });
    expect(contents()).toBe(after);
  });
});

test('each hidden value has one stand-in of its shape, unless the skill names it', async () => {
  const code = `rows = {{ rows }}
return [row["ip"] for row in rows if row["email"].lower() == inputs["who"] and row["host"] != "bastion.corp.lan"]`;
  const { app, project, addCase, newest, text } = await setUp(
    {
      inputs: [{ name: 'who' }, { name: 'account', pattern: 'CUST-\\d{4}' }],
      steps: [read, { id: 'pick', action: 'execute_code', code, outputs: ['ips'] }],
    },
    {
      config: {
        masking: {
          internal_domains: ['corp.lan'],
          patterns: { ACCOUNT: 'CUST-\\d+' },
        },
      },
      rows: [
        {
          email: 'Kim@acme.io',
          ip: '10.4.5.6',
          host: 'db7.corp.lan',
          phone: '0212345678',
          card: 4111111111111111,
        },
        { email: 'kim@acme.io', ip: '10.4.5.7', host: 'bastion.corp.lan', phone: '010-9876-5432' },
        { email: 'CUST-9917', note: 'Rang 0212345678, and said password=hunter2hunter2' },
      ],
    },
  );
  await addCase(await app.run('job', { inputs: { who: 'kim@acme.io', account: 'CUST-9917' } }));
  expect(text()).not.toMatch(/kim|acme|10\.4\.5|db7|12345678|9876|4111|9917|hunter2/i);
  expect(newest()).toMatchObject({
    inputs: { account: 'CUST-0001' },
    expect: { reply: { ips: ['198.18.0.1'] } },
  });
  expect(await failuresOf(project)).toEqual(['']);
});

test('a confidential run is released only by its requester', async () => {
  const policies = [rule('personal', 'run_script', 'REQUIRE_APPROVAL')];
  const { app, project, addCase, newest } = await setUp([read], { policies });
  const run = await app.answer(await app.run('job'), 'UADMIN1');
  for (const as of [undefined, 'UADMIN1'])
    await expect(addCase(run, as)).rejects.toMatchObject({ code: 'denied' });
  expect(existsSync(project.path(TESTS))).toBe(false);
  await addCase(run, 'UMEMBER');
  expect(newest().expect.private).toBe(true);
});

describe('the file', () => {
  const mine = 'name: mine # Why\n  user: { roles: member }\n  expect: { status: completed }';
  const schema = '# Tables\nschema:\n  - CREATE TABLE t (a)\n';

  test('keeps all that it had, however it was saved', async () => {
    const { app, project, addCase, text } = await setUp([say('Hello')]);
    const run = await app.run('job');
    for (const [head, tail, cases] of [
      [`# Mine\ntests:\n- ${mine}\n`, `\n${schema}`, 2],
      [`\uFEFFtests: # All\r\n    - ${mine.replaceAll('\n', '\r\n    ')}`, '', 2],
      [`---\n${schema}tests:\n`, '', 1],
      ['# Nothing yet\n', '', 1],
    ] as const) {
      project.write(TESTS, head + tail);
      await addCase(run);
      expect([text().slice(0, head.length), text().endsWith(tail)]).toEqual([head, true]);
      expect(/(?<!\r)\n/.test(text())).toBe(!head.includes('\r'));
      expect(await failuresOf(project)).toEqual(Array(cases).fill(''));
    }
  });

  test('is left alone when it has errors, or is a list in brackets', async () => {
    const { app, project, addCase, text } = await setUp([say('Hello')]);
    const run = await app.run('job');
    for (const [written, words] of [
      ['tests:\n  - name: half\n', '"expect"'],
      ['tests: [{ name: a, expect: { status: denied } }]\n', 'a dash for each case'],
    ]) {
      project.write(TESTS, written);
      await expect(addCase(run)).rejects.toThrow(words);
      expect(text()).toBe(written);
    }
  });

  test("is made beside a skill that is one file, and never in a package's folder", async () => {
    const { app, project, addCase } = await setUp([say('Hello')]);
    const run = await app.run('job');
    renameSync(project.path('skills/job/skill.yaml'), project.path('skills/job.yaml'));
    expect((await addCase(run)).file).toBe(project.path('skills/job.tests.yaml'));

    project.write('node_modules/pack/package.json', '{ "name": "pack" }');
    renameSync(project.path('skills'), project.path('node_modules/pack/skills'));
    project.writeConfig({ skills: [{ pack: 'pack' }] });
    await expect(addCase(run)).rejects.toThrow('/job comes from the pack "pack"');
  });
});

test('a tool whose name begins as a model action does is kept as a tool', async () => {
  const input = { properties: { words: { type: 'string' } } };
  const search = { description: 'Finds.', effect: 'read', method: 'GET', path: '/', input };
  const { url } = await fakeService({ status: 404 });
  const { app, addCase, newest } = await setUp([{ id: 'find', action: 'ai_search', words: 'a' }], {
    config: { tools: { ai_search: { ...search, url } } },
  });
  await addCase(await app.run('job'));
  expect(newest().answers.find).toMatchObject({ error: 'not_found', only_for: { words: 'a' } });
});

describe('people do not get into the case', () => {
  const rows = [
    {
      name: 'Hana Moon',
      mobile: '5550142',
      home_address: '12 Alder Row, Leeds',
      birth_date: '1988-07-23',
      passport_no: 'M48213377',
      plan: 'gold',
      amount: 10,
    },
    { customerName: '김철수', note: '김철수님 called about Hana', plan: 'free', amount: null },
    { name: 'Oskar Brandt', plan: 'free', amount: 5 },
  ];
  const PEOPLE = /Hana|Moon|5550142|Alder|07-23|48213377|김철수|Oskar|Brandt|UMEMBER|Ines|Varga/;
  const directory = {
    find: async (id) => ({ id, name: 'Ines Varga', standing: 'member' }),
    groupMembers: async () => [],
  };

  test('of a run that completed, which passes with its reply', async () => {
    const greet = say('{{ inputs.note }} {{ rows[0].name }} pays {{ rows[0].amount }}');
    const skill = { inputs: [{ name: 'note' }], steps: [read, greet] };
    const { app, project, addCase, text, newest } = await setUp(skill, {
      rows,
      ports: { directory },
    });
    await addCase(await app.run('job', { inputs: { note: 'From Ines:' } }));
    expect(text()).not.toMatch(PEOPLE);
    expect(newest().expect.reply.text).toMatch(/^From Name\w+: Name\w+ Name\w+ pays 10$/);
    expect(newest().answers.read.result.rows[0]).toMatchObject({
      birth_date: '1988-01-01',
      plan: 'gold',
    });
    expect(await failuresOf(project)).toEqual(['']);
  });

  test('of a run that failed, which fails until the skill is mended', async () => {
    const { app, project, addCase, text } = await setUp([read, buggy], { rows });
    await addCase(await app.run('job'));
    expect(text()).not.toMatch(PEOPLE);
    expect(await failuresOf(project)).toEqual([says('NoneType')]);
    project.writeSkill('job', { steps: [read, fixed] });
    expect(await failuresOf(project)).toEqual(['']);
  });
});
