import { WebAPIRateLimitedError, type UsersInfoResponse } from '@slack/web-api';
import { messageOf, SkillrailError } from '../core/errors.js';
import type { Person } from '../core/people.js';
import type { Clock, Directory, Fetch } from '../core/ports.js';
import { didYouMean } from '../core/wording.js';
import { BriefCache } from './brief-cache.js';
import { GRANT_SCOPES, slackErrorCode, webClient, type SlackSettings } from './client.js';
import { isPerson, isUserId } from './views/text.js';

type User = NonNullable<UsersInfoResponse['user']>;

// How long someone keeps a role after losing it in Slack.
const CACHE_MS = 30_000;
const TIMEOUT_MS = 5000;

export function slackDirectory(
  settings: SlackSettings,
  { clock, fetch }: { clock: Clock; fetch: Fetch },
): Directory {
  const client = webClient(settings, { fetch, timeoutMs: TIMEOUT_MS });
  const ownTeam = new BriefCache<string | undefined>(clock, Infinity);
  const people = new BriefCache<Person | undefined>(clock, CACHE_MS);
  const groupIds = new BriefCache<Map<string, string | undefined>>(clock, CACHE_MS);
  const members = new BriefCache<string[]>(clock, CACHE_MS);
  const channelNames = new BriefCache<string>(clock, CACHE_MS);
  const lastNames = new Map<string, string>();

  async function findUser(idOrEmail: string): Promise<User | undefined> {
    try {
      if (isUserId(idOrEmail)) return (await client.users.info({ user: idOrEmail })).user;
      return (await client.users.lookupByEmail({ email: idOrEmail })).user;
    } catch (error) {
      if (/^users?_not_found$/.test(slackErrorCode(error) ?? '')) return undefined;
      throw error;
    }
  }

  async function findPerson(idOrEmail: string): Promise<Person | undefined> {
    // A service's name, which a role may list.
    if (!isPerson(idOrEmail)) return undefined;
    const [user, team] = await Promise.all([
      findUser(idOrEmail),
      ownTeam.get('', async () => (await client.auth.test()).team_id),
    ]);
    if (!user?.id) return undefined;
    const name = user.real_name ?? user.name;
    const email = user.profile?.email;
    const standing = standingOf(user, team);
    return { id: user.id, ...(name && { name }), ...(email && { email }), standing };
  }

  async function findMembers(handle: string): Promise<string[]> {
    const ids = await groupIds.get('', async () => {
      const { usergroups = [] } = await client.usergroups.list();
      return new Map(usergroups.map((group) => [group.handle ?? '', group.id]));
    });
    const usergroup = ids.get(handle.toLowerCase());
    if (!usergroup) {
      throw new SkillrailError('not_configured', `Slack has no user group @${handle}.`, {
        fix: didYouMean(handle, ids.keys()) ?? 'Correct it under roles in the config.',
      });
    }
    return (await client.usergroups.users.list({ usergroup })).users ?? [];
  }

  /** A channel that is gone for good keeps the name that it last had here, or has none. */
  async function findChannelName(channel: string): Promise<string> {
    try {
      lastNames.set(channel, (await client.conversations.info({ channel })).channel?.name ?? '');
    } catch (error) {
      if (!/^(channel_not_found|not_in_channel)$/.test(slackErrorCode(error) ?? '')) throw error;
    }
    return lastNames.get(channel) ?? '';
  }

  return {
    channelName: (id) =>
      channelNames
        .get(id, () => findChannelName(id))
        .catch((error: unknown) => unanswered(error, 'channels', `which channel ${id} is`)),
    find: (idOrEmail) => people.get(idOrEmail, () => findPerson(idOrEmail)).catch(unanswered),
    groupMembers: (handle) => members.get(handle, () => findMembers(handle)).catch(unanswered),
  };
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

function unanswered(error: unknown, things = 'people', question = 'who this is'): never {
  if (error instanceof SkillrailError) throw error;
  const code = slackErrorCode(error);
  if (code === 'missing_scope') {
    throw new SkillrailError(
      'not_configured',
      `The Slack app lacks a scope to look ${things} up.`,
      {
        fix: GRANT_SCOPES,
        cause: error,
      },
    );
  }
  const retryAfterMs =
    error instanceof WebAPIRateLimitedError ? error.retryAfter * 1000 : undefined;
  throw new SkillrailError(
    'unavailable',
    `Slack did not say ${question} (${code ?? messageOf(error)}).`,
    { fix: 'Try again in a moment.', cause: error, retryAfterMs },
  );
}
