import type { Identity } from '../../core/people.js';
import type { Request } from '../../core/request.js';

/** The keys under which an open request is listed. `approver:` is a role, without the run's requester. */
export function decidersOf(
  { kind, requirements, review, owed }: Pick<Request, 'kind' | 'requirements' | 'review' | 'owed'>,
  requester: string,
): string[] {
  if (kind === 'approval') return [...new Set(requirements.map(({ role }) => `approver:${role}`))];
  if (owed) return ['role:admin'];
  if (review?.role) return [`role:${review.role}`];
  return [`person:${requester.toLowerCase()}`, ...(kind === 'attention' ? ['role:admin'] : [])];
}

/** A person's keys in `deciders`: those for any run, and those only for other people's runs. */
export function decidersFor(person: Identity): { anywhere: string[]; forOthers: string[] } {
  const roles = person.standing === 'member' ? person.roles : [];
  return {
    anywhere: [
      ...namesOf(person).map((name) => `person:${name}`),
      ...roles.map((role) => `role:${role}`),
    ],
    forOthers: roles.map((role) => `approver:${role}`),
  };
}

export function namesOf({ id, email }: Identity): string[] {
  return (email ? [id, email] : [id]).map((name) => name.toLowerCase());
}
