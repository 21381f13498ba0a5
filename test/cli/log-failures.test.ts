import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, openSync } from 'node:fs';
import { startSlackStandIn, textOf } from '../../src/authoring/playground/stand-in/index.js';
import { eventually, root, skillrail } from '../support/cli.js';
import { makeProject, onCleanup } from '../support/project.js';

const hello = { steps: [{ id: 'a', action: 'render', template: 'Still here' }] };
/** Only Linux has a device that is always full. A file opened for reading refuses writes too. */
const fullDisk = () =>
  existsSync('/dev/full') ? openSync('/dev/full', 'w') : openSync('/dev/null', 'r');

function run(project, args, [stdout, stderr], env = {}) {
  const child = spawn(process.execPath, [`${root}dist/cli/main.js`, ...args], {
    cwd: project.folder,
    env: { PATH: process.env.PATH, ...env },
    stdio: ['ignore', stdout, stderr],
  });
  const exited = once(child, 'exit').then(([code]) => code);
  onCleanup(() => child.kill('SIGKILL'));
  return { child, exited };
}

async function startBot(output, skills = {}) {
  const project = makeProject({ skills: { hello } });
  const slack = await startSlackStandIn({
    manifest: (await skillrail(project, 'manifest --json')).json.manifest,
    users: [{ id: 'UMEMBER', name: 'member' }],
    channels: [{ name: 'general' }],
  });
  onCleanup(() => slack.close());
  for (const [name, skill] of Object.entries(skills)) project.writeSkill(name, skill);
  const { child, exited } = run(project, ['start'], [output, output], {
    SLACK_BOT_TOKEN: slack.botToken,
    SLACK_APP_TOKEN: slack.appToken,
    SLACK_API_URL: slack.apiUrl,
    PORT: '0',
  });
  const member = slack.as('UMEMBER');
  return {
    child,
    greet: async () => {
      await slack.until(() => slack.connected, 45_000);
      await member.command('/hello');
      await slack.until(() => member.everything().map(textOf).join().includes('Still here'));
    },
    stop: () => child.kill('SIGTERM') && exited,
  };
}

/** Skills whose errors make about 2 MB of log at the start. */
const noisy = Object.fromEntries(
  Array.from({ length: 200 }, (_, index) => [
    `noisy-${index}`,
    { ...hello, ...Object.fromEntries('abcdefghij'.split('').map((key) => [key.repeat(900), 1])) },
  ]),
);

test('with its log on a full disk, the bot serves and stops as usual', async () => {
  const { greet, stop } = await startBot(fullDisk());
  await greet();
  expect(await stop()).toBe(0);
});

test('with its pipes closed, the bot serves and stops as usual', async () => {
  const { child, greet, stop } = await startBot('pipe');
  child.stdout.destroy();
  child.stderr.destroy();
  await greet();
  expect(await stop()).toBe(0);
});

test('a log that nobody reads does not keep the bot from serving or stopping', async () => {
  const { greet, stop } = await startBot('pipe', noisy);
  await greet();
  expect(await stop()).toBe(0);
});

test('lines that a slow reader has no room for are dropped, and counted when it catches up', async () => {
  const { child, greet, stop } = await startBot('pipe', noisy);
  await greet();
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text) => (log += text));
  await eventually(() => log.includes('Log lines were lost'));
  await stop();
  await eventually(() => child.stderr.readableEnded);
  const lines = log.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
  expect(lines.find(({ msg }) => msg === 'Log lines were lost').lines).toBeGreaterThan(0);
  expect(lines.at(-1).msg).toBe('Skillrail has stopped');
});

test('a command whose result cannot be written finishes its run, and fails', async () => {
  const project = makeProject({ skills: { hello } });
  const full = fullDisk();
  expect(await run(project, ['run', 'hello', '--as', 'UMEMBER'], [full, full]).exited).toBe(1);
  expect((await skillrail(project, 'runs list --json')).json).toMatchObject([
    { status: 'completed' },
  ]);
});
