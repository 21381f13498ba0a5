import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { webhook } from '../features/alerts/setup.js';
import { eventually } from '../support/cli.js';
import { allow, rule, spyTool } from '../support/fakes.js';
import { IN_ALERTS, REPORT, startOnCall } from './on-call.js';

const FOLLOW_UPS = `follow_ups:
  - { skill: dig, label: Dig deeper }
  - { skill: restart, label: Restart api, inputs: { namespace: apps }, target: api }`;
const ACT = "steps: [{ id: act, action: fix, value: '{{context.user.id}}', outputs: [value] }]";
const followers = {
  dig: "steps: [{ id: say, action: render, template: 'Dug for {{context.user.id}}', outputs: [text] }]",
  restart: `permissions: [admin]\ninputs: [{ name: namespace }]\n${ACT}`,
};
const crash = webhook({ alertname: 'CrashLoop', env: 'staging' });

async function start(respond: string, { answer, ...options } = {}) {
  const fix = spyTool('fix', { effect: 'write', ...(answer && { answer }) });
  const look = spyTool('look', { answer: () => ({ value: 'the secret figure' }) });
  const workspace = await startOnCall({
    skills: { respond, ...followers },
    tools: [fix, look],
    ...options,
  });
  const { slack, member, bot } = workspace;
  return {
    ...workspace,
    fix,
    hook: () => bot().app.alerts.receiveWebhook(crash),
    firstIn: (channel: string) => slack.until(() => member.messages(channel)[0]),
    reports: () => member.messages('reports').map(textOf),
  };
}

test('a follow-up runs once, as whoever clicks, and reports in the same thread', async () => {
  const { slack, member, other, admin, fire, reply, fix } = await start(
    `${IN_ALERTS}\n${REPORT}\n${FOLLOW_UPS}`,
    {
      config: { alerts: { levels: { unknown: 'L2' } } },
      policies: [allow('fix')],
    },
  );
  const alert = fire('DiskFull');
  const result = await reply(alert, 'Looked into it');
  await member.click(result, 'Dig deeper');
  expect(textOf(await reply(alert, 'Dug for U01MEMBER'))).not.toContain('Run again');
  await other.click(result, 'Dig deeper');
  await other.click(result, 'Restart api');
  await slack.until(() => other.ephemerals().length === 2);
  expect(other.ephemerals().map(textOf)).toEqual([
    expect.stringContaining('already started from here, by member'),
    expect.stringContaining('is for the role admin'),
  ]);
  await admin.click(result, 'Restart api');
  await slack.until(() => member.thread(alert).some((it) => textOf(it).startsWith('U01ADMIN')));
  expect(fix.calls).toEqual(['U01ADMIN']);
  expect(admin.messages('alerts')).toHaveLength(1);
});

test("a click that nobody confirms gives way to someone else's, and its thread says so", async () => {
  const { slack, member, admin, fire, reply, fix } = await start('', {
    config: { alerts: { levels: { unknown: 'L2' } } },
    skills: {
      respond: `${IN_ALERTS}\n${REPORT}\nfollow_ups: [{ skill: restart, label: Restart api }]`,
      restart: `permissions: everyone\nconcurrency: { key: api }\n${ACT}`,
    },
  });
  const card = (person) =>
    slack.until(() => person.dm().find((it) => textOf(it).includes('Confirm')));
  const alert = fire('DiskFull');
  const result = await reply(alert, 'Looked into it');
  await member.click(result, 'Restart api');
  await card(member);
  await admin.click(result, 'Restart api');
  await admin.click(await card(admin), 'Confirm');
  await reply(alert, "It was not confirmed, so it gave way to someone else's run");
  await slack.until(() => member.thread(alert).some((it) => textOf(it).startsWith('U01ADMIN')));
  expect(fix.calls).toEqual(['U01ADMIN']);
});

test("an automatic fix says so, in the thread that its webhook's run made", async () => {
  const automatic = { classes: ['CrashLoop'], skills: ['restart'], namespaces: ['apps'] };
  const { member, hook, hold, firstIn, reply, fix } = await start(
    `trigger: { type: webhook, channel: '#alerts' }\n${REPORT}\n${FOLLOW_UPS}`,
    { config: { alerts: { levels: { staging: 'L3' }, automatic } } },
  );
  // The fix is over before its parent has a thread.
  const release = hold('chat.postMessage');
  await hook();
  await eventually(() => fix.calls.length);
  release();
  const root = await firstIn('alerts');
  expect(textOf(root)).toContain(
    '/respond for the alert “[FIRING:1] CrashLoop staging” in staging',
  );
  expect(textOf(await reply(root, 'Automatic fix of apps/api'))).toContain('/restart');
  expect(member.messages('alerts')).toHaveLength(1);
});

test("a triggered run's approval card names what fired it, and where the result goes", async () => {
  const { slack, admin, hook, firstIn, reply, fix } = await start(
    `permissions: [responder]\ntrigger: { type: webhook, channel: '#alerts', run_as: oncall-bot }\n${ACT}`,
    { config: { roles: { admin: ['U01ADMIN', 'deploy-bot'], responder: ['oncall-bot'] } } },
  );
  await hook();
  const card = await slack.until(() => admin.dm()[0]);
  expect(textOf(card)).toContain(
    'for the alert “[FIRING:1] CrashLoop staging” in staging, run as oncall-bot',
  );
  expect(textOf(card)).toContain('Result: To the thread in #alerts.');
  await admin.click(card, 'Approve');
  await reply(await firstIn('alerts'), 'oncall-bot');
  expect(fix.calls).toEqual(['oncall-bot']);
});

test('a confidential result with no requester is posted nowhere, not even in a channel of its name', async () => {
  const { slack, admin, fire, reply, warned } = await start(
    `permissions: [responder]
trigger: { type: slack_message, channel: '#alerts', run_as: reports }
steps: [{ id: read, action: look, outputs: [value], approval: { approver_role: admin } }]`,
    { config: { roles: { admin: ['U01ADMIN'], responder: ['reports'] } } },
  );
  const alert = fire('DiskFull');
  const card = await slack.until(() => admin.dm()[0]);
  expect(textOf(card)).toContain('Result: Not posted in Slack, as it is private.');
  await admin.click(card, 'Approve');
  await reply(alert, 'so they were not posted');
  expect(await warned('cannot be delivered')).toContain('is a service with no DM');
  expect(JSON.stringify(slack.calls)).not.toContain('secret figure');
});

test('a triggered run that cannot post in its channel tells the admins why, and tries nowhere else', async () => {
  const { slack, hook, warned, bot, runs, member, admin } = await start(
    `trigger: { type: webhook, channel: '#uninvited' }\n${REPORT}`,
  );
  await hook();
  await warned('not a member of #uninvited');
  await eventually(async () => (await bot().app.store.outbox.staleRuns()).length === 0);
  expect((await runs())[0].status).toBe('completed');
  await slack.until(() => admin.dm()[0]);
  expect([admin.everything().map(textOf), member.everything()]).toEqual([
    [expect.stringMatching(/could not report in its channel.*not a member of #uninvited/)],
    [],
  ]);
});

describe('on_failure', () => {
  const watched = (steps: string) => `trigger: { type: webhook }\non_failure: '#reports'\n${steps}`;

  test('tells its channel once of a run that has no conversation, whatever follows', async () => {
    const { hook, firstIn, reports, bot, runs } = await start(watched(ACT), {
      policies: [rule('freeze', 'fix', 'DENY')],
    });
    await hook();
    await firstIn('reports');
    await hook();
    await eventually(async () => (await runs())[0].alert?.count === 2);
    await eventually(async () => (await bot().app.store.outbox.staleRuns()).length === 0);
    expect(reports()).toEqual([expect.stringMatching(/CrashLoop.* · Denied\n.*Because of freeze/)]);
  });

  test('says nothing of a run that completes', async () => {
    const { hook, reports, bot, runs } = await start(watched(REPORT));
    await hook();
    await eventually(async () => (await runs())[0]?.status === 'completed');
    await eventually(async () => (await bot().app.store.outbox.staleRuns()).length === 0);
    expect(reports()).toEqual([]);
  });

  test("keeps a private run's cause out of the channel", async () => {
    const { member, firstIn, slack } = await start(`reply_to: dm\n${watched(ACT)}`, {
      policies: [rule('freeze', 'fix', 'DENY')],
    });
    await member.command('/respond');
    expect(textOf(await firstIn('reports'))).toContain(
      'for member · Denied\nThe details are private.',
    );
    await slack.until(() => member.dm().some((it) => textOf(it).includes('Because of freeze')));
    expect(JSON.stringify(member.messages('reports'))).not.toContain('freeze');
  });

  test('tells of a write in doubt, whose cause a private run keeps from the admins too', async () => {
    const { slack, admin, hook, firstIn } = await start(`reply_to: dm\n${watched(ACT)}`, {
      policies: [allow('fix')],
      answer: () => Promise.reject(new Error('hung up on row 7')),
    });
    await hook();
    expect(textOf(await firstIn('reports'))).toMatch(
      /Needs attention\nA write by fix may or may not/,
    );
    await admin.click(await slack.until(() => admin.dm()[0]), 'Mark done');
    await slack.until(() => textOf(admin.messages('reports')[0]).includes('Marked done by admin'));
    expect(JSON.stringify(slack.calls)).not.toContain('row 7');
  });
});
