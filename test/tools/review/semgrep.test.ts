import { existsSync } from 'node:fs';
import { eventually } from '../../support/cli.js';
import { failureOf, openTool } from '../http/fake-service.js';
import { scanners, sources } from './scanners.js';

const scan = (semgrep, args, context = {}) =>
  openTool('semgrep_scan', { semgrep }).call(args, context);

test("Semgrep's levels become severities, and an unknown one is Major", async () => {
  const levels = ['ERROR', 'HIGH', 'WARNING', 'NEW', 'INFO'];
  const files = sources({ 'src/a.js': levels.map((level) => `eval(x) // ${level}`).join('\n') });
  const { security_issues } = await scan(scanners().semgrep, { files });
  expect(security_issues).toMatchObject(
    ['Critical', 'Critical', 'Major', 'Major', 'Minor'].map((severity, index) => ({
      severity,
      category: 'security',
      path: 'src/a.js',
      line: index + 1,
      rule: 'no-eval',
    })),
  );
});

test('a finding that spans lines gives its last', async () => {
  const files = sources({ 'a.js': 'eval(\ncode)\neval(x)' });
  const { security_issues } = await scan(scanners().semgrep, { files });
  expect(security_issues.map(({ end_line }) => end_line)).toEqual([2, undefined]);
});

test("it gets the operator's rules, no secrets, and none of a pull request's settings", async () => {
  const { semgrep, path, seenBySemgrep } = scanners();
  const files = sources({ 'a.js': '', 'src/.semgrepignore': '*', 'src/.gitignore': '*' });
  await scan(semgrep, { files, rules: ['security', 'owasp-top-10'] });
  const seen = seenBySemgrep();
  expect(seen.args).toEqual(expect.arrayContaining(['--metrics=off', '--disable-nosem']));
  expect(seen.args.filter((_, index) => seen.args[index - 1] === '--config')).toEqual([
    path('rules/security.yaml'),
    path('rules/owasp-top-10'),
  ]);
  const variables = Object.keys(seen.env).filter((name) => !name.startsWith('__CF'));
  expect(variables.sort()).toEqual(['HOME', 'PATH']);
  expect(seen.files.filter((name) => name.startsWith('src/.'))).toEqual([]);
  expect(existsSync(seen.folder)).toBe(false);
});

test.each(['p/default', '../rules', 'auto'])('%s is not a rule set', async (name) => {
  const args = { files: sources({ 'a.js': '' }), rules: [name] };
  expect((await failureOf(scan(scanners().semgrep, args))).message).toContain('no rule set');
});

test('a finding in a diff has its line in the file', async () => {
  const diff = [
    'diff --git a/a.js b/a.js\n--- a/a.js\n+++ b/a.js\n@@ -20,2 +20,2 @@\n kept\n-eval(a)\n+eval(b)',
    'diff --git a/b.js b/b.js\n--- a/b.js\n+++ /dev/null\n@@ -1 +0,0 @@\n-eval(c)',
    'diff --git a/c.js b/c.js\n--- a/c.js\n+++ b/c.js\n(GitHub does not show this change.)\n',
  ].join('\n');
  expect((await scan(scanners().semgrep, { diff })).security_issues).toMatchObject([
    { path: 'a.js', line: 21, rule: 'no-eval' },
    { path: 'c.js', rule: 'not-scanned' },
  ]);
});

test('text that is not a diff is not a clean scan', async () => {
  expect((await scan(scanners().semgrep, { diff: 'eval(x)' })).security_issues).toMatchObject([
    { rule: 'not-scanned' },
  ]);
});

test('a file that it passed by or could not parse is a finding, unless it is not code', async () => {
  const files = sources({ 'clean.js': '', 'a.js': 'bad syntax', 'a.cob': '', 'README.md': '' });
  expect(await scan(scanners().semgrep, { files })).toMatchObject({
    security_issues: [
      { severity: 'Major', path: 'a.js', message: 'Not scanned: Syntax error' },
      { severity: 'Major', path: 'a.cob', message: 'Not scanned: the scanner skipped it' },
    ],
    fact: '0 issues in 1 file, 2 not scanned',
  });
});

test.each([
  ['crash', 'exited with code 2: Out of memory'],
  ['silence', 'gave no report'],
  ['bad rule', 'Invalid rule'],
])('%s fails the scan', async (content, message) => {
  const error = await failureOf(scan(scanners().semgrep, { files: sources({ 'a.js': content }) }));
  expect(error.message).toContain(message);
});

test.each([
  ['command', 'Install Semgrep'],
  ['rules', 'connectors.semgrep.rules'],
])('a missing %s fails, with the fix', async (setting, fix) => {
  const { semgrep, path } = scanners();
  const args = { files: sources({ 'a.js': '' }) };
  expect((await failureOf(scan({ ...semgrep, [setting]: path('no') }, args))).fix).toContain(fix);
});

test('at its time limit it is stopped, and its folder is removed', async () => {
  const { semgrep, path, seenBySemgrep } = scanners();
  const limit = new AbortController();
  const args = { files: sources({ 'a.js': 'hang' }) };
  const failure = failureOf(scan(semgrep, args, { signal: limit.signal }));
  await eventually(() => existsSync(path('seen.json')) && seenBySemgrep());
  limit.abort();
  expect((await failure).message).toContain('killed');
  expect(existsSync(seenBySemgrep().folder)).toBe(false);
});
