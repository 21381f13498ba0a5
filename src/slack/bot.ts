import type { IncomingMessage, ServerResponse } from 'node:http';
import { App, HTTPReceiver, type ReceiverEvent, type SocketModeReceiver } from '@slack/bolt';
import type { Config, Environment } from '../catalog/index.js';
import { SkillrailError } from '../core/errors.js';
import { isObject, type Json } from '../core/json.js';
import type { Clock, Directory, Fetch, Log } from '../core/ports.js';
import { retryingService, type LookupRetry } from '../service/lookup-retry.js';
import type { Service } from '../service/service.js';
import type { HeldRequests } from '../store/delivery/held-requests.js';
import type { ChannelWatcher } from './channel-watcher.js';
import {
  clientOptions,
  identifyBot,
  slackLogger,
  webClient,
  type SlackSettings,
} from './client.js';
import { Connection } from './connection.js';
import type { Body } from './held/body.js';
import { InFlightRequests } from './held/in-flight.js';
import { resumeHeldRequests } from './held/resume.js';
import { listenForButtons } from './listeners/buttons.js';
import { listenForCommands } from './listeners/commands.js';
import { isFeedback, takeFeedback, type Threads } from './listeners/draft-replies.js';
import { listenForForms } from './listeners/forms.js';
import { listenForHome } from './listeners/home.js';
import type { SlackFeature } from './listeners/interaction.js';
import { isQuestionByDm } from './listeners/mentions.js';
import { listenForReasons } from './listeners/reasons.js';
import { settlesWithin } from './settles-within.js';
import { socketReceiver } from './socket.js';

export interface SlackBotOptions {
  settings: SlackSettings;
  service: Service;
  /** Makes the features' listeners. `patience` is how they wait for Slack's role lookups. */
  features: (patience: LookupRetry) => Promise<SlackFeature[]>;
  directory: Directory;
  threads: Threads;
  held: HeldRequests<Body>;
  config: () => Config;
  closing: AbortSignal;
  clock: Clock;
  fetch: Fetch;
  log: Log;
  env: Environment;
}

export interface SlackBot {
  /** Serves `POST /slack/events`. Absent in Socket Mode. */
  handleHttp?: (request: IncomingMessage, response: ServerResponse) => void;
  /** Whether a socket to Slack is open or, over HTTP, whether Slack has answered since the start. */
  isConnected(): boolean;
  /** Resolves once connected or after a failed try. Rejects if a token is refused by then. */
  firstTry(): Promise<void>;
  /** Resolves if Slack refuses a token before the bot has connected. */
  refused: Promise<SkillrailError>;
  onReload(): Promise<void>;
  /** Resolves once the requests in flight are answered. */
  stop(): Promise<void>;
}

const TIMEOUT_MS = 5000;
const FIRST_TRY_MS = 10_000;

/** Returns without waiting for Slack, and connects in the background. */
export async function startSlackBot(options: SlackBotOptions): Promise<SlackBot> {
  const { settings, closing, clock, log } = options;
  // Bolt posts to a `response_url` with no time limit of its own.
  const fetch: Fetch = (url, init) =>
    options.fetch(url, { ...init, signal: init?.signal ?? AbortSignal.timeout(TIMEOUT_MS) });
  const transport = { fetch, log, timeoutMs: TIMEOUT_MS };
  const pending = new InFlightRequests(options);
  const limitMs = (): number => options.config().limits.lookup_time * 1000;
  const pause = (ms: number): Promise<void> =>
    clock.sleep(ms, closing).catch(async () => Promise.reject(await pending.handOver()));
  const patience = { clock, limitMs, pause };
  const features = await options.features(patience);
  const connection = new Connection(options);
  const receiver = receiverFor(options, connection);
  const client = webClient(settings, transport);
  const identified = connection.keepTrying('SLACK_BOT_TOKEN', () => identifyBot(client));
  let self: Awaited<typeof identified>;

  const app = new App({
    receiver,
    authorize: async () => ({
      botToken: settings.botToken,
      botId: self?.bot_id,
      botUserId: self?.user_id,
    }),
    clientOptions: clientOptions(settings, transport),
    logger: slackLogger(log),
    convoStore: false,
  });
  // Rethrows, so that `InFlightRequests` keeps an unanswered request in the store.
  app.error((error) => Promise.reject(error));
  const service = retryingService(options.service, patience);
  const context = { service, features, pending, client, closing, clock, log };
  for (const listen of [
    listenForCommands,
    listenForForms,
    listenForReasons,
    listenForButtons,
    listenForHome,
  ]) {
    listen(app, context);
  }
  for (const feature of features) feature.listen?.(app, context);
  const watching = { client, identified, directory: options.directory, clock, log };
  const watchers = features.flatMap((feature) => feature.watchChannels?.(watching) ?? []);
  const tellWatchers = <T>(call: (watcher: ChannelWatcher) => Promise<T>): Promise<T[]> =>
    Promise.all(watchers.map(call));
  const catchUp = (): void => watchers.forEach((watcher) => watcher.catchUp());
  const inFlight = new Set<Promise<void>>();
  // Bolt acknowledges an event before any listener sees it, so messages are handled first.
  const toListeners = app.processEvent.bind(app);
  const route = async (request: ReceiverEvent): Promise<void> => {
    const event = request.body.event as Json | undefined;
    if (!isObject(event)) return toListeners(request);
    // The bot needs its own id to tell its messages from others'.
    const botUserId = (await identified)?.user_id;
    if (!botUserId) return;
    const askUnlessFeedback = async (): Promise<void> =>
      (await isFeedback(context, options.threads, event)) ? request.ack() : toListeners(request);
    if (event.type === 'app_mention') return askUnlessFeedback();
    if (event.type !== 'message') return toListeners(request);
    if (!(await takeFeedback(context, options.threads, event, botUserId))) return;
    if (isQuestionByDm(event, botUserId)) return askUnlessFeedback();
    const taken = await tellWatchers((watcher) => watcher.receive(event));
    if (taken.every(Boolean)) await request.ack();
  };
  app.processEvent = async (request) => {
    const handling = pending.receive(request, () => route(request));
    inFlight.add(handling);
    await handling.finally(() => inFlight.delete(handling));
  };
  const drain = async (): Promise<void> => {
    await Promise.allSettled([...inFlight, tellWatchers((watcher) => watcher.stop()), resuming]);
  };

  const socket = receiver instanceof HTTPReceiver ? undefined : receiver.client;
  const connect = async (): Promise<void> => {
    self = await identified;
    if (!self) return;
    if (socket) {
      // `start` rejects only if the bot stops first.
      await socket
        .on('connected', catchUp)
        .start()
        .catch(() => {});
      return;
    }
    connection.noteOpen();
    catchUp();
  };
  await tellWatchers((watcher) => watcher.begin()).catch((error: unknown) => {
    connection.stop();
    throw error;
  });
  void connect();
  const resuming = resumeHeldRequests(
    { ...options, pending, route, limitMs, client, fetch },
    closing,
  );

  return {
    ...(receiver instanceof HTTPReceiver && { handleHttp: httpHandler(receiver) }),
    isConnected: () => (socket ? !!socket.websocket?.isActive() : connection.hasOpened),
    async firstTry() {
      const tried = Promise.race([connection.tried, connection.refused]);
      const outcome = (await settlesWithin(clock, FIRST_TRY_MS, tried)) && (await tried);
      if (outcome instanceof SkillrailError) throw outcome;
    },
    refused: connection.refused,
    async onReload() {
      await tellWatchers((watcher) => watcher.onReload());
    },
    async stop() {
      connection.stop();
      // Acknowledgements need the socket, and more requests can arrive until it has closed.
      await drain();
      await socket?.disconnect();
      await drain();
    },
  };
}

function receiverFor(
  options: SlackBotOptions,
  connection: Connection,
): SocketModeReceiver | HTTPReceiver {
  const { appToken, signingSecret } = options.settings;
  if (appToken) return socketReceiver(options.settings, appToken, connection, options);
  if (signingSecret) return new HTTPReceiver({ signingSecret, logger: slackLogger(options.log) });
  throw new SkillrailError('not_configured', 'Slack has no way to reach the bot.', {
    fix: 'Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP.',
  });
}

function httpHandler(receiver: HTTPReceiver): NonNullable<SlackBot['handleHttp']> {
  return (request, response) => {
    try {
      receiver.requestListener(request, response);
    } catch {
      // Bolt throws for a method or path that it does not serve.
      response.writeHead(404).end();
    }
  };
}
