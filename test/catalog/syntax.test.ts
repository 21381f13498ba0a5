import { relative } from 'node:path';
import { dump } from 'js-yaml';
import { createApp } from '../../src/app/app.js';
import { skillrail } from '../support/cli.js';
import { makeProject, onCleanup } from '../support/project.js';
import { expectMarked } from './project.js';
import { validSql } from './sql-samples.js';

// Nothing listens at these addresses, and nothing needs to.
const databases = {
  sqlite: { url: 'sqlite:./none.db', default: true },
  postgres: { url: 'postgres://u:p@127.0.0.1:1/x', writable: true },
  mysql: { url: 'mariadb://u:p@127.0.0.1:1/x' },
};
const HEAD = `name: demo
description: Demo
permissions: [member]
inputs: [{ name: a }, { name: b }, { name: ids, type: list }]
steps:
`;

async function errorsIn(steps, files = {}, config = { databases }) {
  const project = makeProject({ config, skills: { demo: HEAD + steps }, files });
  const app = await createApp(project.loadConfig());
  onCleanup(() => app.close());
  const errors = app.catalog.diagnostics.filter(({ severity }) => severity === 'error');
  expect(app.catalog.withheld).toEqual(errors.length > 0 ? ['demo'] : []);
  expect(JSON.stringify(app.catalog.diagnostics)).not.toContain('could not be checked');
  return errors.map((error) => ({ ...error, file: relative(project.folder, error.file) }));
}

/** The ▸ stands where the one error must point, with each kind of line end. */
async function expectSlip(marked, message) {
  for (const end of ['\n', '\r\n', '\r']) {
    const found = await errorsIn(marked.replace('▸', '').replaceAll('\n', end));
    expectMarked(() => found, HEAD + marked, [message]);
  }
}

const block = (text) => `|\n${text.replace(/^/gm, '      ')}\n`;
const code = (language, value) =>
  `  - id: s\n    action: execute_code\n    language: ${language}\n    code: ${value}`;
const query = (database, value) =>
  `  - id: s\n    action: database_query\n    database: ${database}\n    query: ${value}`;
const stepsOf = (list) => dump(list.map((step, at) => ({ id: `s${at}`, ...step })));

test.each([
  ['python', block('total = 0\nfor n in {{inputs.ids}}▸\n    total += n'), 'Expected `:`'],
  [
    'python',
    block('if True:\n    x = ["한😀", {{ inputs.a }}, {{inputs.b}} + ▸]'),
    'Expected an expression',
  ],
  ['python', block('x = inputs.a\nreturn inputs.a.b + (1 ▸2)'), 'Python has a syntax error'],
  ['python', block('x = {{ inputs.a\n  | default(1) }}\ny = ▸= 2'), 'Python has a syntax error'],
  ['python', block('x = 1\nreturn (x, ▸2'), 'unexpected EOF'],
  ['python', block('x = 1\n▸class A: pass'), 'Use dicts and functions'],
  ['python', block('x = a▸{{inputs.a}}'), 'joined to a name'],
  ['python', '"x = \\"\\u00e9\\"\\ny = ▸)"', 'Python has a syntax error'],
  ['python', "'x = ''a'' + ▸)'", 'Python has a syntax error'],
  ['javascript', block('const a = "{{inputs.a}}😀" + ▸);'), "unexpected token in expression: ')'"],
  [
    'javascript',
    block('const a = 1;\nreturn [{{inputs.a}}, a ▸a];'),
    'JavaScript has a syntax error',
  ],
  ['javascript', block('if (true) {\n  return 1▸;'), 'ends too soon'],
  ['javascript', '>\n      const a = 1;\n      return a +▸;\n', 'JavaScript has a syntax error'],
])('a slip in %s is an error at its place: %s', (language, value, message) =>
  expectSlip(code(language, value), message),
);

describe.each(['sqlite', 'postgres', 'mysql'])('on %s', (database) => {
  const product = { sqlite: 'SQLite', postgres: 'PostgreSQL', mysql: 'MySQL' }[database];
  // SQLite names the token that it did not expect, and the others the comma before it.
  const comma = (after) => (database === 'sqlite' ? `,${after}▸` : `▸,${after}`);

  test.each([
    block(`SELECT a,\n  b${comma('\n')}FROM t`),
    block("SELECT a FROM t\nWHERE b LIKE '%{{inputs.a}}%' AND c = {{inputs.b}} ▸d = 1"),
    block(
      'SELECT a FROM t WHERE 1 = 1\n{{#if inputs.a}}\n  AND a = 1\n{{else}}\n  AND b = 1 ▸c\n{{/if}}',
    ),
    block(
      `SELECT a FROM t WHERE 1 = 1\n${'{{#if inputs.a}} AND a = 1{{/if}}\n'.repeat(12)}ORDER BY a DESC ▸b`,
    ),
    `"SELECT '한😀' AS a\\nFROM t WHERE (a = 1)▸)"`,
  ])('a slip in SQL is an error at its place: %s', (value) =>
    expectSlip(query(database, value), product),
  );

  test('what the database accepts loads', async () => {
    const steps = validSql[database].map((sql) => ({
      action: 'database_query',
      database,
      query: sql,
    }));
    expect(await errorsIn(stepsOf(steps))).toEqual([]);
  });

  test('every way of writing values and blocks loads', async () => {
    const steps = [
      "SELECT a FROM t WHERE a IN ({{inputs.ids}}) AND b NOT IN ('{{inputs.ids | join(\"','\")}}') LIMIT {{inputs.a}}",
      "SELECT a FROM t WHERE a LIKE'%{{inputs.a}}%'ORDER BY {{#if inputs.a}} a {{else if inputs.b}} b {{else}} c DESC {{/if}}",
      'SELECT a FROM t WHERE {{#each inputs.ids}}a = {{this}}{{#unless @last}} OR {{/unless}}{{/each}}',
      'SELECT a FROM t WHERE {{#if inputs.a}}({{/if}}a = 1{{#if inputs.a}} OR b = 2){{/if}}',
      'SELECT a FROM t {{#if inputs.a or inputs.b}}WHERE{{/if}} {{#if inputs.a}}a = 1{{/if}} {{#if inputs.a and inputs.b}}AND{{/if}} {{#if inputs.b}}b = 1{{/if}}',
      'SELECT a FROM orders_ {{~#if inputs.a}}new{{else}}old{{/if}} o {{! a note }}',
      '{{#if inputs.a}}SELECT 1{{else}}SELECT 2{{/if}}',
      `SELECT a FROM t WHERE ${'{{#if inputs.a}}({{/if}}'.repeat(8)}a = 1${'{{#if inputs.a}} OR b){{/if}}'.repeat(8)}`,
      ...({
        postgres: [
          "SELECT DATE '{{inputs.a}}' - INTERVAL '{{inputs.b}} days', {{inputs.a}}::int FROM t WHERE a = ANY({{inputs.ids}})",
        ],
        mysql: ["SELECT DATE '{{inputs.a}}' - INTERVAL {{inputs.b}} DAY"],
      }[database] ?? []),
    ].map((sql) => ({ action: 'database_query', database, query: sql }));
    expect(await errorsIn(stepsOf(steps))).toEqual([]);
  });
});

test.each([
  ['sqlite', 'SELECT now() - INTERVAL ▸7 DAY FROM t', 'If this is MySQL syntax'],
  ['sqlite', 'SELECT a FROM t WHERE a ▸ILIKE b', 'near "ILIKE b"'],
  ['sqlite', 'SELECT a FROM t WHERE a ▸=', 'ends too soon'],
  ['postgres', 'SELECT ▸`a` FROM t', 'A quote in the SQL is never closed'],
  ['postgres', 'SELECT a FROM t ▸JOIN u WHERE t.id = u.id', 'near "JOIN u'],
  ['postgres', 'WITH x ▸(SELECT 1) SELECT * FROM x', 'PostgreSQL'],
  ['postgres', 'SELECT ▸a\u00a0FROM t', 'U+00A0 is not a plain space'],
  ['mysql', '▸SELECT FROM t', 'MySQL'],
])('%s refuses %s', (database, sql, message) => expectSlip(query(database, block(sql)), message));

test("a write's condition is checked as one", async () => {
  const step = (where) =>
    `  - { id: s, action: database_delete, database: postgres, table: t, limit: 1, where: "${where}" }`;
  expect(await errorsIn(step('a = {{inputs.a}} -- a note'))).toEqual([]);
  await expectSlip(step('a = {{inputs.a}} ▸b = 2'), 'near "b = 2"');
});

test('SQL for a database that is not known yet must suit one of those that it may be', async () => {
  const step = (sql) => query("'{{inputs.a}}'", sql);
  expect(await errorsIn(step('SELECT a::int FROM t'))).toEqual([]);
  expect(await errorsIn(step('SELECT a FROM t WHERE WHERE'))).toHaveLength(1);
  const unset = { databases: { later: { url: '${NOT_SET}', default: true } } };
  expect(await errorsIn(query('later', 'SELECT a::int FROM t'), {}, unset)).toEqual([]);
  expect(await errorsIn(query('later', 'SELECT (a FROM t'), {}, unset)).toHaveLength(1);
});

test("an agent's SQL is checked in the agent's file", async () => {
  const agent = `---\nname: looker\ndescription: Looks\ntools:\n  - name: database_query\n    with: { query: SELECT * FORM t, database: sqlite }\n---\nLook.\n`;
  const step = '  - { id: s, action: run_agent, agent: looker, prompt: Look }';
  expect(await errorsIn(step, { 'skills/_agents/looker.md': agent })).toMatchObject([
    { file: 'skills/_agents/looker.md', line: 6, column: 29 },
  ]);
});

const script = (name) => `  - { id: s, action: run_script, script: ${name} }`;

test.each([
  ['a.py', 'import sys\nclass A:\n    x = ▸)\n'],
  ['a', '#!/usr/bin/env python3\nprint ▸"a"\n'],
  ['a.js', "const fs = require('fs');\nconst a = ▸;\n"],
  ['a.js', "import fs from 'node:fs';\nconst a = ▸;\n"],
  ['a.cjs', "▸import fs from 'node:fs';\n"],
  ['a.mjs', '#!/usr/bin/env node\nawait 1;\nlet a = ▸);\n'],
])('a slip in the script %s is an error in that file: %s', async (name, marked) => {
  const path = `skills/demo/${name}`;
  const found = await errorsIn(script(name), { [path]: marked.replace('▸', '') });
  expectMarked(() => found, marked, ['has a syntax error']);
  expect(found[0].file).toBe(path);
});

test.each([
  ['a.py', 'class A:\n    def f(self):\n        yield f"{1000:,}"\nmatch 1:\n    case _: del A\n'],
  ['a.py', '#!/usr/bin/python2\nprint "a"\n'],
  ['a.js', "import fs from 'node:fs';\nawait 1;\n"],
  ['a.js', "#!/usr/bin/env node\nif (!require('fs')) return;\n"],
  ['a.js', '#!/usr/bin/env deno\nlet a: number;\n'],
  ['a.sh', 'echo {{ (\n'],
])('the script %s loads: %s', async (name, text) => {
  expect(await errorsIn(script(name), { [`skills/demo/${name}`]: text })).toEqual([]);
});

test('code is parsed and never run', async () => {
  const steps = [
    {
      action: 'execute_code',
      code: 'while True:\n  x = f"{ {{inputs.a}} } {{inputs.b}}" + undefined\nreturn {"a": {"b": inputs.a}}',
    },
    {
      action: 'execute_code',
      language: 'javascript',
      code: 'for (;;) x = { "{{inputs.a}}": `${/}/} {{inputs.b}}` }; // {{inputs.a}}',
    },
  ];
  expect(await errorsIn(stepsOf(steps))).toEqual([]);
});

test('validate, test and run each refuse a slip, and say where it is', async () => {
  const project = makeProject({
    skills: { demo: HEAD + code('python', block('return (1 +')) },
    files: {
      'skills/demo/tests.yaml': { tests: [{ name: 'runs', expect: { status: 'completed' } }] },
    },
  });
  for (const command of ['validate', 'test', 'run demo --as UMEMBER']) {
    const { code: exit, stdout, stderr } = await skillrail(project, command);
    expect(exit).not.toBe(0);
    expect(stdout + stderr).toMatch(/skill\.yaml:10\b.*The Python has a syntax error/);
  }
});

test('a reload keeps the last good version in place of one with a slip', async () => {
  const returning = (value) => ({
    steps: [{ id: 's', action: 'execute_code', code: `return ${value}`, outputs: ['n'] }],
  });
  const project = makeProject({ skills: { demo: returning('1') } });
  const { app, run } = await project.open();
  project.writeSkill('demo', returning('(2'));
  await app.reload({ config: app.config, env: {} });
  expect((await run('demo')).outputs.n).toBe(1);
  expect(app.catalog.diagnostics).toMatchObject([
    { message: expect.stringContaining('syntax error') },
  ]);
});

test('a run that was pinned with a slip in a step that it skips still finishes', async () => {
  const steps = [
    { id: 'ask', action: 'render', template: 'Go', approval: { approver_role: 'admin' } },
    { id: 'never', action: 'execute_code', if: 'false', code: 'return (' },
  ];
  const project = makeProject({ skills: { demo: { steps } } });
  const before = await project.open({ checkSyntax: async () => undefined });
  const waiting = await before.run('demo');
  await before.close();

  const app = await createApp(project.loadConfig());
  onCleanup(() => app.close());
  await app.runs.decide(
    waiting.requests[0].id,
    { id: 'UADMIN1', via: 'cli' },
    { choice: 'approve' },
  );
  await app.worker.settle(waiting.id);
  expect((await app.runs.view(waiting.id)).status).toBe('completed');
});
