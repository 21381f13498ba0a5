import { SkillrailError } from '../core/errors.js';
import { isAdmin, isSamePerson, OPERATOR, type Actor, type Identity } from '../core/people.js';
import type { RunState } from '../store/run-state/index.js';
import { audited, type ServiceParts } from './parts.js';
import type { CleanupView } from './run-view.js';

/** Only an admin other than the requester may dismiss: the requester may gain from a missed clean-up. */
export function whyMayNotDismiss(person: Identity | undefined, run: RunState): string | undefined {
  if (person && isAdmin(person) && !isSamePerson(person, run.requested.requester)) return undefined;
  return `Run ${run.id} owes a clean-up, and only an admin who did not start it can mark that done or cancel it.`;
}

/** Cancelling a run that owes clean-ups rejects each of their open requests. */
export async function giveUpCleanups(
  parts: ServiceParts,
  run: RunState,
  actor: Actor,
): Promise<void> {
  const admin = await audited(parts, { action: 'cancel', actor, subject: run.id }, async () => {
    const person = actor === OPERATOR ? undefined : await parts.roles.identify(actor.id);
    const objection = whyMayNotDismiss(person, run);
    if (person && !objection) return person;
    throw new SkillrailError('denied', objection ?? '', {
      fix: person ? 'Ask such an admin. Any admin can retry it.' : 'Add --as <admin>.',
    });
  });
  const { id, name, email, roles } = admin;
  const vote = { choice: 'reject' as const, person: { id, name, email }, roles, via: actor.via };
  for (const { request } of run.cleanups.owed)
    if (request?.status === 'open') await parts.store.requests.vote(run.id, request.id, vote);
}

export function cleanupViews({ cleanups, requested }: RunState): CleanupView[] {
  return cleanups.owed.map(({ step, since, request }) => ({
    step,
    description: requested.plan.find(({ id }) => id === step)?.description ?? step,
    since,
    request: request?.status === 'open' ? request.id : undefined,
  }));
}
