import { servicesHolding, type Config } from '../../catalog/index.js';
import type { Identity } from '../../core/people.js';
import type { Directory } from '../../core/ports.js';

/** Spare approvers hold every role and never answer. A request opens only with enough people to ask. */
const SPARE_APPROVERS = 10;

/** The people of one case or replay, in place of the workspace's. */
export class TestPeople implements Directory {
  readonly roles: Config['roles'];
  readonly #requester: Identity;
  readonly #deciders: Identity[];
  readonly #everyone: Identity[];

  /** Each of `deciders` lists a new person's roles, or is undefined for the requester. */
  constructor(user: Identity, deciders: (string[] | undefined)[], config: Config) {
    this.#requester = user;
    this.#deciders = deciders.map((roles, index) =>
      roles ? { id: `UAPPROVER${index + 1}`, standing: 'member', roles } : user,
    );
    const named = [...new Set([user, ...this.#deciders])];
    const roles = [
      ...new Set([...config.roles.map(({ name }) => name), ...named.flatMap((p) => p.roles)]),
    ];
    const spares = Array.from({ length: SPARE_APPROVERS }, (_, index): Identity => ({
      id: `UBYSTANDER${index + 1}`,
      standing: 'member',
      roles,
    }));
    this.#everyone = [...named, ...spares];
    this.roles = roles.map((name) => ({
      name,
      members: [
        ...this.#everyone.filter((person) => person.roles.includes(name)).map(({ id }) => id),
        ...servicesHolding(name, config).filter((service) => service !== user.id),
      ],
    }));
  }

  /** Who gives the scripted approval at this position. */
  decider(position: number): Identity {
    return this.#deciders[position] ?? this.#requester;
  }

  async find(id: string): Promise<Identity | undefined> {
    return this.#everyone.find((person) => person.id === id);
  }

  async groupMembers(): Promise<string[]> {
    return [];
  }
}
