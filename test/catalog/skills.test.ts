import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { compilePinned, loadCatalog } from '../../src/app/catalog.js';
import { DiagnosticsError } from '../../src/catalog/index.js';
import { sha256 } from '../../src/core/hash.js';
import { evaluate, renderText, renderTree } from '../../src/language/index.js';
import { expectSkillFaults, loadProject, skillFrom, tools } from './project.js';

const minimal = (name) => `name: ${name}\nsteps: [{ id: a, action: stop }]`;
const rendering = (template) =>
  `name: demo\nsteps: [{ id: a, action: render, template: "${template}" }]`;

test('fills in what a skill leaves out', () => {
  const skill = skillFrom(minimal('demo'));
  expect(skill).toMatchObject({
    roles: ['admin'],
    replyTo: 'channel',
    userInvocable: true,
    constraints: { timeMs: 300_000, cost: 1_000_000, calls: 100, allowedTools: undefined },
    hash: sha256(JSON.stringify(skill.source)),
  });
});

test('compiles every kind of step', () => {
  const skill = skillFrom(
    `name: demo
steps:
  - id: fetch
    action: database_query
    query: SELECT {{ context.now }}
    inputs: { database: sales }
    timeout: 90s
    retry: { attempts: 3, delay: 2 }
    on_error: continue
    outputs: [rows]
  - parallel:
      - { id: sum, action: execute_code, language: javascript, code: "return {{ rows }}" }
      - { id: ask, action: ai_analyze, prompt: Why?, fallback: No idea., max_tokens: 50 }
  - { id: pause, action: wait, for: 2h }
  - id: deploy
    action: run_script
    script: go.sh
    args: [1.10]
    env: [HOME]
    exit_codes: { 3: locked }
    approval: { approver_role: sales, quorum: 2, expires_in: 1h }
finally:
  - { id: bye, action: post, channel: 007, text: bye }
constraints: { max_cost_usd: 0.25, forbidden_actions: [database_write] }`,
    { 'skills/demo/go.sh': 'echo hi\r\n' },
  );
  expect(skill.steps).toMatchObject([
    {
      kind: 'tool',
      timeoutMs: 90_000,
      retry: { attempts: 3, delayMs: 2000 },
      continueOnError: true,
    },
    { kind: 'parallel', steps: [{ language: 'javascript' }, { model: 'default', maxTokens: 50 }] },
    { kind: 'wait' },
    {
      kind: 'script',
      effect: 'write',
      inheritEnv: ['HOME'],
      exitCodes: { 3: 'locked' },
      approval: { role: 'sales', quorum: 2, expiresInMs: 3_600_000 },
    },
  ]);
  expect(Object.keys(skill.steps[0].sql)).toEqual(['query']);
  expect(Object.keys(skill.steps[0].arguments)).toEqual(['database']);
  expect(renderTree(skill.steps[3].args[0], {})).toBe('1.10');
  expect(renderTree(skill.finally[0].arguments.channel, {})).toBe('007');
  expect(skill.source.files).toEqual({ 'go.sh': 'echo hi\n' });
  expect(skill.shortNames).toEqual({ rows: 'fetch' });
  expect(skill.constraints).toMatchObject({
    cost: 250_000,
    forbidden: ['database_insert', 'database_update', 'database_delete'],
  });
});

test('a BOM and CRLF change nothing, and a version keeps its spelling', () => {
  const yaml = `name: demo\nversion: 1.10\ndescription: 주간 매출\nuser-invocable: no\nsteps:\n  - id: 요약\n    action: render\n    template: |\n      가\n      나\n`;
  const skill = skillFrom(yaml);
  expect(skill).toMatchObject({ version: '1.10', description: '주간 매출', userInvocable: false });
  expect(skillFrom(`\uFEFF${yaml.replaceAll('\n', '\r\n')}`)).toEqual(skill);
});

test('merges keys, and reports a shared fault once where it is written', () => {
  const yaml = (term) => `name: demo
steps:
  - &first { id: a, action: search, term: "${term}" }
  - { <<: *first, id: b }`;
  expect(skillFrom(yaml('x')).steps).toMatchObject([{ id: 'a' }, { id: 'b', tool: 'search' }]);
  expectSkillFaults(yaml('{{ ▸nope }}'), ['"nope"']);
});

test.each(['[{ role: sales }]', '[sales]', 'sales'])('reads permissions: %s', (permissions) => {
  expect(skillFrom(`${minimal('demo')}\npermissions: ${permissions}`).roles).toEqual(['sales']);
});

test.each([
  ['"{{ 2 > 1 }}"', true],
  ['1 > 2', false],
  ['True', true],
  ['false', false],
])('reads the condition %s', (condition, expected) => {
  const skill = skillFrom(`name: demo\nsteps:\n  - id: a\n    action: stop\n    if: ${condition}`);
  expect(evaluate(skill.steps[0].if, {})).toBe(expected);
});

test("a skill's policy is placed after the last step that it reads", () => {
  const { policies } = skillFrom(`name: demo
steps:
  - { id: a, action: search, term: x, outputs: [total] }
  - { id: both, parallel: [{ id: b, action: search, term: x, outputs: [hits] }] }
  - { id: c, action: stop }
policies:
  - { name: late, condition: total > (steps.hits | length), action: DENY }
  - { name: early, condition: context.user.role == "sales", action: REQUIRE_APPROVAL }`);
  expect(policies).toMatchObject([
    { judges: ['a', 'b'], after: 'both' },
    { judges: [], after: undefined, approverRole: 'admin', quorum: 1 },
  ]);
});

describe("a model's context", () => {
  const yaml = (context) => `name: demo
steps:
  - { id: a, action: search, term: x, outputs: [hits, total] }
  - { id: b, action: database_query, query: SELECT 1, outputs: [rows, row_count] }
  - id: c
    action: ai_generate
    prompt: "{{ hits }} {{ rows | length }}"
    context: ${context}`;

  test('holds each thing once, less what is excluded or already in the prompt', () => {
    const skill = skillFrom(
      yaml('{ include: [steps.a.*, steps.b, total, docs/style.md], exclude: [row_count] }'),
      { 'skills/docs/style.md': 'Be brief.' },
    );
    const { context } = skill.steps[2];
    expect(context.map(({ label }) => label)).toEqual([
      'steps.a.total',
      'steps.b.rows',
      'docs/style.md',
    ]);
    expect(evaluate(context[0].value, { steps: { a: { total: 4 } } })).toBe(4);
    expect(skill.source.files[context[2].file]).toBe('Be brief.');
  });

  test('refuses an exclusion that it could not honour', () => {
    expectSkillFaults(yaml('{ include: [rows, ▸steps.z.*, ▸no.md], exclude: [▸rows.email] }'), [
      '"steps.z"',
      'no file',
      'left out whole',
    ]);
  });
});

describe('files', () => {
  test("come from the skill's folder first, then from the skills folder", () => {
    const textOf = (files) => renderText(skillFrom(rendering('t.md'), files).steps[0].template, {});
    expect(textOf({ 'skills/t.md': 'shared', 'skills/demo/t.md': 'own' })).toBe('own');
    expect(textOf({ 'skills/t.md': 'shared' })).toBe('shared');
  });

  test("a template's faults are reported in the template", () => {
    const { diagnostics, folder } = loadProject({
      'skills/demo/skill.yaml': rendering('t.md'),
      'skills/demo/t.md': 'Hello\n{{ nope }}',
    });
    expect(diagnostics).toMatchObject([
      { file: join(folder, 'skills/demo/t.md'), line: 2, column: 4 },
    ]);
  });

  test.each(['../../private.md', 'link.md'])('%s may not lead outside', (name) => {
    const { folder, config } = loadProject({
      'skills/demo/skill.yaml': rendering(name),
      'private.md': 'private',
    });
    symlinkSync(join(folder, 'private.md'), join(folder, 'skills/demo/link.md'));
    expect(loadCatalog(config, tools)).toMatchObject({
      skills: [],
      diagnostics: [{ message: expect.stringContaining('outside the skills folder') }],
    });
  });

  test('a pinned skill compiles the same once its files are gone', () => {
    const { folder, config, skills } = loadProject({
      'skills/demo/skill.yaml': rendering('t.md'),
      'skills/demo/t.md': 'At {{ context.now }}',
    });
    rmSync(join(folder, 'skills'), { recursive: true });
    const source = JSON.parse(JSON.stringify(skills[0].source));
    expect(compilePinned(source, config, tools)).toEqual(skills[0]);
    expect(() => compilePinned({ ...source, files: {} }, config, tools)).toThrow(DiagnosticsError);
  });
});

test('withholds broken and duplicate skills, loads the rest, and skips what is no skill', () => {
  const { skills, withheld } = loadProject({
    'skills/one/skill.yml': minimal('one'),
    'skills/one/tests.yaml': 'cases: []',
    'skills/two.yaml': minimal('two'),
    'skills/two.tests.yaml': 'cases: []',
    'skills/_agents/skill.yaml': minimal('hidden'),
    'skills/broken/skill.yaml': 'name: [',
    'skills/twin-a.yaml': minimal('twin'),
    'skills/twin-b.yaml': minimal('twin'),
  });
  expect(skills.map(({ name }) => name)).toEqual(['one', 'two']);
  expect(withheld).toEqual(['broken', 'twin']);
});
