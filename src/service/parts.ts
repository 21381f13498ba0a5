import type { Catalog, Config, Skill, SkillSource } from '../catalog/index.js';
import type { Conversations } from '../core/conversations.js';
import { SkillrailError, toRunError } from '../core/errors.js';
import type { SystemEvent } from '../core/events.js';
import { isAdmin, type Identity } from '../core/people.js';
import type { Clock, Directory, Ids, Log } from '../core/ports.js';
import type { Secrets } from '../core/secrets/index.js';
import type { ToolSpec } from '../core/tool.js';
import type { Roles } from '../gateway/roles.js';
import type { Holder } from '../store/db/fence.js';
import type { Store } from '../store/index.js';

/** The dependencies of the services and features. They are rebuilt when the config changes. */
export interface ServiceParts {
  config: Config;
  catalog: () => Catalog;
  tools: readonly ToolSpec[];
  /** Compiles a built-in skill the same way that its run will. */
  compile: (source: SkillSource) => Skill;
  store: Store;
  roles: Roles;
  directory: Directory;
  conversations: Conversations;
  secrets: Secrets;
  clock: Clock;
  ids: Ids;
  log: Log;
  /** This process's lease, reserved for the runs that its command line starts. */
  holder: Holder;
  isBot: boolean;
  /** Tests and the playground intercept calls, so tools need no settings. */
  isIntercepted: boolean;
}

type Access = Pick<
  Extract<SystemEvent, { type: 'access.refused' }>,
  'action' | 'actor' | 'subject'
>;

/** Runs a check, and records a denial in the audit trail before rethrowing it. */
export async function audited<T>(
  { store }: ServiceParts,
  access: Access,
  check: () => Promise<T>,
): Promise<T> {
  try {
    return await check();
  } catch (error) {
    if (error instanceof SkillrailError && error.code === 'denied') {
      await store.system.record({ type: 'access.refused', ...access, error: toRunError(error) });
    }
    throw error;
  }
}

/** Returns the actor's identity if they are an admin. Otherwise audits and throws `refusal`. */
export function requireAdmin(
  parts: ServiceParts,
  access: Access,
  refusal: string,
): Promise<Identity> {
  return audited(parts, access, async () => {
    const person = await parts.roles.identify(access.actor.id);
    if (isAdmin(person)) return person;
    throw new SkillrailError('denied', refusal, {
      fix: 'Ask someone listed under roles.admin in the config.',
    });
  });
}
