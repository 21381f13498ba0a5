import { systemClock } from '../../src/core/system.js';
import { startSlackStandIn, type SlackStandIn } from '../../src/playground/stand-in/index.js';
import { buildManifest, slackDirectory } from '../../src/slack/index.js';

let slack: SlackStandIn;
let now = 0;

async function start({ emails = true } = {}) {
  slack = await startSlackStandIn({
    manifest: buildManifest([], { emails, userGroups: true }).manifest,
    channels: [{ name: 'alerts' }],
    groups: [{ handle: 'leads', members: ['U01MEMBER'] }],
    users: [
      { id: 'U01MEMBER', name: 'member', email: 'member@example.com' },
      { id: 'U01GUEST', name: 'guest', guest: true },
      { id: 'U01OUTSIDER', name: 'outsider', otherTeam: true },
      { id: 'U01FORMER', name: 'former', deactivated: true },
    ],
  });
  return slackDirectory(slack, {
    clock: { ...systemClock, now: () => now, monotonic: () => now },
    fetch,
  });
}

afterEach(() => slack.close());

test("a service's name is not found, without asking Slack", async () => {
  const directory = await start();
  expect(await directory.find('oncall-bot')).toBeUndefined();
  expect(slack.calls).toEqual([]);
});

test('names a channel from its cache, throws in an outage, and lets go of one that is gone', async () => {
  const directory = await start();
  const { id } = slack.channel('alerts');
  expect(await directory.channelName!(id)).toBe('alerts');
  expect(await directory.channelName!('C01GONE')).toBe('');
  slack.faults.inject({ kind: 'outage' });
  expect(await directory.channelName!(id)).toBe('alerts');
  now += 31_000;
  await expect(directory.channelName!(id)).rejects.toMatchObject({ code: 'unavailable' });
});

test('tells members from guests, outsiders, former members and bots', async () => {
  const directory = await start();
  const ids = ['Member@example.com', 'U01GUEST', 'U01OUTSIDER', 'U01FORMER', slack.botUserId];
  const people = await Promise.all(ids.map((id) => directory.find(id)));
  expect(people.map((person) => person?.standing)).toEqual([
    'member',
    'guest',
    'external',
    'deactivated',
    'bot',
  ]);
  expect(people[0]).toMatchObject({ id: 'U01MEMBER', email: 'member@example.com' });
  for (const unknown of ['U01NOBODY', 'nobody@example.com', 'member']) {
    expect(await directory.find(unknown)).toBeUndefined();
  }
});

test('shares one lookup among callers, and asks again after half a minute', async () => {
  const directory = await start();
  await Promise.all([directory.groupMembers('leads'), directory.groupMembers('leads')]);
  slack.changeGroup('leads', { members: [] });
  expect(await directory.groupMembers('leads')).toEqual(['U01MEMBER']);
  expect(slack.calls.filter(({ method }) => method === 'usergroups.users.list')).toHaveLength(1);
  now += 30_000;
  expect(await directory.groupMembers('leads')).toEqual([]);
});

test.each(['outage', 'rate_limit', 'lost_reply'] as const)(
  'after %s it throws, with no old answer and no memory of the failure',
  async (kind) => {
    const directory = await start();
    await directory.find('U01MEMBER');
    now += 30_000;
    slack.faults.inject({ kind, method: 'users.info', times: 1 });
    await expect(directory.find('U01MEMBER')).rejects.toMatchObject({ code: 'unavailable' });
    expect(await directory.find('U01MEMBER')).toMatchObject({ standing: 'member' });
  },
);

test('a misspelt group and a missing scope say how to mend them', async () => {
  const directory = await start({ emails: false });
  await expect(directory.groupMembers('laeds')).rejects.toMatchObject({
    fix: 'Did you mean "leads"?',
  });
  await expect(directory.find('member@example.com')).rejects.toMatchObject({
    fix: expect.stringContaining('skillrail manifest'),
  });
});
