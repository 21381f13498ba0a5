import { textOf } from '../../src/playground/stand-in/index.js';
import { alertPost, IN_ALERTS, startOnCall } from './on-call.js';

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
  // History holds all of it too.
  await restart();
  await reply(fire('Last'), 'Completed');
  expect((await runs()).map(({ trigger, alert }) => [trigger?.title, alert?.count])).toEqual(
    ['Last', 'Live', 'DiskFull'].map((title) => [expect.stringContaining(title), 1]),
  );
});
