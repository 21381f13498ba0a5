import { retrying, type LookupRetry } from '../service/lookup-retry.js';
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

/** Backs the people, conversation and thread ports with Slack. */
export function withSlack(settings: SlackSettings, ports: Partial<Ports>): Partial<Ports> {
  const { clock, fetch } = completePorts(ports);
  const directory = slackDirectory(settings, { clock, fetch });
  const conversations = new SlackConversations(settings, { clock, fetch });
  const readThread = slackThreads(settings, { clock, fetch, directory, conversations });
  return { directory, conversations, readThread, ...ports, fetch };
}

export function slackFeatures(app: App, retry: LookupRetry): Promise<SlackFeature[]> {
  return Promise.all(
    featureList.map(
      async ([name, feature]) =>
        feature.slack?.(
          retrying(() => app[name], retry),
          app.store,
        ) ?? {},
    ),
  );
}

/** Starts delivery to Slack. Only one process delivers at a time. */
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
