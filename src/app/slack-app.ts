import { patient, type Patience } from '../service/patience.js';
import type { SlackFeature } from '../slack/listeners/interaction.js';
import type { App } from './app.js';
import { Secrets } from '../core/secrets.js';
import { Roles } from '../gateway/roles.js';
import {
  SlackConversations,
  slackDirectory,
  slackThreads,
  startDelivery,
  type SlackSettings,
} from '../slack/index.js';
import { featureList } from './features.js';
import { completePorts, type Ports } from './ports.js';

/** The ports, with Slack answering for people, conversations and threads. */
export function withSlack(settings: SlackSettings, ports: Partial<Ports>): Partial<Ports> {
  const { clock, fetch } = completePorts(ports);
  const directory = slackDirectory(settings, { clock, fetch });
  const conversations = new SlackConversations(settings, { clock, fetch });
  const readThread = slackThreads(settings, { clock, fetch, directory, conversations });
  return { directory, conversations, readThread, ...ports, fetch };
}

export function slackFeatures(app: App, patience: Patience): Promise<SlackFeature[]> {
  return Promise.all(
    featureList.map(
      async ([name, feature]) =>
        feature.slack?.(
          patient(() => app[name], patience),
          app.store,
        ) ?? {},
    ),
  );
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
    admins: () => new Roles(app.config.roles, directory, log).holders('admin'),
    deliverOthers: (context) =>
      Promise.all(featureList.map(async ([, feature]) => feature.deliver?.(app.parts, context))),
    directory,
    conversations,
    clock,
    fetch,
    log,
    secrets: new Secrets(app.config.secrets),
    allowExternalChannels,
  });
}
