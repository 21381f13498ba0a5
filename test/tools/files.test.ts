import {
  chmodSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { SkillrailError } from '../../src/core/errors.js';
import { sha256 } from '../../src/core/hash.js';
import { makeProject } from '../support/project.js';

const allowWrites = {
  name: 'files',
  applies_to: ['file_write', 'file_delete'],
  rules: [
    { condition: 'tool == "file_delete" and arguments.limit > 5', action: 'DENY' },
    { condition: 'true', action: 'ALLOW' },
  ],
};

function projectWith(files = {}, config = {}) {
  const project = makeProject({
    config: { files: './files', ...config },
    policies: [allowWrites],
    files: { 'files/.keep': '', 'files-private/secret.txt': 'secret', ...files },
  });
  return {
    ...project,
    list: (folder = 'files') => readdirSync(project.path(folder)).sort(),
    read: (name) => readFileSync(project.path(name), 'utf8'),
    /** Runs one step for each `[tool, arguments]`. The nth gives the output `out<n>`. */
    async call(calls, ports) {
      const steps = calls.map(([action, inputs], n) => ({
        id: `step${n}`,
        action,
        inputs,
        outputs: [`out${n}`],
      }));
      project.writeSkill('files', { steps });
      return (await project.open(ports)).run('files');
    },
  };
}

const everyTool = (path) => [
  ['file_read', { path }],
  ['file_write', { path, content: 'changed' }],
  ['file_delete', { path }],
];

test('writes text and files into new folders, and reads them back', async () => {
  const project = projectWith();
  const run = await project.call([
    ['file_write', { path: 'a/b/메모.txt', content: '안녕\n' }],
    ['file_read', { path: 'a/b/메모.txt' }],
    ['csv_export', { rows: [{ n: 1 }] }],
    ['file_write', { path: 'a/n.csv', content: '{{ out2 }}' }],
    ['file_read', { path: 'a/n.csv', as: 'file' }],
    ['file_read', { path: 'a/n.csv' }],
  ]);
  expect(run.outputs).toMatchObject({
    out1: '안녕\n',
    out4: { name: 'n.csv', artifact: run.outputs.out2.artifact },
    out5: 'n\n1\n',
  });
  expect(project.list('files/a')).toEqual(['b', 'n.csv']);
});

test('a replaced file keeps its permissions', async () => {
  const project = projectWith({ 'files/a.txt': 'old' });
  chmodSync(project.path('files/a.txt'), 0o660);
  await project.call([['file_write', { path: 'a.txt', content: 'new' }]]);
  expect(project.read('files/a.txt')).toBe('new');
  expect(statSync(project.path('files/a.txt')).mode & 0o777).toBe(0o660);
});

test.each([
  ['../files-private/secret.txt', '".."'],
  ['ABSOLUTE', 'absolute'],
  ['linked/secret.txt', 'through a link'],
  ['linked/new/file.txt', 'through a link'],
  ['link.txt', 'through a link'],
])('%s is denied to every tool', async (written, cause) => {
  const project = projectWith();
  const secret = project.path('files-private/secret.txt');
  symlinkSync(project.path('files-private'), project.path('files/linked'));
  symlinkSync(secret, project.path('files/link.txt'));
  for (const call of everyTool(written.replace('ABSOLUTE', secret))) {
    const run = await project.call([call]);
    expect([run.status, run.error.message]).toEqual(['denied', expect.stringContaining(cause)]);
  }
  expect(project.list('files-private')).toEqual(['secret.txt']);
  expect(project.read('files-private/secret.txt')).toBe('secret');
});

test('a write does not follow a link to a file that is yet to exist', async () => {
  const project = projectWith();
  symlinkSync(project.path('files-private/new.txt'), project.path('files/link.txt'));
  await project.call([['file_write', { path: 'link.txt', content: 'x' }]]);
  expect(project.list('files-private')).toEqual(['secret.txt']);
});

test.each(everyTool('a.txt'))('%s says when no folder is configured', async (...call) => {
  const project = projectWith();
  project.write('skillrail.yml', { roles: { member: ['UMEMBER'] } });
  expect((await project.call([call])).error).toMatchObject({
    code: 'not_configured',
    fix: expect.stringContaining('"files"'),
  });
});

test.each([
  ['file_read', { path: 'none.txt' }, '"none.txt" cannot be used: no such file or directory.'],
  ['file_read', { path: 'euc-kr.txt' }, '"euc-kr.txt" is not UTF-8 text.'],
  ['file_read', { path: 'big/a' }, '"big/a" is 101 bytes, over the limit of 100 bytes.'],
  [
    'file_write',
    { path: 'b', content: '가'.repeat(34) },
    'What the template makes is over the limit of 100 bytes.',
  ],
  ['file_delete', { path: '*/a' }, `"*/a" has * or ? in a folder's name.`],
  ...everyTool('big').map((call) => [...call, '"big" is not a file.']),
  ...everyTool('.').map((call) => [...call, '"." is not a file.']),
])('%s refuses %j', async (tool, args, message) => {
  const project = projectWith(
    { 'files/big/a': 'x'.repeat(101) },
    { limits: { result_bytes: 100 } },
  );
  writeFileSync(project.path('files/euc-kr.txt'), Buffer.from([0xbe, 0xc8, 0xb3, 0xe7]));
  expect(await project.call([[tool, args]])).toMatchObject({
    status: 'failed',
    error: { message },
  });
});

describe('file_delete', () => {
  const names = ['.hidden.csv', 'a (1).csv', 'b.csv', 'bxcsv', 'folder.csv/c.csv'];
  const files = Object.fromEntries(names.map((name) => [`files/${name}`, '']));

  test.each([
    [{ path: '*.csv', limit: 2 }, ['a (1).csv', 'b.csv']],
    [{ path: 'a (?).csv' }, ['a (1).csv']],
    [{ path: 'folder.csv/c.csv' }, ['folder.csv/c.csv']],
    [{ path: 'none/*' }, []],
  ])('%j deletes %j', async (args, deleted) => {
    const project = projectWith(files);
    expect((await project.call([['file_delete', args]])).outputs.out0).toEqual(deleted);
    const left = readdirSync(project.path('files'), { recursive: true });
    expect(names.filter((name) => !left.includes(name))).toEqual(deleted);
  });

  test('deletes nothing when more match than the limit, which is 1 unless given', async () => {
    const project = projectWith(files);
    const before = project.list();
    const run = await project.call([['file_delete', { path: '*.csv' }]]);
    expect(run.error.message).toMatch('2 files match, which is more than the limit of 1');
    expect(project.list()).toEqual(before);
  });
});

describe('a write whose outcome was never heard', () => {
  const write = ['file_write', { path: 'a.txt', content: 'ours' }];
  const remove = ['file_delete', { path: 'a.txt' }];

  test.each([
    [write, undefined, 'needs_attention', 1, undefined],
    [write, 'ours', 'completed', 1, 'ours'],
    [write, 'edit', 'needs_attention', 1, 'edit'],
    [remove, 'newer', 'needs_attention', 1, 'newer'],
    [remove, undefined, 'completed', 1, undefined],
    [['file_delete', { path: '*.txt' }], 'newer', 'needs_attention', 1, 'newer'],
  ])('%j, with the file holding %j, is %s', async (call, found, status, attempts, left) => {
    const project = projectWith(found && { 'files/a.txt': found });
    let made = 0;
    const intercept = async () => {
      if (++made === 1) throw new SkillrailError('timeout', 'No answer.');
    };
    const run = await project.call([call], { intercept });
    const content = project.list().includes('a.txt') ? project.read('files/a.txt') : undefined;
    expect([run.status, made, content]).toEqual([status, attempts, left]);
  });

  test('is made again if it never got past its temporary file', async () => {
    const project = projectWith();
    let made = 0;
    const intercept = async ({ runId, key }) => {
      if (++made > 1) return;
      project.write(`files/.skillrail-${sha256(`${runId}/${key}`)}`, 'ou');
      throw new SkillrailError('timeout', 'No answer.');
    };
    const run = await project.call([write], { intercept });
    expect([run.status, made, project.read('files/a.txt')]).toEqual(['completed', 2, 'ours']);
    expect(project.list()).toEqual(['.keep', 'a.txt']);
  });
});
