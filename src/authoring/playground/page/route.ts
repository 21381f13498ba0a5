// The open conversation and thread, and which messages have been read.
import type { Conversation, Message } from '../stand-in/protocol.js';
import { forgetRequest, lastRequest, snapshot } from './session.js';

export interface Route {
  /** A conversation's id, or `home`. */
  id: string;
  thread?: string;
}

const FOLLOW_WITHIN_MS = 30_000;

export let route: Route = { id: '' };
/** The newest `ts` that has been on screen, by user and conversation. */
const readUpTo = new Map<string, string>();

export function setRoute(next: Route): void {
  route = next;
}

export function currentConversation(): Conversation | undefined {
  return snapshot.conversations.find(({ id }) => id === route.id);
}

export function isReply({ ts, thread_ts = ts }: Message): boolean {
  return thread_ts !== ts;
}

/** Keeps the route valid for a new snapshot, and marks its messages as read. */
export function syncRoute(): void {
  if (route.id !== 'home' && !currentConversation()) {
    // Each person has their own DM with the bot, so switching user in a DM opens the new user's.
    const dm = route.id.startsWith('D')
      ? snapshot.conversations.find(({ kind }) => kind === 'im')
      : undefined;
    route = { id: (dm ?? snapshot.conversations[0])?.id ?? 'home' };
  }
  followNewRun();
  readUpTo.set(`${snapshot.me} ${route.id}`, snapshot.messages.at(-1)?.ts ?? '');
}

export function unreadIn({ id, kind }: Conversation): number {
  const readTs = readUpTo.get(`${snapshot.me} ${id}`) ?? '';
  return snapshot.messages.filter(
    (message) =>
      message.channel === id &&
      message.ts > readTs &&
      message.user !== snapshot.me &&
      (kind === 'im' || !isReply(message)),
  ).length;
}

/** The route that a message's permalink points to. */
export function routeOf(url: URL): Route | undefined {
  const [, id, seconds, micros] = /^\/archives\/(\w+)\/p(\d+)(\d{6})$/.exec(url.pathname) ?? [];
  if (!id || url.port !== location.port) return undefined;
  return { id, thread: url.searchParams.get('thread_ts') ?? `${seconds}.${micros}` };
}

/** Opens the thread of the run that this person has just asked for. */
function followNewRun(): void {
  if (!lastRequest || Date.now() - lastRequest.at > FOLLOW_WITHIN_MS) return;
  const { afterTs } = lastRequest;
  const run = snapshot.messages.find(
    (message) => message.ts > afterTs && message.reply_count && isOwnRun(message),
  );
  if (!run) return;
  route = { id: run.channel, thread: run.ts };
  forgetRequest();
}

/** Whether the message is the bot's run line for this person, which mentions its requester. */
function isOwnRun({ user, blocks: [line] = [] }: Message): boolean {
  const [section] = line?.type === 'rich_text' ? line.elements : [];
  return (
    user === snapshot.bot.id &&
    section?.type === 'rich_text_section' &&
    section.elements.some((element) => element.type === 'user' && element.user_id === snapshot.me)
  );
}
