import { spyModel } from '../support/fakes.js';
import { shippedProject } from '../support/shipped.js';
import { fakeService, SECRET } from '../tools/http/fake-service.js';
import { addedFile, gitHub } from '../tools/review/fake-github.js';
import { scanners } from '../tools/review/scanners.js';

const roles = { admin: ['UADMIN'], 'senior-engineer': ['USENIOR'], engineer: ['UONE', 'UTWO'] };
const PITFALLS = '- 2025-11-03: Give every `fetch(` a signal.\n';

async function review({ files, pitfalls = PITFALLS, answer = null, pr = '42' }) {
  const { reviews, ...github } = gitHub({ files, main: { 'docs/pitfalls.md': pitfalls } });
  const { url } = await fakeService(github.answer);
  const { eslint, semgrep } = scanners();
  const connectors = { github: { url, token: SECRET, repository: 'acme/shop' }, eslint, semgrep };
  const { models, requests } = spyModel(() => ({ text: JSON.stringify(answer) }));
  const budgeted = new Map([['default', { ...models.get('default'), price: async () => 1 }]]);
  const app = await shippedProject({ roles, connectors }).open({
    env: {},
    ...(answer && { models: budgeted }),
  });
  const run = await app.run('pr-review', { as: 'UONE', inputs: { pr } });
  return { app, run, reviews, prompt: JSON.stringify(requests) };
}

test('a security finding is posted only once a senior has approved', async () => {
  const files = [addedFile('a.js', 'const unused = 0;\neval(code);\n')];
  const { app, run, reviews } = await review({ files });
  expect(run.status).toBe('waiting_approval');
  await expect(app.answer(run, 'UTWO')).rejects.toThrow(/senior-engineer/);
  expect(reviews).toEqual([]);

  expect((await app.answer(run, 'USENIOR')).status).toBe('completed');
  expect(reviews).toMatchObject([{ comments: [{ path: 'a.js', line: 2 }] }]);
  expect(reviews[0].body).toMatch(/Coverage: not checked.*without a model.*no-unused-vars/s);
});

test("the model sees the default branch's pitfalls first, and cannot make one up", async () => {
  const finding = { severity: 'Minor', path: 'a.js', line: 1, suggestion: '' };
  const findings = [
    { ...finding, category: 'reliability', message: 'Made up.', pitfall: '2020-01-01' },
    { ...finding, category: 'cost', message: 'Known.', pitfall: '2025-11-03' },
  ];
  const { run, reviews, prompt } = await review({
    pr: 'https://github.com/acme/shop/pull/42/files',
    files: [addedFile('docs/pitfalls.md', 'None.'), addedFile('a.js', 'await fetch(url);')],
    answer: { summary: 'Fine.', findings },
  });
  expect(run.status).toBe('completed');
  expect(prompt).toMatch(/2025-11-03: Give every.*a\.js.*1\\t\+await fetch/);
  expect(reviews[0].body).toMatch(/pitfall of 2025-11-03.*Known\..*Made up\./s);
  expect(reviews[0].body).not.toContain('2020-01-01');
});

test('a file too large for the model is named in the review', async () => {
  const { reviews, prompt } = await review({
    files: [addedFile('large.txt', 'some words\n'.repeat(15_000)), addedFile('a.js', 'small();')],
    answer: { summary: 'Fine.', findings: [] },
  });
  expect(prompt).toContain('small()');
  expect(prompt).not.toContain('some words');
  expect(reviews[0].body).toMatch(/did not read 1 of the files.*large\.txt/);
});

test.each([
  ['a BOM and CRLF', '\uFEFF* 2025-11-03 - Give every\r\n  `fetch(` a signal.\r\n'],
  ['a numbered list', '1. **2025-11-03**: Give every `fetch(` a signal.'],
  ['headings', '# Pitfalls\n\n## 2025-11-03\n\nGive every `fetch(` a signal.\n'],
])('pitfalls are read from %s', async (_, pitfalls) => {
  const { reviews } = await review({ files: [addedFile('a.js', '\nfetch(url);')], pitfalls });
  expect(reviews[0].body).toContain(
    '(pitfall of 2025-11-03, a.js:2): This may repeat a known pitfall: Give every `fetch(` a signal.',
  );
});
