import { isServiceName } from '../../catalog/index.js';
import { isSamePerson, type Person } from '../../core/people.js';
import type { Directory } from '../../core/ports.js';
import { peopleNamed } from '../../gateway/people-named.js';
import type { Contents } from './read-project.js';

/**
 * Who holds each role. Without a directory, everyone listed counts as a full member, which can
 * prove that there are too few holders but not that there are enough.
 */
export class RoleHolders {
  readonly #lookups = new Map<string, Promise<Person[]>>();

  constructor(
    private readonly contents: Contents,
    private readonly directory: Directory | undefined,
  ) {}

  get isVerified(): boolean {
    return !!this.directory;
  }

  /** The people that one entry of a role names, active or not. Throws if the lookup fails. */
  lookUp(member: string): Promise<Person[]> {
    const people = this.#lookups.get(member) ?? this.#find(member);
    this.#lookups.set(member, people);
    return people;
  }

  /** The distinct people who can use any of the roles. Undefined if a lookup failed. */
  async holders(roles: string[]): Promise<Person[] | undefined> {
    const lookups = this.contents.config.roles
      .filter(({ name }) => roles.includes(name))
      .flatMap(({ members }) => members.map((member) => this.lookUp(member)));
    const found = await Promise.all(lookups).catch(() => undefined);
    return found
      ?.flat()
      .filter(({ standing }) => ['member', 'guest', 'service'].includes(standing))
      .filter((person, index, all) => all.findIndex((one) => isSamePerson(one, person)) === index);
  }

  async #find(member: string): Promise<Person[]> {
    const { directory } = this;
    if (isServiceName(member))
      return this.#canAct(member) ? [{ id: member, standing: 'service' }] : [];
    const isGroup = member.startsWith('@');
    if (!directory) {
      if (isGroup) throw new Error(`Only Slack knows who is in ${member}.`);
      return [{ id: member, email: member, standing: 'member' }];
    }
    const names = isGroup ? await directory.groupMembers(member.slice(1)) : [member];
    return peopleNamed(directory, names);
  }

  #canAct(name: string): boolean {
    const { config, catalog } = this.contents;
    return (
      !!config.http?.jwt ||
      config.mcpServer?.runAs === name ||
      catalog.skills.some(({ triggers }) => triggers.some(({ runAs }) => runAs === name))
    );
  }
}
