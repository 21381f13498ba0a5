import { completePorts, createApp, type App, type Ports, type Use } from './app.js';
import type { Config } from '../catalog/index.js';
import { Secrets } from '../core/secrets.js';
import { Roles } from '../gateway/roles.js';
import {
  SlackConversations,
  slackDirectory,
  slackThreads,
  startDelivery,
  type SlackSettings,
} from '../slack/index.js';

/** An app whose people are Slack's. */
export function createSlackApp(
  config: Config,
  settings: SlackSettings,
  ports: Partial<Ports>,
  use?: Use,
): Promise<App> {
  return createApp(config, withSlack(settings, ports), use);
}

export function withSlack(settings: SlackSettings, ports: Partial<Ports>): Partial<Ports> {
  const { clock, fetch } = completePorts(ports);
  const directory = slackDirectory(settings, { clock, fetch });
  const conversations = new SlackConversations(settings, { clock, fetch });
  const readThread = slackThreads(settings, { clock, fetch, directory, conversations });
  return { directory, conversations, readThread, ...ports, fetch };
}

/** Shows the app's runs in Slack, whenever no other process is doing so. */
export function deliver(app: App, settings: SlackSettings): { stop(): Promise<void> } {
  const { clock, fetch, log, directory, conversations } = app.ports;
  const { allowExternalChannels } = app.config;
  return startDelivery({
    settings,
    service: app,
    outbox: app.store.outbox,
    notices: app.store.notices,
    storms: app.store.storms,
    admins: () => new Roles(app.config.roles, directory, log).holders('admin'),
    directory,
    conversations,
    clock,
    fetch,
    log,
    secrets: new Secrets(app.config.secrets),
    allowExternalChannels,
  });
}
