import type { WebClient } from '@slack/web-api';
import { isDirect, type Conversations } from '../core/conversations.js';
import { SkillrailError, unlessNotFound } from '../core/errors.js';
import type { Person } from '../core/people.js';
import type { Clock, Fetch } from '../core/ports.js';
import { Channels } from './channels.js';
import { lookupFailed, slackErrorCode, webClient, type SlackSettings } from './client.js';
import { LookupLimit } from './lookup-limit.js';
import { TtlCache } from './ttl-cache.js';

type Someone = Pick<Person, 'id' | 'standing'>;

const TIMEOUT_MS = 5000;
const CACHE_MS = 30_000;
const PAGE_SIZE = 999;

/** Checks who can see a conversation, since the bot sees more than any one person does. */
export class SlackConversations implements Conversations {
  readonly #client: WebClient;
  readonly #channels: Channels;
  readonly #limits: Record<'info' | 'members' | 'open', LookupLimit>;
  readonly #found: TtlCache<{ id: string; isPrivate: boolean }>;

  constructor(settings: SlackSettings, { clock, fetch }: { clock: Clock; fetch: Fetch }) {
    const limit = (perMinute: number): LookupLimit => new LookupLimit(perMinute, clock);
    const listing = limit(50);
    this.#client = webClient(settings, { fetch, timeoutMs: TIMEOUT_MS });
    this.#channels = new Channels(this.#client, clock, (_, send) => listing.call(send));
    this.#limits = { info: limit(50), members: limit(100), open: limit(50) };
    this.#found = new TtlCache(clock, CACHE_MS);
  }

  async find(reference: string): Promise<{ id: string; isPrivate: boolean }> {
    return (await this.#seenByBot(reference)) ?? { id: reference, isPrivate: true };
  }

  async assertMayWrite(writer: Someone, reference: string): Promise<void> {
    const found = await this.#seenByBot(reference);
    const isOpen = !found?.isPrivate && ['member', 'service'].includes(writer.standing);
    if (found && (isOpen || (await this.#isIn(writer, found.id)))) return;
    // A missing channel gets the same error, so that nobody learns which channels exist.
    throw new SkillrailError(
      'denied',
      `${reference} is not a conversation that both the requester and Skillrail can see.`,
      {
        fix: "Choose a channel that you are in, and type /invite @Skillrail there. A skill's author can name any channel in the skill.",
      },
    );
  }

  /** Undefined if the reader cannot see the channel. Not cached: new messages may be private. */
  async seenBy(reader: Someone, channel: string): Promise<{ isPrivate: boolean } | undefined> {
    if (reader.standing !== 'member' && reader.standing !== 'guest') return undefined;
    const found = await this.#lookUp(channel).catch(unlessNotFound);
    const isOpen = !found?.isPrivate && reader.standing === 'member';
    return found && (isOpen || (await this.#isIn(reader, found.id))) ? found : undefined;
  }

  /** A miss is not cached, so that inviting the bot helps at once. */
  #seenByBot(reference: string): Promise<{ id: string; isPrivate: boolean } | undefined> {
    return this.#found.get(reference, () => this.#lookUp(reference)).catch(unlessNotFound);
  }

  async #lookUp(reference: string): Promise<{ id: string; isPrivate: boolean }> {
    if (isDirect(reference)) return { id: reference, isPrivate: true };
    const id = await this.#channels.idOf(reference).catch(channelLookupFailed);
    const { channel } = await this.#limits.info
      .call(() => this.#client.conversations.info({ channel: id }))
      .catch(channelLookupFailed);
    return { id, isPrivate: !(channel?.is_channel && channel.is_private === false) };
  }

  async #isIn({ id, standing }: Someone, channel: string): Promise<boolean> {
    if (standing !== 'member' && standing !== 'guest') return false;
    if (channel === id) return true;
    const { conversations } = this.#client;
    if (isDirect(channel)) {
      const open = this.#limits.open.call(() => conversations.open({ users: id }));
      return (await open.catch(channelLookupFailed)).channel?.id === channel;
    }
    let cursor: string | undefined;
    do {
      const query = { channel, limit: PAGE_SIZE, cursor };
      const members = this.#limits.members.call(() => conversations.members(query));
      const page = await members.catch(channelLookupFailed).catch(unlessNotFound);
      if (page?.members?.includes(id)) return true;
      cursor = page?.response_metadata?.next_cursor;
    } while (cursor);
    return false;
  }
}

function channelLookupFailed(error: unknown): never {
  const code = slackErrorCode(error);
  // An app that was not given the scopes for group DMs cannot see one.
  const isGroupDm = code === 'missing_scope' && neededScope(error).startsWith('mpim:');
  if (code === 'channel_not_found' || isGroupDm)
    throw new SkillrailError('not_found', 'Skillrail cannot see that conversation.');
  return lookupFailed(error, 'channels', 'who can see that conversation');
}

function neededScope(error: unknown): string {
  return (error as { data?: { needed?: string } }).data?.needed ?? '';
}
