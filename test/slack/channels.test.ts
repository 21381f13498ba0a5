import { readFileSync } from 'node:fs';
import { Inbox } from '../../src/features/alerts/store/inbox.js';
import { doctor, installed, lines } from '../cli/doctor/support.js';
import { eventually } from '../support/cli.js';
import { HOUR } from '../support/fakes.js';
import { makeProject } from '../support/project.js';
import { IN_ALERTS, REPORT, startOnCall } from './on-call.js';
import { startWorkspace } from './workspace.js';

// Five pages with nothing of the bot's come before its own channels.
const channels = Array.from({ length: 1000 }, (_, n) => ({
  name: `other-${n}`,
  botIsMember: false,
  members: [],
}));
const post = { id: 'a', action: 'slack_send_message', channel: '#reports', text: 'Found you' };
const LISTS = ['users.conversations', 'conversations.list'];

/** The third page meets the fault, once. */
function troubleAtPageThree(slack, kind) {
  const pages = () => slack.calls.filter(({ method }) => LISTS.includes(method));
  let isDue = true;
  return {
    pages,
    before(method) {
      if (!LISTS.includes(method) || pages().length !== 2 || !isDue) return;
      isDue = false;
      slack.faults.inject({ kind, method, times: 1 });
    },
  };
}

test.each(['rate_limit', 'outage'])(
  'a post finds its channel past short pages, and goes on from where it was after %s',
  async (kind) => {
    let trouble;
    const { slack, member, ended, callsTo } = await startWorkspace({
      skills: { tell: `steps: [${JSON.stringify(post)}]` },
      channels,
      answer: (method) => trouble?.before(method),
    });
    trouble = troubleAtPageThree(slack, kind);
    await member.command('/tell');
    await ended(member);
    expect(member.messages('reports')).toHaveLength(1);
    expect(trouble.pages().filter(({ args }) => !args.cursor)).toHaveLength(1);
    expect(trouble.pages()).toHaveLength(7);
    // Slack allows conversations.list fewer calls a minute.
    expect(callsTo('conversations.list')).toEqual([]);
  },
);

test('doctor waits out a 429 among the pages', async () => {
  const project = makeProject({ skills: { tell: { steps: [post] } } });
  const { slack, env } = await installed(project, { channels: [...channels, { name: 'reports' }] });
  const trouble = troubleAtPageThree(slack, 'rate_limit');
  const troubled = (url, init) => (trouble.before(String(url).split('/').at(-1)), fetch(url, init));
  expect((await doctor(project, env, { fetch: troubled })).of('channels')).toEqual(
    lines(/^ok #reports/),
  );
  expect(trouble.pages()).toHaveLength(7);
});

test('an alert and its resolve are heard while the list of channels is out of reach', async () => {
  const { slack, fire, resolve, reply, stop, restart } = await startOnCall();
  await stop();
  for (const method of LISTS)
    slack.faults.inject({ kind: 'rate_limit', method, retryAfterSeconds: 3600 });
  await restart();
  const alert = fire('DiskFull');
  await reply(alert, 'Looked into it');
  resolve('DiskFull');
  expect(await reply(alert, 'The alert is resolved')).toBeDefined();
});

test('a resolve outlasts history that is out of reach for longer than the catch-up', async () => {
  const { slack, clock, fire, resolve, reply, callsTo } = await startOnCall();
  const alert = fire('DiskFull');
  await reply(alert, 'Looked into it');
  const end = slack.faults.inject({ kind: 'outage', method: 'conversations.history' });
  resolve('DiskFull');
  await eventually(() => callsTo('conversations.history').filter(({ fault }) => fault).length > 1);
  clock.jump(48 * HOUR);
  end();
  expect(await reply(alert, 'The alert is resolved')).toBeDefined();
});

test("a lookup that hangs for a channel's alert holds up no webhook", async () => {
  const skills = {
    respond: `${IN_ALERTS}\n${REPORT}`,
    page: `trigger: { type: webhook }\n${REPORT}`,
  };
  const { bot, fire, hold, reply, runs } = await startOnCall({ skills });
  const release = hold('conversations.info');
  const alert = fire('DiskFull');
  await eventually(() => new Inbox(bot().app.store.context).count());
  const fixture = new URL(
    '../features/alerts/fixtures/webhook-grafana-firing.json',
    import.meta.url,
  );
  await bot().app.alerts.receiveWebhook(JSON.parse(readFileSync(fixture, 'utf8')));
  await eventually(async () => (await runs()).length > 0);
  expect(await runs()).toMatchObject([{ skill: { name: 'page' } }]);
  release();
  await reply(alert, 'Looked into it');
});
