import type { App } from '@slack/bolt';
import { actorOf, type ButtonHandler, type ListenerContext } from './interaction.js';
import { publishHome } from './publish-home.js';

export function listenForHome(app: App, context: ListenerContext): void {
  app.event('app_home_opened', async ({ event }) => {
    if (event.tab === 'home') await publishHome(context, actorOf(event.user));
  });
}

export const refreshHome: ButtonHandler = async (context, click) => {
  await click.acknowledge();
  await publishHome(context, click.actor);
  return undefined;
};
