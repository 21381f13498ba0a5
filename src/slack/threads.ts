import {
  WebAPIRateLimitedError,
  type ConversationsRepliesResponse,
  type WebClient,
} from '@slack/web-api';
import { messageOf, SkillrailError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { Clock, Directory, Fetch } from '../core/ports.js';
import type { ReadThread, Thread, ThreadQuery } from '../core/threads.js';
import {
  GRANT_SCOPES,
  isTokenProblem,
  slackErrorCode,
  webClient,
  type SlackSettings,
} from './client.js';
import type { SlackConversations } from './conversations.js';
import { unwrap } from './listeners/arguments.js';
import { toCard } from './read/card.js';
import { TtlCache } from './ttl-cache.js';

type Message = NonNullable<ConversationsRepliesResponse['messages']>[number] & {
  /** The name that an integration posts under. */
  username?: string;
};

type NameOf = (id: string) => Promise<string | undefined>;

const TIMEOUT_MS = 10_000;
// Outlasts a rate-limit wait, so that each retry of a crowded thread resolves more names.
const NAMES_MS = 15 * 60_000;
const PAGE_SIZE = 200;
const MENTION = /(?<!\w)@([UW][A-Z0-9_]{2,})\b/g;

interface Dependencies {
  clock: Clock;
  fetch: Fetch;
  directory: Directory;
  conversations: SlackConversations;
}

export function slackThreads(
  settings: SlackSettings,
  { clock, fetch, directory, conversations }: Dependencies,
): ReadThread {
  const client = webClient(settings, { fetch, timeoutMs: TIMEOUT_MS });
  const names = new TtlCache<string | undefined>(clock, NAMES_MS);
  const nameOf: NameOf = (id) => names.get(id, async () => (await directory.find(id))?.name);
  return async (reader, query) => {
    const seen = await conversations.seenBy(reader, query.channel);
    if (!seen) {
      // A missing channel gets the same error, so that nobody learns which channels exist.
      throw new SkillrailError(
        'denied',
        'That thread is not in a conversation that both you and Skillrail can see.',
        {
          fix: 'Link to a channel that you are in, and invite Skillrail to it with /invite @Skillrail.',
        },
      );
    }
    const messages = await repliesIn(client, query).catch(unread);
    return {
      messages: await withNames(messages.slice(0, query.limit), nameOf),
      truncated: messages.length > query.limit,
      private: seen.isPrivate,
    };
  };
}

async function repliesIn(
  client: WebClient,
  { channel, ts, limit }: ThreadQuery,
): Promise<Message[]> {
  // Slack repeats the first message on every page.
  const messages = new Map<string | undefined, Message>();
  let cursor: string | undefined;
  do {
    const page = await client.conversations.replies({ channel, ts, limit: PAGE_SIZE, cursor });
    for (const message of page.messages ?? []) messages.set(message.ts, message);
    cursor = page.response_metadata?.next_cursor;
  } while (cursor && messages.size <= limit);
  return [...messages.values()];
}

async function withNames(messages: Message[], nameOf: NameOf): Promise<Thread['messages']> {
  const said = messages.map((message) => ({ ...message, text: wordsOf(message) }));
  const ids = said.flatMap(({ user, text }) => [
    user,
    ...[...text.matchAll(MENTION)].map(([, id]) => id),
  ]);
  const names = new Map<string | undefined, string | undefined>();
  for (const id of new Set(ids)) if (id) names.set(id, await nameOf(id));

  return said.map(({ user, bot_profile, username, text, ts }) => ({
    author: names.get(user) ?? username ?? bot_profile?.name ?? user ?? 'An app',
    text: text.replace(MENTION, (_, id: string) => `@${names.get(id) ?? id}`),
    at: new Date(Number(ts) * 1000).toISOString(),
  }));
}

/** All that a message shows, with each mention as `@` and an id. */
function wordsOf({
  text = '',
  blocks = [],
  attachments = [],
  files = [],
  bot_id,
}: Message): string {
  // A typed message is whole in `text`, and its blocks only repeat it.
  const isTyped = !!text && !bot_id && blocks.every(({ type }) => String(type) === 'rich_text');
  const isPlain = isTyped || blocks.length === 0;
  const shown = { attachments, ...(!isPlain && { text, blocks }) };
  return [
    isPlain && unwrap(text.replace(/<(@\w+)(?:\|[^<>]*)?>/g, '$1')),
    ...toCard(shown as object as JsonObject).lines,
    ...files.map(({ title = 'deleted', name = title, preview }) =>
      preview ? `[file ${name}, which begins:]\n${preview}` : `[file ${name}, not read]`,
    ),
  ]
    .filter(Boolean)
    .join('\n');
}

function unread(error: unknown): never {
  const code = slackErrorCode(error);
  if (code === 'thread_not_found') {
    throw new SkillrailError('not_found', 'Slack has no such thread.', {
      fix: 'Copy its link again.',
    });
  }
  if (code === 'not_in_channel') {
    throw new SkillrailError('not_found', "Skillrail is not in that thread's channel.", {
      fix: 'Invite it with /invite @Skillrail.',
    });
  }
  throw new SkillrailError(
    'unavailable',
    `Slack did not give the thread (${code ?? messageOf(error)}).`,
    {
      fix: code === 'missing_scope' ? GRANT_SCOPES : 'Try again in a moment.',
      cause: error,
      summary: 'Slack did not give the thread',
      retryAfterMs: error instanceof WebAPIRateLimitedError ? error.retryAfter * 1000 : undefined,
      lasting: code === 'missing_scope' || isTokenProblem(code),
    },
  );
}
