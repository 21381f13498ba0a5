import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, SkillrailError } from '../../../core/errors.js';
import type { Faults } from './faults.js';
import type { BotPost, ChannelSpec, Manifest, StandInOptions } from './options.js';
import type { Ping } from './pings.js';
import type { Conversation, GroupSpec, Message, UserSpec } from './protocol.js';
import { refuse } from './refusal.js';
import { serve } from './server/index.js';
import { WebApi } from './server/web-api.js';
import { createState, postAsBot, type Call } from './state.js';
import { until, type Truthy } from './until.js';
import { UserDriver } from './user-driver.js';
import { APP_ID, BOT_ID, BOT_USER_ID } from './workspace.js';

export type { Message, UserSpec } from './protocol.js';
export type { ChannelSpec } from './options.js';
export type { UserDriver };
export { textOf } from './text.js';

/** A strict local imitation of one Slack workspace, with one app installed. */
export interface SlackStandIn {
  readonly url: string;
  /** The URL of the browser page, including its access token. */
  readonly pageUrl: string;
  /** For the Slack client's `slackApiUrl`. */
  readonly apiUrl: string;
  readonly botToken: string;
  readonly appToken: string;
  /** For `apps.manifest.*`. It lasts 12 hours by the stand-in's clock. */
  readonly configToken: string;
  readonly appId: string;
  readonly botId: string;
  readonly botUserId: string;
  readonly manifest: Manifest;
  /** Whether the app has a Socket Mode connection. */
  readonly connected: boolean;
  /** Every call that the app has made, oldest first. */
  readonly calls: readonly Call[];
  /** The calls that Slack would have refused, excluding injected faults. */
  readonly refusals: readonly Call[];
  /** Who would have been notified, by which message. */
  readonly pings: readonly Ping[];
  readonly faults: Pick<Faults, 'inject' | 'clear'>;

  as(userId: string): UserDriver;
  /** Finds a channel by name or id. */
  channel(reference: string): Conversation;
  /** A message as it is now, after any edits; `undefined` once deleted. */
  latest(message: Pick<Message, 'channel' | 'ts'>): Message | undefined;
  /** Resolves to the condition's first truthy value. On time-out, the error lists recent refusals. */
  until<T>(condition: () => T, timeoutMs?: number): Promise<Truthy<T>>;
  /** Posts as another integration, such as an alerting service. */
  postAsBot(channel: string, post: BotPost): Message;
  /** Edits a post as the integration that made it. */
  editAsBot(message: Message, content: Omit<BotPost, 'botId'>): Message;
  /** Installs another integration in a channel, and gives the URL that it posts to. */
  addIncomingWebhook(channel: string, botId: string): string;
  /** Replaces the manifest and grants its scopes, which an update through the API does not. */
  install(manifest: Manifest): void;
  /** Does nothing if a channel of that name exists. */
  addChannel(channel: ChannelSpec): void;
  changeUser(id: string, changes: Partial<Omit<UserSpec, 'id'>>): void;
  changeGroup(handle: string, changes: Partial<Omit<GroupSpec, 'id'>>): void;
  /** Sends every event so far again, as Slack does when an acknowledgement is lost. */
  repeatEvents(): Promise<void>;
  /** Cuts the app's connections with no warning. */
  dropSocket(): void;
  close(): Promise<void>;
}

export async function startSlackStandIn(options: StandInOptions): Promise<SlackStandIn> {
  const server = createServer().listen(options.port ?? 0, '127.0.0.1');
  await once(server, 'listening').catch((cause: unknown) => {
    throw new SkillrailError(
      'unavailable',
      `The playground cannot listen on port ${options.port} (${messageOf(cause)}).`,
      { fix: 'Choose another port.', cause },
    );
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const state = createState(options, url);
  const { workspace, socket, messages, calls } = state;
  const api = new WebApi(state, options.rateLimits ?? false);
  const pageToken = randomBytes(16).toString('hex');
  serve(server, state, api, pageToken);
  const channel = (reference: string): Conversation => workspace.conversation(reference);

  return {
    url,
    pageUrl: `${url}/?token=${pageToken}`,
    apiUrl: `${url}/api/`,
    botToken: api.botToken,
    appToken: api.appToken,
    configToken: api.configToken,
    appId: APP_ID,
    botId: BOT_ID,
    botUserId: BOT_USER_ID,
    get manifest() {
      return workspace.manifest;
    },
    get connected() {
      return socket.connected;
    },
    calls,
    get refusals() {
      return calls.filter((call) => call.error);
    },
    pings: messages.pings,
    faults: state.faults,

    as: (userId) => new UserDriver(state, userId),
    channel,
    latest: (message) => messages.find(message.channel, message.ts),
    until: (condition, timeoutMs = 20_000) => until(state, condition, timeoutMs),
    postAsBot: (reference, post) => postAsBot(state, reference, post),
    editAsBot: (message, content) => messages.edit(message, { text: '', ...content }),
    addIncomingWebhook: (reference, botId) =>
      state.incomingWebhooks.issue(channel(reference), botId),
    install: (manifest) => workspace.install(manifest),
    addChannel: (spec) => workspace.addChannel(spec),
    changeUser(id, changes) {
      Object.assign(workspace.user(id), changes);
      workspace.changed();
    },
    changeGroup(handle, changes) {
      const group = workspace.groups.find((candidate) => candidate.handle === handle);
      Object.assign(group ?? refuse('no_such_subteam', handle), changes);
      workspace.changed();
    },
    repeatEvents: () => socket.repeatEvents(),
    dropSocket: () => socket.drop(),
    async close() {
      await socket.close();
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
