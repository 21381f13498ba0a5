import type { Clock } from '../../../core/ports.js';
import type { Content, GroupSpec, Shortcut, SlashCommand, UserSpec } from './protocol.js';

/** The parts of a Slack app manifest that decide what the app can do. */
export interface Manifest {
  display_information: { name: string };
  features?: {
    bot_user?: { display_name: string };
    app_home?: {
      home_tab_enabled?: boolean;
      messages_tab_enabled?: boolean;
      messages_tab_read_only_enabled?: boolean;
    };
    shortcuts?: readonly Shortcut[];
    slash_commands?: readonly (SlashCommand & { url?: string })[];
  };
  oauth_config?: { scopes?: { bot?: readonly string[] } };
  settings?: {
    socket_mode_enabled?: boolean;
    interactivity?: { is_enabled: boolean; request_url?: string };
    event_subscriptions?: { bot_events?: readonly string[]; request_url?: string };
  };
}

export interface ChannelSpec {
  id?: string;
  name: string;
  topic?: string;
  private?: boolean;
  /** A DM between several people. Its id starts with C, as newer ones do in Slack. */
  groupDm?: boolean;
  extShared?: boolean;
  /** True by default. */
  botIsMember?: boolean;
  /** User ids; everyone by default. */
  members?: readonly string[];
}

export interface BotPost extends Partial<Content> {
  botId: string;
  username: string;
  thread_ts?: string;
}

/** A button on the page that posts as another integration. */
export interface SampleAlert {
  label: string;
  channel: string;
  post: BotPost;
}

export interface StandInOptions {
  /** Any free port by default. */
  port?: number;
  manifest: Manifest;
  users: readonly UserSpec[];
  channels: readonly ChannelSpec[];
  sampleAlerts?: readonly SampleAlert[];
  groups?: readonly GroupSpec[];
  /**
   * The clock for messages and deadlines: acknowledgements, trigger ids, response URLs, rate
   * limits.
   */
  clock?: Clock;
  /** Enforce Slack's rate limit tiers. Off by default. */
  rateLimits?: boolean;
}
