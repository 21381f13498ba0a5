import type { App } from '@slack/bolt';
import type { Actor } from '../../core/people.js';
import { homeView } from '../views/menu.js';
import { actorOf, wordsFor, type ListenerContext } from './interaction.js';

export function listenForHome(app: App, context: ListenerContext): void {
  app.event('app_home_opened', async ({ event }) => {
    if (event.tab === 'home') await publishHome(context, actorOf(event.user));
  });
}

export async function publishHome(
  { service, client, log }: ListenerContext,
  actor: Actor,
  notice?: string,
): Promise<void> {
  const view = await service.skills.offeredTo(actor).then(
    (skills) => homeView(skills, notice),
    (error: unknown) => homeView(undefined, wordsFor(error, log)),
  );
  await client.views.publish({ user_id: actor.id, view });
}
