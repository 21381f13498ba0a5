import { DEFAULT_RUN_AS, isServiceName, type Config, type Skill } from '../catalog/index.js';
import { explain, messageOf, SkillrailError } from '../core/errors.js';
import { isSamePerson, type Actor, type Identity, type Person } from '../core/people.js';
import type { Directory, Log } from '../core/ports.js';
import { listOf } from '../core/wording.js';
import type { RunScope } from './call.js';
import { LookupUnavailable } from './lookups.js';
import { peopleNamed } from './people-named.js';

/** Resolves the config's ids, emails and user groups to roles, using the directory. */
export class Roles {
  readonly #roles: Config['roles'];
  readonly #directory: Directory;
  readonly #log: Log;
  /** Why each `@group` granted nothing when it was last looked up. */
  readonly #groupFaults = new Map<string, string>();

  constructor(roles: Config['roles'], directory: Directory, log: Log) {
    this.#log = log;
    this.#roles = roles;
    this.#directory = directory;
  }

  /** `knownEmail` is from an earlier lookup, for a process that has no directory. */
  identify(idOrEmail: string, knownEmail?: string): Promise<Identity> {
    return lookUp(`the roles of ${idOrEmail}`, async () => {
      const found = await this.#directory.find(idOrEmail);
      if (!found)
        throw new SkillrailError('not_found', 'the workspace has no such person', {
          fix: 'Check the name.',
        });
      const person = { ...(knownEmail && { email: knownEmail }), ...found };
      if (person.standing === 'external' || person.standing === 'deactivated')
        return { ...person, roles: [] };
      const held = await Promise.all(
        this.#roles.map(async ({ name, members }) =>
          (await this.#includes(members, person)) ? [name] : [],
        ),
      );
      return { ...person, roles: held.flat() };
    });
  }

  /** An API or MCP client may be a person, or a name that the config lists. */
  async identifyActor({ id, via }: Actor): Promise<Identity> {
    const isClient = via === 'api' || via === 'mcp';
    const listed =
      isClient && isServiceName(id) && id !== DEFAULT_RUN_AS ? this.service(id) : undefined;
    return listed?.roles.length ? listed : this.identify(id);
  }

  /** Looks up the requester's current roles. */
  async refresh({ id, email, standing }: Identity): Promise<Identity> {
    return standing === 'service' ? this.service(id) : this.identify(id, email);
  }

  service(name: string): Identity {
    const listed = this.#roles
      .filter(({ members }) => members.includes(name))
      .map((role) => role.name);
    return {
      id: name,
      standing: 'service',
      roles: name === DEFAULT_RUN_AS ? [DEFAULT_RUN_AS] : listed,
    };
  }

  /** The distinct full members who hold a role. */
  holders(role: string): Promise<Person[]> {
    return lookUp(`who holds the role "${role}"`, async () => {
      const members = this.#roles.find(({ name }) => name === role)?.members ?? [];
      const names = (await Promise.all(members.map((member) => this.#expand(member)))).flat();
      const people: Person[] = [];
      for (const person of await peopleNamed(this.#directory, names)) {
        if (person.standing === 'member' && !people.some((other) => isSamePerson(other, person)))
          people.push(person);
      }
      return people;
    });
  }

  async #includes(members: string[], person: Person): Promise<boolean> {
    const isListed = (names: string[]): boolean =>
      names.some((name) => isSamePerson({ id: name, email: name }, person));
    return (
      isListed(members) ||
      isListed((await Promise.all(members.map((member) => this.#expand(member)))).flat())
    );
  }

  /** Adds these roles' broken user groups to a refusal, since they may be its cause. */
  withGroupFaults(error: SkillrailError, roles: string[]): SkillrailError {
    const members = this.#roles.flatMap(({ name, members }) =>
      roles.includes(name) ? members : [],
    );
    const faults = new Set(members.flatMap((member) => this.#groupFaults.get(member) ?? []));
    if (faults.size === 0) return error;
    return new SkillrailError(error.code, [error.message, ...faults].join(' '), { fix: error.fix });
  }

  /** A disabled, missing or unreadable group counts as empty, so that it locks nobody else out. */
  async #expand(member: string): Promise<string[]> {
    if (!member.startsWith('@')) return [member];
    try {
      const members = await this.#directory.groupMembers(member.slice(1));
      this.#groupFaults.delete(member);
      return members;
    } catch (error) {
      if (!(error instanceof SkillrailError) || error.code !== 'not_configured') throw error;
      if (this.#groupFaults.get(member) !== error.message)
        this.#log.warn({ group: member, cause: explain(error) }, 'A user group grants no role');
      this.#groupFaults.set(member, error.message);
      return [];
    }
  }
}

export function mayRun(skill: Skill, { id, roles, standing }: Identity): boolean {
  if (standing === 'service' && id === DEFAULT_RUN_AS)
    return skill.triggers.some(({ runAs }) => runAs === id);
  return skill.roles.some((role) =>
    role === 'everyone' ? standing === 'member' : roles.includes(role),
  );
}

export function assertMayRun(skill: Skill, identity: Identity): void {
  if (!mayRun(skill, identity)) throw notAllowed(skill, identity);
}

export function notAllowed(skill: Skill, identity: Identity): SkillrailError {
  const needed = skill.roles.includes('everyone')
    ? 'full members of the workspace'
    : `the role ${listOf(skill.roles, 'or')}`;
  const held = identity.roles.length > 0 ? listOf(identity.roles) : 'no role';
  return new SkillrailError(
    'denied',
    `/${skill.name} is for ${needed}, and ${identity.name ?? identity.id} holds ${held}.`,
    {
      fix: 'An admin can change that under "roles" in the config.',
    },
  );
}

/** Throws if the requester may no longer run the skill. */
export async function currentRequester(run: RunScope): Promise<Identity> {
  const { requester, automatic } = run.journal.state.requested;
  // Clean-ups must run even if the requester has since lost their role.
  if (run.cleaningUp) return requester;
  const identity = await run.identity();
  // An automatic fix is authorised by the config's lists, not by a role.
  if (!automatic) assertMayRun(run.skill, identity);
  return identity;
}

/** An outage or an unexpected error is thrown as `LookupUnavailable`, not as a denial. */
async function lookUp<T>(subject: string, lookup: () => Promise<T>): Promise<T> {
  try {
    return await lookup();
  } catch (cause) {
    const message = `Could not look up ${subject}: ${messageOf(cause).replace(/\.$/, '')}.`;
    if (!(cause instanceof SkillrailError) || cause.code === 'unavailable')
      throw new LookupUnavailable(message, cause);
    throw new SkillrailError('denied', message, { fix: cause.fix, cause });
  }
}
