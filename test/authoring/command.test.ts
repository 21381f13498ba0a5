import { runTests } from '../../src/authoring/skill-tests/index.js';
import { skillrail } from '../support/cli.js';
import { makeProject } from '../support/project.js';
import { member, says } from './support.js';

const hello = { steps: [{ id: 'say', action: 'render', template: 'Hello', outputs: ['text'] }] };
const expecting = (text) => ({
  tests: [{ name: 'greets', user: member, expect: { status: 'completed', outputs: { text } } }],
});

test('finds tests beside both kinds of skill and a named policy file, and exits 1 on a failure', async () => {
  const project = makeProject({
    config: { policies: 'rules.yaml' },
    skills: { good: hello, bare: hello },
    files: {
      'skills/good/tests.yaml': expecting('Hello'),
      'skills/flat.yml': { name: 'bad', permissions: 'member', ...hello },
      'skills/flat.tests.yml': expecting('Bye'),
      'rules.yaml': { policies: [{ name: 'a', applies_to: 'ai_review', requires_role: 'admin' }] },
      'rules.tests.yaml': {
        tests: [{ name: 'a', tool: 'ai_review', expect: { decision: 'DENY' } }],
      },
    },
  });
  expect(await skillrail(project, 'test --json')).toMatchObject({
    code: 1,
    json: {
      passed: 2,
      failed: 1,
      untested: ['bare'],
      tests: [
        { subject: 'bad', passed: false, file: 'skills/flat.tests.yml', line: 2 },
        { subject: 'good', passed: true },
        { kind: 'policy', subject: 'rules', passed: true },
      ],
    },
  });
  expect(await skillrail(project, 'test good')).toMatchObject({
    code: 0,
    stdout: 'ok    good: greets\n\n1 passed, 0 failed.\n',
  });
  expect(await skillrail(project, 'test god')).toMatchObject({ code: 2, stderr: says('"good"') });
});

test.each([
  ['No tests were found', {}],
  ['There is no skill "gone"', { 'skills/gone.tests.yaml': expecting('') }],
  ['cannot run until', { 'skills/a.yaml': 'name: a', 'skills/a.tests.yaml': expecting('') }],
  ['policies/a.yaml:1', { 'policies/a.yaml': 'policies: 1' }],
])('testing nothing is a failure: %s', async (message, files) => {
  expect(await skillrail(makeProject({ files }), 'test')).toMatchObject({
    code: 1,
    stdout: says(message),
  });
});

test('faults in a test file are located, and none of its cases run', async () => {
  const steps = [
    { id: 'read', action: 'database_query', query: 'SELECT 1', outputs: ['rows'] },
    { id: 'csv', action: 'csv_export', rows: [] },
  ];
  const marked = `schema: [▸ATTACH 'other.db' AS o, "▸CREATE TABLE a (x); ATTACH 'other.db' AS o"]
tests:
  - name: a
    now: ▸2026-02-30
    user: { roles: [▸membr] }
    inputs: { ▸day: 1 }
    answers:
      ▸raed: {}
      ▸csv: {}
      read:
        - result: { rows: ▸5 }
        - result: { rows: [], ▸total: 1 }
        - ▸result: { row_count: 3 }
        - error: ▸down
        - ▸times: 2
    approvals:
      - ▸decision: approve
    expect: { status: ▸complete, outputs: { ▸row: 1 } }`;
  const places = marked
    .split('\n')
    .flatMap((text, line) => [...text.matchAll(/▸/g)].map((m, n) => [line + 1, m.index - n + 1]));
  const project = makeProject({
    skills: { demo: { steps } },
    files: { 'skills/demo/tests.yaml': marked.replaceAll('▸', '') },
  });
  const { tests, diagnostics } = await runTests(project.loadConfig(), []);
  expect(tests).toEqual([]);
  expect(diagnostics.map(({ line, column }) => [line, column])).toEqual(places);
  expect(diagnostics.map(({ message }) => message)).toEqual(
    [
      'no table or view',
      'more than one statement',
      'real date',
      '"member"',
      'no input "day"',
      '"read"',
      'runs for real',
      'must be a list',
      'Unknown key "total"',
      'needs "rows"',
      'unavailable',
      'needs "result"',
      'needs "by"',
      '"completed"',
      '"rows"',
    ].map(says),
  );
});
