import type { SlackBot, SlackBotOptions } from './bot.js';

export type { SlackBot, SlackBotOptions };
export type { SlackSettings } from './client.js';
export { outboxChat } from './delivery/chat.js';
export { startDelivery, type DeliveryOptions } from './delivery/start.js';
export { slackDirectory } from './directory.js';
export { buildManifest, createAppLink, manifestYaml } from './manifest.js';
export { slackThreads } from './threads.js';
export type { Manifest, ManifestOptions } from './manifest.js';

/** Bolt is slow to load, and only the commands that listen to Slack need it. */
export async function startSlackBot(options: SlackBotOptions): Promise<SlackBot> {
  const bot = await import('./bot.js');
  return bot.startSlackBot(options);
}
