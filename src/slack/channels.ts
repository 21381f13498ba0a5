import type {
  ConversationsListResponse,
  UsersConversationsResponse,
  WebClient,
} from '@slack/web-api';
import { SkillrailError } from '../core/errors.js';
import type { Clock } from '../core/ports.js';
import { slackErrorCode } from './client.js';
import { isChannelId } from './views/text.js';

/** A listing idle for longer is restarted, since the bot may have been invited meanwhile. */
const RESUME_WITHIN_MS = 60_000;

type Method = 'users.conversations' | 'conversations.list';
/** Sends a call within its method's rate limit. */
type Pace = <T>(method: Method, send: () => Promise<T>) => Promise<T>;

interface Listing {
  ids: Map<string, string>;
  method: Method;
  cursor?: string | undefined;
  nextPage?: Promise<void> | undefined;
  lastPageAt: number;
  isComplete: boolean;
}

/** Finds the bot's channels by name. Searches share one listing, which resumes after a failure. */
export class Channels {
  readonly #client: WebClient;
  readonly #pace: Pace;
  readonly #clock: Clock;
  #listing: Listing | undefined;

  constructor(client: WebClient, clock: Clock, pace: Pace) {
    this.#client = client;
    this.#pace = pace;
    this.#clock = clock;
  }

  /** The id of a channel that is given by id or by name. */
  async idOf(reference: string): Promise<string> {
    if (isChannelId(reference)) return reference;
    const name = channelNameIn(reference);
    const listing = this.#currentListing();
    while (!listing.ids.has(name) && !listing.isComplete) {
      listing.nextPage ??= this.#readPage(listing).finally(() => (listing.nextPage = undefined));
      await listing.nextPage;
    }
    const id = listing.ids.get(name);
    if (id) return id;
    throw new SkillrailError(
      'not_found',
      `Skillrail is not a member of #${name}, or there is no channel named #${name}.`,
      {
        fix: 'Check the name or create the channel, then type /invite @Skillrail there.',
      },
    );
  }

  #currentListing(): Listing {
    const [last, now] = [this.#listing, this.#clock.monotonic()];
    if (last && !last.isComplete && (last.nextPage || now - last.lastPageAt < RESUME_WITHIN_MS))
      return last;
    return (this.#listing = {
      ids: new Map(),
      method: 'users.conversations',
      lastPageAt: now,
      isComplete: false,
    });
  }

  async #readPage(listing: Listing): Promise<void> {
    const { method, cursor } = listing;
    const { users, conversations } = this.#client;
    const query = { types: 'public_channel,private_channel', limit: 999, cursor };
    const page = await this.#pace<UsersConversationsResponse | ConversationsListResponse>(
      method,
      () =>
        method === 'users.conversations' ? users.conversations(query) : conversations.list(query),
    ).catch((error: unknown) => {
      if (slackErrorCode(error) !== 'invalid_cursor') throw error;
      listing.cursor = undefined;
      throw new SkillrailError('unavailable', 'Slack lost its place in the list of channels.');
    });
    for (const { id, name } of page.channels ?? []) if (id && name) listing.ids.set(name, id);
    listing.cursor = page.response_metadata?.next_cursor || undefined;
    // Listing the workspace takes minutes, and helps only if the bot may post without joining.
    const goesOn =
      method === 'users.conversations' &&
      page.response_metadata?.scopes?.includes('chat:write.public');
    if (!listing.cursor && goesOn) listing.method = 'conversations.list';
    listing.isComplete = !listing.cursor && !goesOn;
    listing.lastPageAt = this.#clock.monotonic();
  }
}

/** As Slack spells it: `#Ops` is `ops`. */
export function channelNameIn(reference: string): string {
  return reference.replace(/^#/, '').toLowerCase();
}
