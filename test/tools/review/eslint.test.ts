import { existsSync } from 'node:fs';
import { failureOf, openTool } from '../http/fake-service.js';
import { scanners, sources } from './scanners.js';

const lint = (eslint, files) => openTool('eslint_check', { eslint }).call({ files });

test('an error is Major and a warning Minor, at their lines', async () => {
  const files = sources({
    'src/쿠폰 [id] {a,b}.js': 'const unused = 0;\r\ndebugger;\r\n',
    '--fix.js': 'export {};\n',
    'README.md': 'debugger',
  });
  const removed = { path: 'old.js', content: null, status: 'removed' };
  expect(await lint(scanners().eslint, [...files, removed])).toMatchObject({
    quality_issues: [
      { severity: 'Minor', path: 'src/쿠폰 [id] {a,b}.js', line: 1, rule: 'no-unused-vars' },
      { severity: 'Major', category: 'readability', line: 2, rule: 'no-debugger' },
    ],
    fact: '2 issues in 2 files',
  });
});

test("a pull request's code and config are never run, and cannot silence a rule", async () => {
  const { eslint, path } = scanners();
  const ran = JSON.stringify(path('ran'));
  const code = `import('node:fs').then((fs) => fs.writeFileSync(${ran}, ''));\ndebugger;\n`;
  const names = ['eslint.config.js', 'src/eslint.config.mjs', '.eslintrc.cjs', 'node_modules/a.js'];
  const files = sources({
    ...Object.fromEntries(names.map((name) => [name, code])),
    'src/a.js': `/* eslint-disable */ ${code}`,
    '.eslintignore': '*',
  });
  const { quality_issues } = await lint(eslint, files);
  const flagged = quality_issues.filter(({ rule }) => rule === 'no-debugger');
  expect(new Set(flagged.map((issue) => issue.path))).toEqual(new Set([...names, 'src/a.js']));
  expect(existsSync(path('ran'))).toBe(false);
});

test('a file that was not linted is a finding', async () => {
  const files = sources({
    'broken.js': 'const = ;',
    'generated/a.js': 'debugger;',
    'unmatched.ts': 'debugger;',
    'unread.js': null,
    '../outside.js': 'debugger;',
  });
  const { quality_issues, scanned } = await lint(scanners().eslint, files);
  expect(scanned).toBe(0);
  expect(new Set(quality_issues.map(({ path, rule }) => `${path} ${rule}`))).toEqual(
    new Set(files.map(({ path }) => `${path} not-scanned`)),
  );
});

test('with nothing to lint, it says that no file was', async () => {
  expect((await lint(scanners().eslint, [])).fact).toBe('0 issues in 0 files');
});

test('a missing program fails, and says how to install it', async () => {
  const { eslint, path } = scanners();
  const error = await failureOf(lint({ ...eslint, command: path('no') }, sources({ 'a.js': '' })));
  expect(error.fix).toContain('Install ESLint');
});

test('a broken config fails with its cause', async () => {
  const { eslint, write } = scanners();
  write('eslint.config.mjs', 'throw new Error("No such plugin");');
  expect((await failureOf(lint(eslint, sources({ 'a.js': '' })))).message).toContain(
    'No such plugin',
  );
});
