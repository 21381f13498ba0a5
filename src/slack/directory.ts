import type { UsergroupsListResponse, UsersInfoResponse } from '@slack/web-api';
import { SkillrailError } from '../core/errors.js';
import type { Person } from '../core/people.js';
import type { Clock, Directory, Fetch } from '../core/ports.js';
import { didYouMean } from '../core/wording.js';
import {
  identifyBot,
  lookupFailed,
  slackErrorCode,
  webClient,
  type SlackSettings,
} from './client.js';
import { LookupLimit } from './lookup-limit.js';
import { TtlCache } from './ttl-cache.js';
import { isPerson, isUserId } from './views/text.js';

type User = NonNullable<UsersInfoResponse['user']>;
type Group = NonNullable<UsergroupsListResponse['usergroups']>[number];

// How long someone keeps a role after losing it in Slack.
const CACHE_MS = 30_000;
const TIMEOUT_MS = 5000;

export function slackDirectory(
  settings: SlackSettings,
  { clock, fetch }: { clock: Clock; fetch: Fetch },
): Directory {
  const client = webClient(settings, { fetch, timeoutMs: TIMEOUT_MS });
  const ownTeam = new TtlCache<string | undefined>(clock, Infinity);
  const people = new TtlCache<Person | undefined>(clock, CACHE_MS);
  const groups = new TtlCache<Group[]>(clock, CACHE_MS);
  const channelNames = new TtlCache<string>(clock, CACHE_MS);
  const lastNames = new Map<string, string>();
  // Calls a minute, by each method's tier.
  const limits = {
    self: new LookupLimit(100, clock),
    byId: new LookupLimit(100, clock),
    byEmail: new LookupLimit(50, clock),
    groups: new LookupLimit(20, clock),
    channel: new LookupLimit(50, clock),
  };

  async function findUser(idOrEmail: string): Promise<User | undefined> {
    try {
      const { user } = await (isUserId(idOrEmail)
        ? limits.byId.call(() => client.users.info({ user: idOrEmail }))
        : limits.byEmail.call(() => client.users.lookupByEmail({ email: idOrEmail })));
      return user;
    } catch (error) {
      if (/^users?_not_found$/.test(slackErrorCode(error) ?? '')) return undefined;
      throw error;
    }
  }

  async function findPerson(idOrEmail: string): Promise<Person | undefined> {
    // A role may also list a service, which Slack does not know.
    if (!isPerson(idOrEmail)) return undefined;
    const [user, team] = await Promise.all([
      findUser(idOrEmail),
      ownTeam.get('', async () => (await limits.self.call(() => identifyBot(client))).team_id),
    ]);
    if (!user?.id) return undefined;
    const name = user.real_name ?? user.name;
    const email = user.profile?.email;
    const standing = standingOf(user, team);
    return { id: user.id, ...(name && { name }), ...(email && { email }), standing };
  }

  /** Lists all groups in one call: a call per group would hit the rate limit at ten groups. */
  async function listGroups(): Promise<Group[]> {
    const query = { include_users: true, include_disabled: true };
    try {
      return (await limits.groups.call(() => client.usergroups.list(query))).usergroups ?? [];
    } catch (error) {
      // A free plan has no user groups.
      if (/^(plan_upgrade_required|paid_teams_only)$/.test(slackErrorCode(error) ?? '')) return [];
      throw error;
    }
  }

  /** A channel that is gone keeps its last known name, if any. */
  async function findChannelName(channel: string): Promise<string> {
    try {
      const info = await limits.channel.call(() => client.conversations.info({ channel }));
      lastNames.set(channel, info.channel?.name ?? '');
    } catch (error) {
      if (!/^(channel_not_found|not_in_channel)$/.test(slackErrorCode(error) ?? '')) throw error;
    }
    return lastNames.get(channel) ?? '';
  }

  return {
    channelName: (id) =>
      channelNames
        .get(id, () => findChannelName(id))
        .catch((error: unknown) => lookupFailed(error, 'channels', `which channel ${id} is`)),
    find: (idOrEmail) =>
      people
        .get(idOrEmail, () => findPerson(idOrEmail))
        .catch((error: unknown) => lookupFailed(error, 'people', 'who this is')),
    groupMembers: (handle) =>
      groups.get('', listGroups).then(
        (all) => membersOf(handle, all),
        (error: unknown) => lookupFailed(error, 'user groups', `who is in @${handle}`),
      ),
  };
}

function membersOf(handle: string, groups: Group[]): string[] {
  const named = groups.filter((group) => group.handle === handle.toLowerCase());
  const enabled = named.find((group) => !group.date_delete);
  if (enabled) return enabled.users ?? [];
  if (named.length > 0) {
    throw new SkillrailError('not_configured', `The user group @${handle} is disabled.`, {
      fix: 'Enable it in Slack, or remove it from roles in the config.',
    });
  }
  const handles = groups.flatMap((group) => group.handle ?? []);
  throw new SkillrailError('not_configured', `Slack has no user group @${handle}.`, {
    fix: didYouMean(handle, handles) ?? 'Correct it under roles in the config.',
  });
}

function standingOf(user: User, ownTeam: string | undefined): Person['standing'] {
  if (user.deleted) return 'deactivated';
  // Slackbot does not call itself a bot.
  if (user.is_bot || user.id === 'USLACKBOT') return 'bot';
  // On Enterprise Grid a person has one `team_id` but may belong to several workspaces.
  const teams = [user.team_id, ...(user.enterprise_user?.teams ?? [])];
  if (!ownTeam || !teams.includes(ownTeam)) return 'external';
  return user.is_restricted || user.is_ultra_restricted ? 'guest' : 'member';
}
