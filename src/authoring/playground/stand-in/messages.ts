import { pingTargets, type Ping } from './pings.js';
import type { Content, Conversation, Message } from './protocol.js';
import type { SocketMode } from './socket-mode.js';
import { APP_ID, BOT_ID, BOT_USER_ID, familyOf, hasBot, type Workspace } from './workspace.js';

export type Draft = Omit<Message, 'type' | 'channel' | 'ts'>;

export const FROM_BOT = { user: BOT_USER_ID, bot_id: BOT_ID };
const CHANNEL_TYPE = { public: 'channel', private: 'group', im: 'im', mpim: 'mpim' };

export function isReply(message: Message): boolean {
  return message.thread_ts !== undefined && message.thread_ts !== message.ts;
}

export function showsInChannel(message: Message): boolean {
  return !isReply(message) || message.subtype === 'thread_broadcast';
}

/** Every message in the workspace. Changes go out as events, to an app that subscribes to them. */
export class Messages {
  readonly pings: Ping[] = [];
  readonly #workspace: Workspace;
  readonly #socket: SocketMode;
  /** Oldest first. A `ts` is unique across channels here. */
  readonly #byTs = new Map<string, Message>();
  #lastMicros = 0;

  constructor(workspace: Workspace, socket: SocketMode) {
    this.#workspace = workspace;
    this.#socket = socket;
  }

  all(): Message[] {
    return [...this.#byTs.values()];
  }

  /** A conversation's messages as the Web API sees them, without ephemeral ones. */
  history(channel: string): Message[] {
    return this.all().filter((message) => message.channel === channel && !message.visibleTo);
  }

  find(channel: string, ts: string): Message | undefined {
    const message = this.#byTs.get(ts);
    return message?.channel === channel ? message : undefined;
  }

  newTs(): string {
    this.#lastMicros = Math.max(
      this.#lastMicros + 1,
      Math.floor(this.#workspace.clock.now()) * 1000,
    );
    return `${Math.floor(this.#lastMicros / 1e6)}.${String(this.#lastMicros % 1e6).padStart(6, '0')}`;
  }

  /**
   * As in Slack, a reply to a reply joins that thread, and a reply to no message goes to the
   * channel.
   */
  post(conversation: Conversation, { thread_ts, ...draft }: Draft, linkNames = false): Message {
    const repliedTo = this.find(conversation.id, thread_ts ?? '');
    const parent =
      repliedTo && !repliedTo.visibleTo
        ? this.#byTs.get(repliedTo.thread_ts ?? repliedTo.ts)
        : undefined;
    const message: Message = {
      type: 'message',
      ...draft,
      channel: conversation.id,
      ts: this.newTs(),
      ...(parent && { thread_ts: parent.ts }),
    };
    this.#store(message, linkNames);
    if (!message.visibleTo) {
      this.#announce(message, { ...message, ...(message.bot_id === BOT_ID && { app_id: APP_ID }) });
      this.#announceMention(message, conversation);
      if (parent)
        this.#replace(parent, {
          ...parent,
          thread_ts: parent.ts,
          reply_count: (parent.reply_count ?? 0) + 1,
        });
    }
    this.#workspace.changed();
    return message;
  }

  /** New content without blocks removes them; attachments and metadata stay unless replaced. */
  edit(previous: Message, content: Content, linkNames = false): Message {
    const { blocks: _replaced, ...kept } = previous;
    const message = { ...kept, ...content, edited: { user: BOT_USER_ID, ts: this.newTs() } };
    this.#replace(previous, message, linkNames);
    this.#workspace.changed();
    return message;
  }

  delete(message: Message): void {
    this.#byTs.delete(message.ts);
    const parent =
      isReply(message) && !message.visibleTo && this.#byTs.get(message.thread_ts ?? '');
    if (parent) this.#replace(parent, { ...parent, reply_count: (parent.reply_count ?? 1) - 1 });
    this.#announce(message, {
      subtype: 'message_deleted',
      hidden: true,
      ts: this.newTs(),
      deleted_ts: message.ts,
      previous_message: message,
    });
    this.#workspace.changed();
  }

  #replace(previous: Message, message: Message, linkNames = false): void {
    this.#store(message, linkNames);
    this.#announce(message, {
      subtype: 'message_changed',
      hidden: true,
      ts: this.newTs(),
      message,
      previous_message: previous,
    });
  }

  #store(message: Message, linkNames: boolean): void {
    const { channel, ts } = message;
    this.#byTs.set(ts, message);
    if (message.visibleTo) return;
    for (const target of pingTargets(message, linkNames)) {
      const known = this.pings.some((ping) => ping.ts === ts && ping.target === target);
      if (!known) this.pings.push({ channel, ts, target });
    }
  }

  /** As in Slack, `app_mention` is sent in addition to the message event, and never from a DM. */
  #announceMention(message: Message, conversation: Conversation): void {
    if (!message.text.includes(`<@${BOT_USER_ID}>`)) return;
    if (conversation.kind === 'im' || !hasBot(conversation)) return;
    if (!this.#workspace.subscribesTo('app_mention')) return;
    if (!this.#workspace.scopes.includes('app_mentions:read')) return;
    const event = { ...message, type: 'app_mention', event_ts: message.ts };
    void this.#socket.emit(event, conversation.extShared);
  }

  #announce(about: Message, fields: { ts: string } & Record<string, unknown>): void {
    const conversation = this.#workspace.find(about.channel);
    if (!conversation || !hasBot(conversation) || about.visibleTo) return;
    const family = familyOf(conversation);
    if (!this.#workspace.subscribesTo(`message.${family}`)) return;
    if (!this.#workspace.scopes.includes(`${family}:history`)) return;
    void this.#socket.emit(
      {
        ...fields,
        type: 'message',
        channel: conversation.id,
        channel_type: CHANNEL_TYPE[conversation.kind],
        event_ts: fields.ts,
      },
      conversation.extShared,
    );
  }
}
