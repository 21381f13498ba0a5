import { EventEmitter } from 'node:events';
import type { Clock } from '../../../core/ports.js';
import { systemClock } from '../../../core/system.js';
import type { ChannelSpec, Manifest, StandInOptions } from './options.js';
import type { Conversation, GroupSpec, UserSpec } from './protocol.js';
import { Refusal, refuse } from './refusal.js';

export const TEAM = { id: 'T0PLAYGROUND', domain: 'playground' };
export const APP_ID = 'A0PLAYGROUND';
export const BOT_ID = 'B0PLAYGROUND';
export const BOT_USER_ID = 'U0PLAYGROUNDBOT';
const OTHER_TEAM_ID = 'T0ELSEWHERE';
const SCOPE_PREFIX = { public: 'channels', private: 'groups', im: 'im', mpim: 'mpim' };

export function teamOf(user: UserSpec): string {
  return user.otherTeam ? OTHER_TEAM_ID : TEAM.id;
}

/** The users, groups and conversations, and what the app's manifest lets it do. */
export class Workspace {
  manifest: Manifest;
  readonly clock: Clock;
  readonly url: string;
  readonly botName: string;
  readonly users: UserSpec[];
  readonly groups: Required<GroupSpec>[];
  readonly conversations: Conversation[] = [];
  /** The manifest when the app was last installed, which is when scopes are granted. */
  #installed: Manifest;
  readonly #changes = new EventEmitter().setMaxListeners(0);
  #lastId = 0;

  constructor(options: StandInOptions, url: string) {
    const { manifest } = options;
    this.manifest = manifest;
    this.#installed = manifest;
    this.clock = options.clock ?? systemClock;
    this.url = url;
    this.botName = manifest.features?.bot_user?.display_name ?? manifest.display_information.name;
    this.users = options.users.map((user) => ({ ...user }));
    this.groups = (options.groups ?? []).map((group) => ({
      disabled: false,
      ...group,
      id: group.id ?? this.newId('S'),
    }));
    for (const channel of options.channels) this.addChannel(channel);
    for (const user of this.users) {
      this.conversations.push({
        id: this.newId('D'),
        name: this.botName,
        kind: 'im',
        topic: '',
        extShared: false,
        members: [user.id, BOT_USER_ID],
      });
    }
  }

  addChannel(channel: ChannelSpec): void {
    if (this.find(channel.name)) return;
    this.conversations.push({
      id: channel.id ?? this.newId('C'),
      name: channel.name,
      kind: channel.groupDm ? 'mpim' : channel.private ? 'private' : 'public',
      topic: channel.topic ?? '',
      extShared: channel.extShared ?? false,
      members: [
        ...(channel.members ?? this.users.map((user) => user.id)),
        ...(channel.botIsMember === false ? [] : [BOT_USER_ID]),
      ],
    });
    this.changed();
  }

  install(manifest: Manifest): void {
    this.manifest = manifest;
    this.#installed = manifest;
    this.changed();
  }

  newId(prefix: string): string {
    return `${prefix}${String(++this.#lastId).padStart(10, '0')}`;
  }

  changed(): void {
    this.#changes.emit('change');
  }

  /** Returns the function that stops listening. */
  onChange(listener: () => void): () => void {
    this.#changes.on('change', listener);
    return () => this.#changes.off('change', listener);
  }

  user(id: string): UserSpec {
    return this.users.find((user) => user.id === id) ?? refuse('user_not_found', id);
  }

  /** Finds a conversation by id, `name` or `#name`. */
  find(reference: string): Conversation | undefined {
    const wanted = reference.replace(/^#/, '');
    return this.conversations.find(
      ({ id, name, kind }) => id === reference || (kind !== 'im' && name === wanted),
    );
  }

  /** Like `find`, but refuses an unknown conversation. */
  conversation(reference: string): Conversation {
    return this.find(reference) ?? refuse('channel_not_found', reference);
  }

  dmOf(userId: string): Conversation {
    const dm = this.conversations.find(
      ({ kind, members }) => kind === 'im' && members[0] === userId,
    );
    return dm ?? refuse('user_not_found', userId);
  }

  /** A private channel without the bot is refused as `channel_not_found`. */
  seenByBot(id: string): Conversation {
    const found = this.conversations.find((conversation) => conversation.id === id);
    return found && (found.kind === 'public' || hasBot(found))
      ? found
      : refuse('channel_not_found', id);
  }

  joinedByBot(id: string): Conversation {
    const conversation = this.seenByBot(id);
    return hasBot(conversation) ? conversation : refuse('not_in_channel', `#${conversation.name}`);
  }

  get scopes(): readonly string[] {
    return this.#installed.oauth_config?.scopes?.bot ?? [];
  }

  requireScope(needed: string): void {
    if (this.scopes.includes(needed)) return;
    throw new Refusal('missing_scope', [`needs ${needed}`], {
      needed,
      provided: this.scopes.join(','),
    });
  }

  subscribesTo(event: string): boolean {
    return this.manifest.settings?.event_subscriptions?.bot_events?.includes(event) ?? false;
  }
}

export function hasBot(conversation: Conversation): boolean {
  return conversation.members.includes(BOT_USER_ID);
}

/** `channels`, `groups`, `im` or `mpim`: how scopes and events name a kind of conversation. */
export function familyOf({ kind }: Pick<Conversation, 'kind'>): string {
  return SCOPE_PREFIX[kind];
}
