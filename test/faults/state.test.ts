import { execFile, execFileSync } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import Sqlite from 'better-sqlite3';
import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { StateUnavailable } from '../../src/core/errors.js';
import { LEASE_MS } from '../../src/engine/worker.js';
import { eventually, root } from '../support/cli.js';
import { spyTool } from '../support/fakes.js';
import { makeProject, onCleanup } from '../support/project.js';
import { MINUTE } from './form.js';
import { EVERY_KIND_OF_CALL, holdRunsAt } from './havoc.js';
import { expectPromisesKept } from './promises.js';
import { startRig, STATE_FILE } from './rig.js';

const readiness = async (rig) => (await fetch(`${rig.bots[0].url}/readyz`)).status;

test(
  'on a full disk nothing is accepted or sent, and with room again the same process carries on',
  async () => {
    const rig = await startRig();
    const { service, people, project } = rig;
    // A limit on the size of files needs no privilege, and fails writes as a full disk does.
    const limitFiles = (bytes) =>
      execFileSync('prlimit', ['--pid', String(rig.bots[0].pid), `--fsize=${bytes}:`]);
    people.attend();
    const release = await holdRunsAt(rig, EVERY_KIND_OF_CALL);

    limitFiles(1);
    const received = service.received.length;
    release();
    await eventually(async () => (await readiness(rig)) === 503);
    expect(await people.order()).toBe(false);
    const inChannels = people.member.ephemerals().filter(({ channel }) => channel.startsWith('C'));
    expect(inChannels.map(textOf)).toEqual([expect.stringContaining('Try again later')]);
    await delay(LEASE_MS + 1000);
    expect(service.received).toHaveLength(received);
    expect(rig.log()).toMatch(/skillrail.db cannot be used: disk/);

    const command = [`${root}dist/cli/main.js`, 'run', 'order', '--as', 'UMEMBER', '-i', 'order=x'];
    // Not in a blocking call, which would silence the stand-in until the bot hung up on it.
    const onFullDisk = promisify(execFile)('prlimit', ['--fsize=1', process.execPath, ...command], {
      cwd: project.folder,
      env: { PATH: process.env.PATH, ...rig.env },
    });
    await expect(onFullDisk).rejects.toThrow(
      /\nThe state at .* cannot be used: .* Free some space[^\n]*\n$/,
    );

    limitFiles('unlimited');
    await eventually(async () => (await readiness(rig)) === 200);
    await people.order();
    expect(await expectPromisesKept(rig)).toHaveLength(EVERY_KIND_OF_CALL.length + 1);
  },
  6 * MINUTE,
);

test(
  "while another program holds the state's lock, the command line says so, and no run is harmed",
  async () => {
    const rig = await startRig();
    const release = await holdRunsAt(rig, EVERY_KIND_OF_CALL.slice(0, 3));
    const lock = new Sqlite(rig.project.path(STATE_FILE)).exec('BEGIN IMMEDIATE');
    onCleanup(() => lock.close());
    release();
    expect(await rig.cli('run order --as UMEMBER -i order=x')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^The state at .* database is locked. Another process .*\n$/),
    });
    await eventually(() => rig.log().includes('database is locked'));
    lock.close();
    expect(await expectPromisesKept(rig)).toHaveLength(3);
  },
  6 * MINUTE,
);

test('a tool that finds the state down does not fail its run', async () => {
  const down = new StateUnavailable('The state is down.', { fix: 'Wait.', cause: undefined });
  const recall = spyTool('recall', {
    answer: (_input, _context, call) => (call === 1 ? Promise.reject(down) : { value: 'found' }),
  });
  const steps = [{ id: 'ask', action: 'recall', outputs: ['value'] }];
  const app = await makeProject({ skills: { ask: { steps } } }).open({ tools: [recall] });
  expect(await app.run('ask')).toMatchObject({ status: 'completed', outputs: { value: 'found' } });
});
