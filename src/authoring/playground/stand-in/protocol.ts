// Types shared by the stand-in and its browser page. Types only, since the page never loads this
// file.
import type {
  ActionsBlock,
  HomeView,
  InputBlock,
  KnownBlock,
  MessageAttachment,
  MessageMetadata,
  ModalView,
  SectionBlock,
} from '@slack/types';

export interface UserSpec {
  id: string;
  name: string;
  realName?: string;
  email?: string;
  title?: string;
  guest?: boolean;
  /** The user is from another workspace, and appears in a shared channel. */
  otherTeam?: boolean;
  deactivated?: boolean;
}

export interface GroupSpec {
  id?: string;
  handle: string;
  members: readonly string[];
  disabled?: boolean;
}

export interface Conversation {
  id: string;
  /** For a DM, the bot's name. */
  name: string;
  kind: 'public' | 'private' | 'im' | 'mpim';
  topic: string;
  extShared: boolean;
  /** User ids, including the bot's when it is a member. */
  members: string[];
}

export interface SharedFile {
  id: string;
  name: string;
  title: string;
  mimetype: string;
  size: number;
  url_private: string;
  permalink: string;
}

export interface Attachment extends Omit<MessageAttachment, 'blocks'> {
  blocks?: KnownBlock[];
}

export interface Content {
  text: string;
  blocks?: KnownBlock[];
  attachments?: Attachment[];
  metadata?: MessageMetadata;
}

/** An immutable version of a message. An edit or a reply replaces it with a new object. */
export interface Message extends Content {
  type: 'message';
  channel: string;
  ts: string;
  /** The parent's `ts`. As in Slack, a parent with replies carries its own. */
  thread_ts?: string;
  reply_count?: number;
  subtype?: 'bot_message' | 'file_share' | 'thread_broadcast';
  user?: string;
  bot_id?: string;
  username?: string;
  edited?: { user: string; ts: string };
  files?: SharedFile[];
  /** Set on an ephemeral message: the one user who sees it. */
  visibleTo?: string;
}

type Stored<Definition> = Omit<Definition, 'blocks'> & {
  id: string;
  hash: string;
  blocks: KnownBlock[];
};
export type Modal = Stored<ModalView> & { root_view_id: string; previous_view_id: string | null };
export type Home = Stored<HomeView>;
export type View = Modal | Home;

export type BlockElement =
  ActionsBlock['elements'][number] | InputBlock['element'] | NonNullable<SectionBlock['accessory']>;

/**
 * A typed or picked value. Options are given by value or label, people and channels by id or name.
 */
export type Entry = string | number | readonly string[] | null;

/** Entries by the label or block id of their field. */
export type Entries = Record<string, Entry>;

export interface ControlId {
  blockId: string;
  actionId: string;
}

export interface Fault {
  /** `lost_reply` applies the call, then cuts the connection before answering. */
  kind: 'rate_limit' | 'outage' | 'lost_reply';
  /** A Web API method, `upload` or `response_url`. By default, all of them. */
  method?: string;
  /** How many calls fail. By default, every call until the fault is cleared. */
  times?: number;
  /** For `rate_limit`; 1 by default. */
  retryAfterSeconds?: number;
}

export interface SlashCommand {
  command: string;
  description?: string;
  usage_hint?: string;
  should_escape?: boolean;
}

export interface Shortcut {
  type: 'message' | 'global';
  name: string;
  callback_id: string;
}

/** Everything that one person can see, sent to the page whenever anything changes. */
export interface Snapshot {
  me: string;
  bot: { id: string; name: string; connected: boolean; hasHome: boolean };
  users: UserSpec[];
  groups: GroupSpec[];
  commands: readonly SlashCommand[];
  /** The names of the message shortcuts. */
  shortcuts: string[];
  conversations: Conversation[];
  messages: Message[];
  home: Home | undefined;
  /** The stack of modals, bottom first. Errors are keyed by block id. */
  modals: { view: Modal; errors: Record<string, string> }[];
  sampleAlerts: { label: string; channel: string | undefined }[];
  faults: Fault[];
  /** The latest calls that Slack would have refused, as sentences. */
  refusals: string[];
}

export type SurfaceId = { channel: string; ts: string } | { viewId: string };

export type PageAction =
  | { type: 'command'; text: string; channel: string }
  | { type: 'say'; text: string; channel: string; thread?: string }
  | { type: 'use'; surface: SurfaceId; control: ControlId; entry: Entry; typed?: Entries }
  | { type: 'shortcut'; name: string; channel: string; ts: string }
  | { type: 'submit'; typed: Entries }
  | { type: 'close_modal'; all: boolean }
  | { type: 'open_home' }
  | { type: 'post_sample_alert'; label: string }
  | { type: 'set_fault'; fault: Fault | null };
