import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { WebSocket } from 'ws';
import { alertPost, REPORT, startOnCall } from '../../../slack/on-call.js';
import { eventually } from '../../../support/cli.js';
import { HOUR } from '../../../support/fakes.js';

async function startListening(options = {}) {
  const workspace = await startOnCall(options);
  await workspace.slack.until(() => workspace.callsTo('conversations.history')[0]);
  return {
    ...workspace,
    titles: async () =>
      (await workspace.runs())
        .map(({ trigger }) => trigger?.title.replace('[FIRING:1] ', ''))
        .reverse(),
  };
}

test('after downtime, every page of history is read, oldest first', async () => {
  const { fire, resolve, reply, stop, restart, runs } = await startListening();
  await stop();
  const [first] = Array.from({ length: 230 }, () => fire('DiskFull'));
  resolve('DiskFull');
  await restart();
  await reply(first, 'It fired 230 times.');
  expect(await runs()).toHaveLength(1);
});

test.each([
  ['an older message', HOUR / 6, 'DiskFull'],
  ['an older message, reworded', HOUR / 6, 'All clear'],
  ['the last message, reworded', 0, 'All clear'],
])('an edit during downtime resolves %s, and a new firing is a new run', async (_, age, title) => {
  const { slack, clock, fire, reply, stop, restart, runs } = await startListening();
  const [first, other] = [fire('DiskFull'), fire('CpuHigh')];
  for (const alert of [first, other]) await reply(alert, 'Looked into it');
  clock.jump(age);
  await restart();
  await reply(fire('Later'), 'Looked into it');
  await stop();
  slack.editAsBot(first, { attachments: alertPost(title, 'RESOLVED').attachments });
  slack.editAsBot(other, { attachments: alertPost('StillFiring').attachments });
  const again = fire('DiskFull');
  await restart();
  await reply(again, 'Looked into it');
  await reply(first, 'The alert is resolved');
  const resolved = (await runs()).map(({ alert }) => alert?.resolvedAt !== undefined);
  expect(resolved).toEqual([false, false, false, true]);
});

test('a live resolve waits for the alert that was missed', async () => {
  const { fire, resolve, reply, stop, restart, hold } = await startListening();
  await stop();
  const missed = fire('DiskFull');
  const release = hold('conversations.history');
  await restart();
  resolve('DiskFull');
  await new Promise((waited) => setTimeout(waited, 300));
  release();
  expect(await reply(missed, 'The alert is resolved')).toBeDefined();
});

test('a resolve does not overtake an alert that went to a process which died', async () => {
  const { slack, fire, resolve, reply, runs } = await startListening();
  const opening = await fetch(new URL('apps.connections.open', slack.apiUrl), {
    method: 'POST',
    headers: { authorization: `Bearer ${slack.appToken}` },
  });
  const doomed = new WebSocket((await opening.json()).url);
  await once(doomed, 'message');
  // Slack alternates between connections, so each gets one of two events.
  const heard = once(doomed, 'message');
  const alerts = { DiskFull: fire('DiskFull'), CpuHigh: fire('CpuHigh') };
  const [missed] = /DiskFull|CpuHigh/.exec(String(await heard));
  doomed.close();
  await once(doomed, 'close');

  resolve(missed);
  await reply(alerts[missed], 'The alert is resolved');
  expect(await runs()).toHaveLength(2);
});

test('while history fails, a live alert runs, and neither it nor a resolve skips the gap', async () => {
  const { slack, fire, resolve, reply, stop, restart, titles, warnings } = await startListening();
  await stop();
  const missed = fire('Missed');
  slack.faults.inject({ kind: 'outage', method: 'conversations.history' });
  await restart();
  resolve('Missed');
  await reply(fire('Live'), 'Looked into it');
  expect(warnings).toContainEqual(expect.stringContaining('Catching up on #alerts is delayed'));
  await stop();
  slack.faults.clear();
  await restart();
  await reply(missed, 'The alert is resolved');
  expect(await titles()).toEqual(['Live', 'Missed']);
});

test('what was posted while the socket was down is read on reconnecting', async () => {
  const { slack, fire, reply, titles, errors } = await startListening();
  slack.dropSocket();
  await reply(fire('Unheard'), 'Looked into it');
  expect(await titles()).toEqual(['Unheard']);
  // The Slack client reports the cut.
  errors.length = 0;
});

test('the very first start reads nothing old, and nor does the second', async () => {
  const { config, fire, reply, stop, restart, titles } = await startListening();
  await stop();
  for (const suffix of ['', '-wal', '-shm']) rmSync(config.state + suffix, { force: true });
  fire('Old');
  await restart();
  await reply(fire('New'), 'Looked into it');
  await restart();
  await reply(fire('Newer'), 'Looked into it');
  expect(await titles()).toEqual(['New', 'Newer']);
});

test('a gap longer than the window is read as far back as the window, and logged', async () => {
  const config = { alerts: { catch_up: '2h' } };
  const { clock, fire, reply, stop, restart, titles, warned } = await startListening({ config });
  await stop();
  fire('TooOld');
  clock.jump(HOUR);
  const recent = fire('Recent');
  clock.jump(1.5 * HOUR);
  await restart();
  await reply(recent, 'Looked into it');
  expect(await titles()).toEqual(['Recent']);
  expect(await warned('may have been missed')).toMatch(/#alerts.*2h.*alerts\.catch_up/);
});

test.each(['uninvited', 'secret'])(
  '#%s, which the bot is not in, is logged once with the fix',
  async (name) => {
    const trigger = (channel) => `{ type: slack_message, channel: '#${channel}' }`;
    const respond = `trigger: [${trigger(name)}, ${trigger('alerts')}]\n${REPORT}`;
    const { slack, clock, fire, resolve, reply, warnings, callsTo } = await startListening({
      skills: { respond },
    });
    const alert = fire('DiskFull');
    await reply(alert, 'Looked into it');
    // A resolve from a channel that Slack cannot name makes the bot retry the closed channel.
    const tries = callsTo('users.conversations').length;
    clock.jump(60_000);
    slack.faults.inject({ kind: 'outage', method: 'conversations.info', times: 1 });
    resolve('DiskFull');
    await eventually(() => callsTo('users.conversations').length > tries);
    await reply(alert, 'The alert is resolved');
    expect(warnings).toEqual([
      expect.stringMatching(`#${name} cannot be read.*/invite @Skillrail`),
    ]);
  },
);
