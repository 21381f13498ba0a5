import type { Actor } from '../../core/people.js';
import { homeView, REQUESTS_AT_HOME, RUNS_AT_HOME } from '../views/home/index.js';
import type { Part } from '../views/home/parts.js';
import { wordsFor, type ListenerContext } from './interaction.js';

export async function publishHome(
  { service, client, log }: ListenerContext,
  actor: Actor,
  notice?: string,
): Promise<void> {
  const part = <T>(lookUp: Promise<T>): Promise<Part<T>> =>
    lookUp.then(
      (value) => ({ value }),
      (error: unknown) => ({ problem: wordsFor(error, log) }),
    );
  const [skills, pauses, owing, backlog, runs, role] = await Promise.all([
    part(service.skills.offeredTo(actor)),
    part(service.pauses.report()),
    part(service.home.owing(actor, REQUESTS_AT_HOME)),
    part(service.home.backlog(actor, REQUESTS_AT_HOME)),
    part(service.home.recentRuns(actor, RUNS_AT_HOME)),
    part(service.home.isAdmin(actor)),
  ]);
  // Not even tried for others: each would put a refusal in the audit trail.
  const admin =
    'value' in role && role.value
      ? {
          overview: await part(service.insights.overview(actor)),
          autonomy: await part(service.autonomy.report(actor)),
        }
      : undefined;
  const view = homeView({ notice, skills, pauses, owing, backlog, runs, admin });
  await client.views.publish({ user_id: actor.id, view });
}
