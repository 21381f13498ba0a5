import { setTimeout as delay } from 'node:timers/promises';
import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { startWorkspace } from '../slack/workspace.js';
import { eventually } from '../support/cli.js';
import { allow, jumpingClock, spyTool } from '../support/fakes.js';
import { cli, makeProject } from '../support/project.js';

const STATE = 'data/skillrail.db';

/** Runs a write in a process that stalls for a minute, just after the write is recorded as started. */
async function stalledBeforeWrite(meanwhile) {
  const skills = { job: { steps: [{ id: 'a', action: 'pay' }] } };
  const project = makeProject({ skills, policies: [allow('pay')] });
  const pay = spyTool('pay', { effect: 'write' });
  const real = jumpingClock();
  let isArmed = false;
  const now = () => {
    if (isArmed && project.query("SELECT 1 FROM events WHERE type = 'call.started'", STATE)[0]) {
      isArmed = false;
      meanwhile(project);
      real.jump(60_000);
    }
    return real.now();
  };
  const app = await project.open({ clock: { ...real, now }, tools: [pay] });
  isArmed = true;
  return { status: (await app.run('job')).status, sent: pay.calls.length };
}

test('a worker that stalled before a write, and was replaced, does not send it', async () => {
  const claimByAnother = (project) => project.query('UPDATE runs SET epoch = epoch + 1', STATE);
  expect(await stalledBeforeWrite(claimByAnother)).toEqual({ status: 'needs_attention', sent: 0 });
});

test('one that was not replaced sends it', async () => {
  expect(await stalledBeforeWrite(() => {})).toEqual({ status: 'completed', sent: 1 });
});

test('a process that was replaced in delivering to Slack updates no message', async () => {
  const skills = { job: 'steps: [{ id: a, action: wait, for: 1h }]' };
  const { bot, member, project, callsTo } = await startWorkspace({ skills });
  const { runs, store } = bot().app;
  await member.command('/job');
  await eventually(() => member.messages().some((it) => textOf(it).includes('Waiting')));
  await eventually(async () => (await store.backlog.unshownRuns()) === 0);
  const updates = callsTo('chat.update').length;

  project.query("UPDATE leases SET owner = 'another', until = until + 3600000", STATE);
  const [run] = await runs.list({ limit: 1 });
  await runs.cancel(run.id, cli('U01MEMBER'));
  // By then its own renewal has told it, too.
  await delay(2000);
  expect(callsTo('chat.update')).toHaveLength(updates);
});
