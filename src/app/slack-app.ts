import { patient, type Patience } from '../service/patience.js';
import {
  SlackConversations,
  slackDirectory,
  slackThreads,
  startDelivery,
  type SlackSettings,
} from '../slack/index.js';
import type { SlackFeature } from '../slack/listeners/interaction.js';
import type { App } from './app.js';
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
  const { config, store, secrets } = app.parts;
  return startDelivery({
    ...app.ports,
    settings,
    service: app,
    outbox: store.outbox,
    notices: store.notices,
    admins: () => app.parts.roles.holders('admin'),
    deliverOthers: (context) =>
      Promise.all(featureList.map(async ([, feature]) => feature.deliver?.(app.parts, context))),
    secrets,
    allowExternalChannels: config.allowExternalChannels,
  });
}
