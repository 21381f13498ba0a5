import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { root, skillrail } from '../support/cli.js';
import { makeProject } from '../support/project.js';

const IMPORT = "import { defineTool, SkillrailError, Type } from 'skillrail';\n";
const tool = (fields) =>
  `export default defineTool({ name: 'mine', description: 'Mine.', ${fields} });`;

/** The module imports a second copy of the package, as under a global install. */
function setUp(source, entry = './tool.mjs') {
  const project = makeProject({
    config: { tool_modules: [entry] },
    skills: { demo: { steps: [{ id: 'call', action: 'mine', outputs: ['answer'] }] } },
    policies: [
      {
        name: 'p',
        applies_to: ['mine'],
        rules: [{ condition: 'true', action: 'ALLOW', reason: 'Ok.' }],
      },
    ],
    files: { 'tool.mjs': IMPORT + source },
  });
  const copy = project.path('node_modules/skillrail');
  mkdirSync(copy, { recursive: true });
  for (const part of [
    'package.json',
    'dist/index.js',
    'dist/index.d.ts',
    'dist/chunks',
    'dist/core',
  ]) {
    cpSync(`${root}${part}`, `${copy}/${part}`, { recursive: true });
  }
  symlinkSync(`${root}node_modules`, `${copy}/node_modules`);
  return project;
}

const run = async (project, env) =>
  (await skillrail(project, 'run demo --as UMEMBER --json', env)).json;

test.each([
  ['run: () => [new Date(0)]', { outputs: { answer: ['1970-01-01T00:00:00.000Z'] } }],
  [
    "run() { throw new SkillrailError('not_found', 'No such order.', { fix: 'Check it.' }) }",
    { status: 'failed', error_code: 'not_found', error: expect.stringContaining('Check it.') },
  ],
  ["run() { throw new Error('Oops') }", { status: 'needs_attention' }],
  ["run() { throw new Error('Oops') }, recover: async () => 7", { outputs: { answer: 7 } }],
  ["run() { throw new Error('Oops') }, recover: async () => {}", { status: 'needs_attention' }],
  [
    "effect: 'read', output: Type.Object({ n: Type.Number() }), run: () => ({})",
    { status: 'failed', error: expect.stringContaining('"n" is required') },
  ],
])('%s', async (fields, expected) => {
  expect(await run(setUp(tool(fields)))).toMatchObject(expected);
});

test('settings reach the tool, stay secret, and are needed', async () => {
  const entry = { path: './tool.mjs', settings: { token: '${CRM_TOKEN}' } };
  const project = setUp(tool('run: (_, { settings: { token } }) => [token.length, token]'), entry);
  const { answer } = (await run(project, { CRM_TOKEN: 'hunter2-hunter2' })).outputs;
  expect(answer).toEqual([15, expect.not.stringContaining('hunter2')]);
  expect((await run(project)).error).toContain('the tool module tool.mjs (CRM_TOKEN)');
});

test('skill tests know the tool, and never run it', async () => {
  const project = setUp(tool("run() { throw new Error('It ran.') }"));
  project.write('skills/demo/tests.yaml', {
    tests: [
      {
        name: 'answered',
        user: { roles: ['member'] },
        answers: { call: { result: 7 } },
        expect: { status: 'completed', outputs: { answer: 7 } },
      },
    ],
  });
  expect((await skillrail(project, 'test --json')).json).toMatchObject({ passed: 1, failed: 0 });
});

test.each([
  ['export default { name: "mine", run() {} };', 'exports no tool'],
  ['throw new Error("Oops");', 'cannot be imported: Oops'],
  [tool("efect: 'read'"), 'Did you mean "effect"? It needs "run".'],
  [tool('run() {}, input: Type.String()'), '"input" must be a Type.Object'],
  [tool("run() {}, main: 'rows'"), '"main" must be a field of "output": result.'],
  [tool("run() {}, name: 'csv_export'"), 'already names a built-in tool'],
  [
    `${tool('run() {}')} export const twins = [defineTool({ name: 'mine', description: 'Twin.', run() {} })];`,
    'already names the tool from line',
  ],
])('validate reports %s', async (source, message) => {
  expect((await skillrail(setUp(source), 'validate --json')).json.diagnostics).toMatchObject([
    { file: 'skillrail.yml', severity: 'error', message: expect.stringContaining(message) },
  ]);
});

test("the package's types follow the schemas", () => {
  const project = setUp('');
  const schemas =
    'input: Type.Object({ id: Type.String() }), output: Type.Object({ n: Type.Number() })';
  project.write('good.mts', IMPORT + tool(`${schemas}, run: async ({ id }) => ({ n: id.length })`));
  project.write('plain.mts', IMPORT + tool('run: (_, { runId }) => [runId]'));
  project.write('bad.mts', IMPORT + tool(`${schemas}, run: ({ id }) => ({ n: id })`));
  const options = '--noEmit --strict --skipLibCheck --module nodenext good.mts plain.mts bad.mts';
  const { stdout } = spawnSync(`${root}node_modules/.bin/tsc`, options.split(' '), {
    cwd: project.folder,
    encoding: 'utf8',
  });
  expect(stdout.match(/^\S+?(?=\()/gm)).toEqual(['bad.mts']);
});
