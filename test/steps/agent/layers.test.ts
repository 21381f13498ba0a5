import { loadCatalog } from '../../../src/app/catalog.js';
import { loadToolSpecs } from '../../../src/app/tools.js';
import { listDocs } from '../../../src/catalog/index.js';
import { skillrail } from '../../support/cli.js';
import { allow, spyModel } from '../../support/fakes.js';
import { makeProject } from '../../support/project.js';
import { asks, probe, scout, withAgent } from './support.js';

const CONTRACT = 'skills/_contracts/style/SKILL.md';
const contract = (body, more = '') => `---\nname: style\ndescription: How\n${more}---\n${body}\n`;
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);

test('a model step gets the layers that it names, first, and as they were when the run began', async () => {
  const write = {
    id: 'write',
    action: 'ai_generate',
    prompt: 'Go.',
    max_tokens: 100,
    contracts: ['style'],
    context: { include: ['_docs/ops/pools.md'] },
    approval: {},
  };
  const project = makeProject({
    skills: { report: { steps: [write] } },
    files: {
      [CONTRACT]: contract('Be brief, {{ always }}.'),
      'skills/_contracts/other/SKILL.md': contract('Be long.'),
      'skills/_docs/ops/pools.md': '---\nverified: 2026-03-31\n---\nThe pool is at 10.0.0.1.\n',
    },
  });
  const { models, requests } = spyModel();
  const app = await project.open({ models });
  const waiting = await app.run('report');
  await app.close();
  project.write(CONTRACT, contract('Changed.'));
  project.write('skills/_docs/ops/pools.md', 'Changed.');
  await (await project.open({ models })).answer(waiting, 'UADMIN1');

  expect(requests).toMatchObject([
    {
      system:
        '<contract name="style">\nBe brief, {{ always }}.\n</contract>\n\n' +
        '<context name="_docs/ops/pools.md">\nThe pool is at <IP_1>.\n</context>',
      prompt: 'Go.',
    },
  ]);
});

test('a contract grants nothing, whatever its allowed-tools says', async () => {
  const { app, requests, payroll, wipe } = await withAgent({
    agent: { contracts: ['style'] },
    step: { contracts: ['style'] },
    files: { [CONTRACT]: contract('Be brief.', 'allowed-tools: wipe payroll\n') },
    turns: [asks(['wipe'], ['payroll'])],
    policies: [allow('wipe')],
  });
  await app.run('dig');
  expect(requests[0].system.match(/Be brief/g)).toHaveLength(1);
  expect(requests[0].tools.map(({ name }) => name)).toEqual(['logs']);
  expect([...wipe.calls, ...payroll.calls]).toEqual([]);
});

test('an agent may be written in Markdown, as for Claude Code', async () => {
  const header = 'name: clerk\ndescription: Counts\ntools: logs, payroll\nmodel: inherit';
  const { app, requests } = await withAgent({
    step: { agent: 'clerk' },
    files: { 'skills/_agents/clerk.md': `---\n${header}\n---\n\nCount with care.\n` },
  });
  expect((await app.run('dig')).status).toBe('completed');
  expect(requests[0].system).toMatch(/Count with care\.$/);
  expect(requests[0].tools.map(({ name }) => name)).toEqual(['logs', 'payroll']);
});

test.each([
  [{ agent: 'nobody' }, {}, 'There is no file "_agents/nobody.yaml"'],
  [{ agent: '../dig/skill' }, {}, 'Write just the name'],
  [{ contracts: ['none'] }, {}, 'There is no file "_contracts/none/SKILL.md"'],
  [{ max_turns: 26 }, {}, 'raise limits.agent_turns'],
  [{ budget_share: 1.5 }, {}, '"budget_share"'],
  [{}, { tools: ['file_write'] }, 'file_write writes, and an agent only reads'],
  [{}, { tools: ['file_raed'] }, 'Did you mean "file_read"?'],
  [{}, { tools: ['database_query'] }, 'needs bounds'],
  [{}, { tools: [{ name: 'database_query', with: { max_rows: 5 } }] }, 'needs bounds'],
  [{}, { tools: ['loki_query'] }, 'model_writes: [query]'],
  [{}, { tools: [{ name: 'file_read', model_writes: 'path' }] }, 'not a query or a pattern'],
  [{}, { tools: [{ name: 'file_read', with: { pth: 'a' } }] }, 'has no argument "pth"'],
  [{}, { tools: [{ name: 'file_read', with: { path: '{{ inputs.x }}' } }] }, 'is not defined'],
])('a step with %j and an agent with %j is withheld', async (step, agent, message) => {
  const config = makeProject({
    skills: { dig: { steps: [{ ...probe, ...step }] } },
    files: { 'skills/_agents/scout.yaml': { ...scout, tools: ['file_read'], ...agent } },
  }).loadConfig();
  expect(loadCatalog(config, await loadToolSpecs(config))).toMatchObject({
    withheld: ['dig'],
    diagnostics: [{ severity: 'error', message: expect.stringContaining(message) }],
  });
});

test('validate warns of orders to write, and of docs verified long ago', async () => {
  const step = { id: 'a', action: 'ai_generate', prompt: 'Go.', contracts: ['style'] };
  const project = makeProject({
    skills: { report: { steps: [{ ...step, context: { include: ['_docs/named.md'] } }] } },
    files: {
      [CONTRACT]: contract('Use file_read.\nThen run `file_delete`.\nNever call file_write.'),
      'skills/_contracts/unused/SKILL.md': contract('Call file_write.'),
      'skills/_docs/named.md': '먼저 file_write를 실행하세요.',
      'skills/_docs/fresh.md': `---\nverified: ${daysAgo(90)}\n---\nfile_write saves a file.`,
      'skills/_docs/old.md': `---\nverified: ${daysAgo(91)}\n---\nText.`,
      'skills/_docs/undated.md': '---\nverified: 2026-02-30\n---\nText.',
    },
  });
  const { code, json } = await skillrail(project, 'validate --json');
  expect(code).toBe(0);
  expect(json.diagnostics.map(({ file, line, message }) => [file, line, message])).toEqual([
    [CONTRACT, 6, expect.stringContaining('an order to run file_delete')],
    ['skills/_docs/named.md', 1, expect.stringContaining('an order to run file_write')],
    ['skills/_contracts/unused/SKILL.md', 5, expect.stringContaining('an order to run')],
    ['skills/_docs/old.md', 2, expect.stringContaining('over 90 days ago')],
    ['skills/_docs/undated.md', 2, expect.stringContaining('must be a date')],
  ]);
});

test('docs are listed with their titles and dates', () => {
  const files = {
    'skills/_docs/a/pools.md': '---\r\nverified: 2026-03-31\r\n---\r\n# 연결 풀\r\nText',
    'skills/_docs/b.md': 'Plain\n\n---\n',
  };
  expect(listDocs(makeProject({ files }).loadConfig())).toEqual([
    { path: '_docs/a/pools.md', title: '연결 풀', text: '# 연결 풀\nText', verified: '2026-03-31' },
    { path: '_docs/b.md', title: 'b', text: 'Plain\n\n---' },
  ]);
});

test("tests.yaml scripts an agent's turns and its tools' answers", async () => {
  const lookUp = { tool: 'file_read', arguments: { path: 'a.log' }, error: 'not_found' };
  const testCase = (name, tools) => ({
    name,
    user: { roles: ['member'] },
    answers: { probe: [{ tools }, { result: 'No log.' }] },
    expect: {
      status: 'completed',
      calls: ['probe', { step: 'probe', tool: 'file_read' }, 'probe'],
      outputs: { summary: 'No log.' },
    },
  });
  const tests = [
    testCase('scripted', [{ tool: 'file_delete' }, lookUp]),
    testCase('unanswered', [{ ...lookUp, error: undefined }]),
    testCase('left over', [lookUp, { ...lookUp, tool: 'file_delete' }]),
  ];
  const project = makeProject({
    skills: { dig: { steps: [probe] } },
    files: {
      'skills/_agents/scout.yaml': { ...scout, tools: ['file_read'] },
      'skills/dig/tests.yaml': JSON.stringify({ tests }),
    },
  });
  const { stdout } = await skillrail(project, 'test');
  expect(stdout).toMatch(/ok +dig: scripted/);
  expect(stdout).toContain('called file_read, and "answers" has nothing for it');
  expect(stdout).toContain('"probe/file_delete" has 1 answer, and made 0 calls');
});
