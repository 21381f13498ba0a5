// Where the person is looking, and what they have read.
import type { Conversation, Message } from '../protocol.js';
import { forgetRequest, lastRequest, snapshot } from './session.js';

export interface Place {
  /** A conversation's id, or `home`. */
  id: string;
  thread?: string;
}

const FOLLOW_WITHIN_MS = 30_000;

export let place: Place = { id: '' };
/** The newest `ts` that has been on screen, by user and conversation. */
const readUpTo = new Map<string, string>();

export function moveTo(next: Place): void {
  place = next;
}

export function currentConversation(): Conversation | undefined {
  return snapshot.conversations.find(({ id }) => id === place.id);
}

export function isReply({ ts, thread_ts = ts }: Message): boolean {
  return thread_ts !== ts;
}

/** Keeps the place valid for a new snapshot, and marks it as read. */
export function settle(): void {
  if (place.id !== 'home' && !currentConversation()) {
    // Each person has their own DM, so someone who switches user in one lands in the other.
    const dm = place.id.startsWith('D')
      ? snapshot.conversations.find(({ kind }) => kind === 'im')
      : undefined;
    place = { id: (dm ?? snapshot.conversations[0])?.id ?? 'home' };
  }
  followNewRun();
  readUpTo.set(`${snapshot.me} ${place.id}`, snapshot.messages.at(-1)?.ts ?? '');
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

/** The place that a message's permalink points to. */
export function placeOf(url: URL): Place | undefined {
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
  place = { id: run.channel, thread: run.ts };
  forgetRequest();
}

/** The bot's line for a run names whom it is for. */
function isOwnRun({ user, blocks: [line] = [] }: Message): boolean {
  const [section] = line?.type === 'rich_text' ? line.elements : [];
  return (
    user === snapshot.bot.id &&
    section?.type === 'rich_text_section' &&
    section.elements.some((element) => element.type === 'user' && element.user_id === snapshot.me)
  );
}
