import Sqlite from 'better-sqlite3';
import { textOf } from '../../../../src/authoring/playground/stand-in/index.js';
import { alertPost, IN_ALERTS, startOnCall } from '../../../slack/on-call.js';
import { sendSigned } from '../../../slack/workspace.js';
import { eventually } from '../../../support/cli.js';
import { onCleanup } from '../../../support/project.js';

const signingSecret = 'a-secret-for-tests';

function sendEvent(workspace, event: object) {
  const body = JSON.stringify({ type: 'event_callback', team_id: 'T01', event });
  return sendSigned(workspace, body, 'application/json', signingSecret);
}

/** Makes the inbox refuse everything, until the returned function is called. */
function breakInbox({ config }) {
  const state = new Sqlite(config.state);
  onCleanup(() => state.close());
  state.exec(
    "CREATE TRIGGER broken BEFORE INSERT ON inbox BEGIN SELECT RAISE(ABORT, 'disk full'); END",
  );
  return () => state.exec('DROP TRIGGER broken');
}

test('an alert is answered in its thread, where repeats are counted and a resolve closes it', async () => {
  const { slack, member, fire, resolve, reply, runs } = await startOnCall();
  const alert = fire('DiskFull <!channel>');
  expect(textOf(await reply(alert, 'Looked into it'))).not.toContain('Run again');
  const status = await reply(alert, 'Completed');
  expect(textOf(status)).toMatch(/\/respond for the alert “.*DiskFull/);

  fire('DiskFull <!channel>');
  fire('DiskFull <!channel>');
  expect((await reply(alert, 'Fired 3 times')).ts).toBe(status.ts);
  const [{ id }] = await runs();
  slack.postAsBot('alerts', {
    botId: 'B01PAGER',
    username: 'PagerDuty',
    text: `Disk [skillrail ${id}]`,
  });
  expect((await reply(alert, "paging service's card")).ts).toBe(status.ts);
  resolve('DiskFull <!channel>');
  expect((await reply(alert, '🟢 Resolved')).ts).toBe(status.ts);
  await reply(alert, 'It fired 3 times.');

  expect(member.thread(alert)).toHaveLength(3);
  expect(await runs()).toHaveLength(1);
  expect([slack.pings, slack.refusals]).toEqual([[], []]);
});

test("replies, the edits that they cause, people, other channels and the bot's own posts start nothing", async () => {
  const announce = `${IN_ALERTS}
steps: [{ id: tell, action: slack_send_message, channel: '#alerts', text: '[FIRING:1] Echo' }]`;
  const { slack, member, fire, reply, runs, restart } = await startOnCall({ skills: { announce } });
  const first = fire('DiskFull');
  await reply(first, 'Completed');
  expect(member.messages('alerts').map(textOf)).toContain('[FIRING:1] Echo');
  slack.postAsBot('alerts', { ...alertPost('InThread'), thread_ts: first.ts });
  slack.postAsBot('general', alertPost('Elsewhere'));
  member.say('[FIRING:1] Typed', 'alerts');
  await reply(fire('Live'), 'Completed');
  // The same messages are in the channel's history.
  await restart();
  await reply(fire('Last'), 'Completed');
  expect((await runs()).map(({ trigger, alert }) => [trigger?.title, alert?.count])).toEqual(
    ['Last', 'Live', 'DiskFull'].map((title) => [expect.stringContaining(title), 1]),
  );
});

test('over HTTP, 200 means stored, and a retry, an edit or a DM adds nothing', async () => {
  const workspace = await startOnCall({ signingSecret });
  const { slack, fire, reply, runs, errors } = workspace;
  const mend = breakInbox(workspace);
  const alert = fire('DiskFull');
  expect((await sendEvent(workspace, alert)).status).toBe(500);
  expect(errors.splice(0)).toHaveLength(1);
  mend();

  const message = { ...alert, ...alertPost('Reworded') };
  const edit = { type: 'message', subtype: 'message_changed', channel: alert.channel, message };
  const dm = {
    ...slack.postAsBot('general', alertPost('Direct')),
    channel: alert.channel,
    channel_type: 'im',
  };
  for (const event of [alert, alert, { ...edit, previous_message: alert }, dm])
    expect((await sendEvent(workspace, event)).status).toBe(200);
  await reply(alert, 'Looked into it');
  await workspace.bot().app.loops.run('alerts', 'schedules');
  expect((await runs()).map((run) => run.alert?.count)).toEqual([1]);
});

test('in Socket Mode, an alert that cannot be stored is not acknowledged, and is not lost', async () => {
  const workspace = await startOnCall();
  const { fire, reply, runs, errors } = workspace;
  const mend = breakInbox(workspace);
  const alert = fire('DiskFull');
  // Only an event that was not acknowledged is sent a second time.
  await eventually(() => errors.length === 2);
  expect(String(errors.splice(0))).toContain('disk full');
  mend();
  await reply(alert, 'Looked into it');
  expect((await runs()).map((run) => run.alert?.count)).toEqual([1]);
});
