import type { Actor } from '../../core/people.js';
import { settlesWithin } from '../settles-within.js';
import { homeView, REQUESTS_AT_HOME, RUNS_AT_HOME } from '../views/home/index.js';
import type { Part } from '../views/home/parts.js';
import { ACK_WITHIN_MS, wordsFor, type ListenerContext } from './interaction.js';

type Admin = Parameters<typeof homeView>[0]['admin'];

export async function publishHome(
  { service, client, clock, log }: ListenerContext,
  actor: Actor,
  notice?: string,
): Promise<void> {
  const part = <T>(lookUp: Promise<T>): Promise<Part<T>> =>
    lookUp.then(
      (value) => ({ value }),
      (error: unknown) => ({ problem: wordsFor(error, log) }),
    );
  const publish = async (
    missing: { problem: string } | undefined,
    admin?: Admin,
  ): Promise<void> => {
    const [skills, pauses, owing, backlog, runs] = await Promise.all([
      missing ?? part(service.skills.offeredTo(actor)),
      part(service.pauses.report()),
      missing ?? part(service.home.owing(actor, REQUESTS_AT_HOME)),
      missing ?? part(service.home.backlog(actor, REQUESTS_AT_HOME)),
      part(service.home.recentRuns(actor, RUNS_AT_HOME)),
    ]);
    const view = homeView({ notice, skills, pauses, owing, backlog, runs, admin });
    await client.views.publish({ user_id: actor.id, view });
  };
  const isAdmin = part(service.home.isAdmin(actor));
  if (!(await settlesWithin(clock, ACK_WITHIN_MS, isAdmin)))
    await Promise.allSettled([
      publish({ problem: 'Waiting for Slack to say what your roles are.' }),
    ]);
  const role = await isAdmin;
  // Not even tried for others: each would put a refusal in the audit trail.
  const admin =
    'value' in role && role.value
      ? {
          overview: await part(service.insights.overview(actor)),
          autonomy: await part(service.autonomy.report(actor)),
        }
      : undefined;
  await publish('problem' in role ? role : undefined, admin);
}
