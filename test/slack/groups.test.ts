import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { doctor, installed, lines } from '../cli/doctor/support.js';
import { eventually } from '../support/cli.js';
import { makeProject } from '../support/project.js';
import { startShop } from './shop.js';
import { startWorkspace } from './workspace.js';

const HELLO = "steps: [{ id: a, action: render, template: 'Hello', outputs: [text] }]";
const crowd = Array.from({ length: 150 }, (_, n) => ({
  id: `U02CROWD${n}`,
  name: `crowd${n}`,
  email: `crowd${n}@example.com`,
}));
const ids = crowd.map(({ id }) => id);

test.each([
  ['a user group', ['@approvers']],
  ['ids', ids],
  ['emails', crowd.map(({ email }) => email)],
])('150 approvers, listed by %s, are asked within the rate limits', async (_, admins) => {
  const { slack, member, cardOf, sees, notes, runs } = await startShop({
    admins,
    users: crowd,
    groups: [{ handle: 'approvers', members: ids }],
    extraScopes: ['users:read.email'],
    rateLimits: true,
  });
  await member.command('/refund many');
  await cardOf(slack.as(ids[0]));
  expect((await runs())[0].requests[0].asked).toHaveLength(150);
  // The last of them need not wait for a card.
  const last = slack.as(ids[149]);
  await last.command('/skillrail approvals');
  await last.click(await sees(last, 'Approval #1'), 'Approve');
  await sees(member, 'Run again');
  expect(notes()).toEqual(['many']);
  expect(slack.refusals).toEqual([]);
});

test('thirty user groups cost one call', async () => {
  const groups = ids.slice(0, 30).map((_, n) => ({ handle: `team${n}`, members: ['U01MEMBER'] }));
  const roles = Object.fromEntries(groups.map(({ handle }) => [handle, [`@${handle}`]]));
  const { slack, member, ended } = await startWorkspace({
    skills: { hello: `permissions: [team29]\n${HELLO}` },
    config: { roles },
    groups,
    rateLimits: true,
  });
  await member.command('/hello');
  expect((await ended(member)).text).toContain('Hello');
  expect(slack.calls.filter(({ method }) => method.startsWith('usergroups.'))).toHaveLength(1);
});

test.each([
  ['disabled', { disabled: true }, 'The user group @oncall is disabled'],
  ['renamed', { handle: 'on-call' }, 'Slack has no user group @oncall'],
])('a %s group grants nothing, locks nobody else out, and is named', async (_, change, words) => {
  const { slack, member, other, admin, ended, warnings } = await startWorkspace({
    skills: { hello: `permissions: [admin, sre]\n${HELLO}` },
    config: { roles: { admin: ['U01ADMIN'], sre: ['@oncall', '@leads'] } },
    groups: [
      { handle: 'oncall', members: ['U01MEMBER'] },
      { handle: 'leads', members: ['U01OTHER'] },
    ],
  });
  slack.changeGroup('oncall', change);
  await admin.command('/hello');
  await other.command('/hello', 'reports');
  await member.command('/hello');
  expect(member.ephemerals().map(textOf)).toEqual(lines(`holds no role.*${words}`));
  expect((await ended(admin)).text).toContain('Hello');
  expect((await ended(other, 'reports')).text).toContain('Hello');
  expect(warnings).toEqual(lines(words));
});

test('groups that the app has no scope to read lock nobody else out', async () => {
  const { admin, member, ended } = await startWorkspace({
    skills: { hello: `permissions: [admin, sre]\n${HELLO}` },
    config: { roles: { admin: ['U01ADMIN'], sre: ['@oncall'] } },
  });
  await member.command('/hello');
  expect(member.ephemerals().map(textOf)).toEqual(lines('holds no role.*lacks a scope'));
  await admin.command('/hello');
  expect((await ended(admin)).text).toContain('Hello');
});

test('an approval that only a disabled group could give says so', async () => {
  const { member, sees, notes } = await startShop({
    admins: ['@approvers'],
    groups: [{ handle: 'approvers', members: ['U01ADMIN'], disabled: true }],
  });
  await member.command('/refund none');
  expect(textOf(await sees(member, '@approvers is disabled'))).toContain('0 people');
  expect(notes()).toEqual([]);
});

test('doctor fails a disabled group, and counts a large one', async () => {
  const project = makeProject({ config: { roles: { admin: ['@all'], member: ['@old'] } } });
  const groups = [
    { handle: 'all', members: ids },
    { handle: 'old', members: ['UMEMBER'], disabled: true },
  ];
  const { env } = await installed(project, { people: crowd, groups, rateLimits: true });
  expect((await doctor(project, env)).of('roles').slice(0, 2)).toEqual(
    lines(/^ok roles.admin: It has 150 holders/, /^failed roles.member: .*@old is disabled/),
  );
});

test('a thread of more people than can be looked up in a minute is read in two', async () => {
  const { slack, member, clock, runs, bot } = await startWorkspace({
    skills: {
      read: `inputs: [{ name: link }]
steps: [{ id: a, action: slack_read_thread, permalink: '{{ inputs.link }}', outputs: [messages] }]`,
    },
    users: crowd,
  });
  const first = member.say('Who is in?', 'reports');
  for (const id of ids) slack.as(id).say('Me', 'reports', first);
  const link = `https://example.slack.com/archives/${first.channel}/p${first.ts.replace('.', '')}`;
  await member.command(`/read ${link}`);
  await eventually(async () => (await runs())[0]?.delays.length);
  clock.jump(61_000);
  const [{ id }] = await eventually(async () => (await runs())[0].endedAt && runs());
  expect((await bot().app.runs.outputs(id)).messages.at(-1).author).toBe('crowd149');
});
