import { readFileSync } from 'node:fs';
import { eventually, skillrail } from '../../support/cli.js';
import { hasEnded } from '../../support/processes.js';
import { makeProject } from '../../support/project.js';

async function runScript(name, source, step = {}, { before = [], env = {} } = {}) {
  const steps = [
    ...before,
    { id: 'go', action: 'run_script', script: name, effect: 'read', outputs: ['out'], ...step },
  ];
  const project = makeProject({
    skills: { job: { steps } },
    files: { [`skills/job/${name}`]: source },
  });
  const app = await project.open({ env });
  return { app, project, run: await app.run('job') };
}

test('arguments arrive as argv, with no shell between', async () => {
  const args = ['$(touch x); "한글"', '--flag', 3, '{{["a"]}}'];
  const { run } = await runScript(
    'echo.mjs',
    'console.log(JSON.stringify(process.argv.slice(2)))',
    { args },
  );
  expect(run.outputs.out).toEqual(['$(touch x); "한글"', '--flag', '3', '["a"]']);
});

test('only the declared environment is there', async () => {
  const source = 'console.log(JSON.stringify(Object.keys(process.env).sort()))';
  const { run } = await runScript(
    'env.mjs',
    source,
    { env: ['REGION'] },
    { env: { REGION: 'eu', SLACK_BOT_TOKEN: 'xoxb-1' } },
  );
  expect(run.outputs.out).toEqual(['PATH', 'REGION', 'SKILLRAIL_IDEMPOTENCY_KEY']);
});

test('a file is passed as a path', async () => {
  const before = [
    {
      id: 'csv',
      action: 'csv_export',
      rows: [{ n: 1 }, { n: 2 }],
      filename: 'n.csv',
      outputs: ['sheet'],
    },
  ];
  const { run } = await runScript(
    'lines.sh',
    '#!/bin/sh\r\nwc -l < "$1"\r\n',
    { args: ['{{sheet}}'] },
    { before },
  );
  expect(run.outputs.out).toBe(3);
});

test.each([
  ['exit 3', 'The account is locked.'],
  ['echo oops >&2; exit 4', 'fail.sh exited with code 4: oops'],
  ['echo hello', 'fail.sh ran, but what it printed is not JSON.'],
  ['exit 127', 'fail.sh exited with code 127.'],
  ['#!/no/such/shell', expect.stringMatching(/^fail.sh could not be started: .*fail.sh: /)],
  ['sleep 600', 'run_script was stopped at its time limit of 2s.'],
])('"%s" fails with: %s', async (source, message) => {
  const { run } = await runScript('fail.sh', source, {
    exit_codes: { 3: 'The account is locked.' },
    timeout: 2,
  });
  expect(run).toMatchObject({ status: 'failed', error: { message } });
});

test('a script that writes needs confirmation, and the confirmed copy is the one that runs', async () => {
  const { app, project, run } = await runScript('which.sh', 'echo 1', { effect: 'write' });
  expect(run.status).toBe('waiting_approval');
  project.write('skills/job/which.sh', 'echo 2');
  await app.close();
  expect((await (await project.open()).answer(run, 'UMEMBER')).outputs.out).toBe(1);
});

test('a script is stopped even by a crash in the instant that it starts', async () => {
  const project = makeProject({
    skills: {
      job: { steps: [{ id: 'go', action: 'run_script', script: 'send.sh', effect: 'read' }] },
    },
    files: { 'skills/job/send.sh': 'sleep 100' },
  });
  const crash = new URL('../../sandbox/fixtures/crash-at-start.mjs', import.meta.url);
  await skillrail(project, 'run job --as UMEMBER', { NODE_OPTIONS: `--import=${crash.href}` });
  const pid = readFileSync(project.path('script.pid'), 'utf8');
  expect(await eventually(() => hasEnded(pid))).toBe(true);
});
