import type { App } from '@slack/bolt';
import type { Actor } from '../../core/people.js';
import { settlesWithin } from '../settles-within.js';
import { homeView, REQUESTS_AT_HOME, RUNS_AT_HOME } from '../views/home/index.js';
import type { Part } from '../views/home/parts.js';
import { ACK_WITHIN_MS, actorOf, wordsFor, type ListenerContext } from './interaction.js';

export function listenForHome(app: App, context: ListenerContext): void {
  app.event('app_home_opened', async ({ event }) => {
    if (event.tab === 'home') await publishHome(context, actorOf(event.user));
  });
}

export async function publishHome(
  { service, features, client, clock, log }: ListenerContext,
  actor: Actor,
  notice?: string,
): Promise<void> {
  const part = <T>(lookUp: Promise<T>): Promise<Part<T>> =>
    lookUp.then(
      (value) => ({ value }),
      (error: unknown) => ({ problem: wordsFor(error, log) }),
    );
  const publish = async (role: Part<boolean>): Promise<void> => {
    const isAdmin = 'value' in role && role.value;
    const noRoles = 'problem' in role ? role : undefined;
    const [skills, pauses, owing, backlog, runs] = await Promise.all([
      noRoles ?? part(service.skills.offeredTo(actor)),
      part(service.skills.pauses()),
      noRoles ?? part(service.home.owing(actor, REQUESTS_AT_HOME)),
      noRoles ?? part(service.home.backlog(actor, REQUESTS_AT_HOME)),
      part(service.home.recentRuns(actor, RUNS_AT_HOME)),
    ]);
    const viewer = { actor, isAdmin, skills: 'value' in skills ? skills.value : [] };
    const sections = await Promise.all(
      features
        .flatMap(({ home }) => home ?? [])
        // Drawing an admin's section for anyone else would put a refusal in the audit trail.
        .filter(({ place }) => isAdmin || place !== 'admin')
        .map(async (section) => ({ ...section, blocks: await part(section.draw(viewer)) })),
    );
    const view = homeView({ notice, skills, pauses, owing, backlog, runs, isAdmin, sections });
    await client.views.publish({ user_id: actor.id, view });
  };
  const role = part(service.home.isAdmin(actor));
  if (!(await settlesWithin(clock, ACK_WITHIN_MS, role)))
    await Promise.allSettled([
      publish({ problem: 'Waiting for Slack to say what your roles are.' }),
    ]);
  await publish(await role);
}
