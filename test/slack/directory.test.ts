import {
  startSlackStandIn,
  type SlackStandIn,
} from '../../src/authoring/playground/stand-in/index.js';
import { buildManifest, slackDirectory } from '../../src/slack/index.js';

let slack: SlackStandIn;
let now: number;

async function start({ emails = true } = {}) {
  now = 0;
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
    clock: { now: () => now, monotonic: () => now, sleep: async (ms) => void (now += ms) },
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
  expect(slack.calls.filter(({ method }) => method === 'usergroups.list')).toHaveLength(1);
  now += 30_000;
  expect(await directory.groupMembers('leads')).toEqual([]);
});

test.each(['outage', 'lost_reply'] as const)(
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

test('it waits out a short Retry-After, and sends nothing during a long one', async () => {
  const directory = await start();
  slack.faults.inject({ kind: 'rate_limit', method: 'users.info', times: 1 });
  expect(await directory.find('U01MEMBER')).toMatchObject({ standing: 'member' });
  expect(now).toBe(1000);
  slack.faults.inject({
    kind: 'rate_limit',
    method: 'users.info',
    times: 1,
    retryAfterSeconds: 20,
  });
  for (const id of ['U01GUEST', 'U01GUEST', 'U01FORMER'])
    await expect(directory.find(id)).rejects.toMatchObject({
      code: 'unavailable',
      retryAfterMs: 20_000,
    });
  expect(slack.calls.filter(({ method }) => method === 'users.info')).toHaveLength(3);
  now += 20_000;
  expect(await directory.find('U01GUEST')).toMatchObject({ standing: 'guest' });
});

test('it makes no more lookups in a minute than Slack allows', async () => {
  const directory = await start();
  await Promise.allSettled(Array.from({ length: 150 }, (_, n) => directory.find(`U01NOBODY${n}`)));
  expect(slack.calls.filter(({ method }) => method === 'users.info')).toHaveLength(100);
});

test('a misspelt group and a missing scope say how to mend them', async () => {
  const directory = await start({ emails: false });
  await expect(directory.groupMembers('laeds')).rejects.toMatchObject({
    fix: 'Did you mean "leads"?',
  });
  await expect(directory.find('member@example.com')).rejects.toMatchObject({
    fix: expect.stringContaining('skillrail manifest'),
  });
});
