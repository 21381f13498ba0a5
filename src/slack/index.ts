import type { SlackBot, SlackBotOptions } from './bot.js';

export type { SlackBot };
export type { SlackSettings } from './client.js';
export { SlackConversations } from './conversations.js';
export { startDelivery } from './delivery/start.js';
export { slackDirectory } from './directory.js';
export { buildManifest } from './manifest.js';
export { slackThreads } from './threads.js';

/** Bolt is slow to load, and only the commands that listen to Slack need it. */
export async function startSlackBot(options: SlackBotOptions): Promise<SlackBot> {
  const bot = await import('./bot.js');
  return bot.startSlackBot(options);
}
