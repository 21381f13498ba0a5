import type { AuthTestResponse, WebClient } from '@slack/web-api';
import type { JsonObject } from '../core/json.js';
import type { Clock, Directory, Log } from '../core/ports.js';

/** Takes channel messages before Slack is told that they arrived, so that none is lost to a kill. */
export interface ChannelWatcher {
  /** Called at start, before Slack has answered. */
  begin(): Promise<void>;
  /** Called whenever events start to come, for the first time or again. */
  catchUp(): void;
  /** Called when the skills have changed. */
  onReload(): Promise<void>;
  /** Whether the event may be acknowledged. If not, Slack sends it again. */
  receive(event: JsonObject): Promise<boolean>;
  stop(): Promise<void>;
}

export interface WatchContext {
  client: WebClient;
  /** Who the bot is. Undefined if it stops before Slack has said. */
  identified: Promise<AuthTestResponse | undefined>;
  directory: Directory;
  clock: Clock;
  log: Log;
}
