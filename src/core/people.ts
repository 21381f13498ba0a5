export interface Person {
  /** A Slack user id. Without a directory, whatever name was given. */
  id: string;
  name?: string;
  email?: string;
  /** A `service` is a non-human identity in the config, used by a trigger or an API client. */
  standing: 'service' | 'member' | 'guest' | 'external' | 'bot' | 'deactivated';
}

/** Who is asking, and through which interface. */
export interface Actor {
  /** A Slack user id or an email. */
  id: string;
  via: 'slack' | 'cli' | 'api' | 'mcp' | 'trigger';
}

/** An unidentified user of the command line, who may only cancel a run. */
export const OPERATOR: Actor = { id: 'operator', via: 'cli' };

/** A person and the roles that they hold, most privileged first. */
export interface Identity extends Person {
  roles: string[];
}

export function isAdmin({ standing, roles }: Identity): boolean {
  return standing === 'member' && roles.includes('admin');
}

/** A config may name one person by id in one place and by email in another. */
export function isSamePerson(
  a: Pick<Person, 'id' | 'email'>,
  b: Pick<Person, 'id' | 'email'>,
): boolean {
  return a.id === b.id || (!!a.email && a.email.toLowerCase() === b.email?.toLowerCase());
}
