import type { AuthTestResponse, WebClient } from '@slack/web-api';
import type { JsonObject } from '../core/json.js';
import type { Clock, Directory, Log } from '../core/ports.js';

/** Receives channel messages before they are acknowledged, so that a kill loses none. */
export interface ChannelWatcher {
  /** Called at start, before Slack has answered. */
  begin(): Promise<void>;
  /** Called on each connection and reconnection. */
  catchUp(): void;
  /** Called when the skills have changed. */
  onReload(): Promise<void>;
  /** Whether the event may be acknowledged. If not, Slack sends it again. */
  receive(event: JsonObject): Promise<boolean>;
  stop(): Promise<void>;
}

export interface WatchContext {
  client: WebClient;
  /** The bot's identity. Undefined if the bot stops before Slack answers. */
  identified: Promise<AuthTestResponse | undefined>;
  directory: Directory;
  clock: Clock;
  log: Log;
}
