import { Faults } from './faults.js';
import { Files } from './files.js';
import { IncomingWebhooks } from './incoming-webhooks.js';
import { Messages } from './messages.js';
import type { BotPost, SampleAlert, StandInOptions } from './options.js';
import type { Message } from './protocol.js';
import { ResponseUrls } from './response-urls.js';
import { SocketMode } from './socket-mode.js';
import { Views } from './views.js';
import { Workspace } from './workspace.js';

export interface Call {
  /** A Web API method, `upload`, `response_url`, or `ack` for a refused acknowledgement. */
  method: string;
  /** The arguments as sent, so structures such as `blocks` are JSON text. */
  args: Record<string, string>;
  at: number;
  /** Slack's error code, if the call was refused. */
  error?: string;
  details?: string[];
  /** The injected fault that hit the call. */
  fault?: string;
}

/** All of one stand-in's state. */
export interface StandInState {
  workspace: Workspace;
  socket: SocketMode;
  messages: Messages;
  views: Views;
  files: Files;
  responseUrls: ResponseUrls;
  incomingWebhooks: IncomingWebhooks;
  sampleAlerts: readonly SampleAlert[];
  faults: Faults;
  calls: Call[];
}

export function createState(options: StandInOptions, url: string): StandInState {
  const workspace = new Workspace(options, url);
  const socket = new SocketMode(workspace);
  const messages = new Messages(workspace, socket);
  return {
    workspace,
    socket,
    messages,
    views: new Views(workspace),
    files: new Files(workspace),
    responseUrls: new ResponseUrls(workspace, messages),
    incomingWebhooks: new IncomingWebhooks(workspace, messages),
    sampleAlerts: options.sampleAlerts ?? [],
    faults: new Faults(),
    calls: [],
  };
}

/** The last few refusals, as `chat.postMessage: not_in_channel: #general`. */
export function latestRefusals({ calls }: StandInState): string[] {
  return calls
    .filter((call) => call.error)
    .slice(-5)
    .map(({ method, error, details = [] }) => [method, error, ...details].join(': '));
}

export function postAsBot(
  { workspace, messages }: StandInState,
  channel: string,
  { botId, ...post }: BotPost,
): Message {
  const conversation = workspace.conversation(channel);
  return messages.post(conversation, { subtype: 'bot_message', bot_id: botId, text: '', ...post });
}
