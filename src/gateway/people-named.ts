import { isServiceName } from '../catalog/index.js';
import type { Person } from '../core/people.js';
import type { Directory } from '../core/ports.js';

// Slack answers 100 lookups a minute by id, and 50 by email, for the whole bot.
const MAX_LOOKUPS = 20;

/**
 * Resolves ids and emails to people. Past the lookup limit they count as full members, which grants
 * nothing: each is looked up before getting a card, and again on deciding.
 */
export async function peopleNamed(directory: Directory, names: string[]): Promise<Person[]> {
  const isEmail = (name: string): boolean => name.includes('@');
  const distinct = [...new Set(names)];
  // Emails go first, since only a lookup shows that one duplicates a listed id.
  const toLookUp = distinct
    .filter((name) => !isServiceName(name))
    .toSorted((a, b) => Number(isEmail(b)) - Number(isEmail(a)))
    .slice(0, MAX_LOOKUPS);
  const people = await Promise.all(
    distinct.map(async (name): Promise<Person | undefined> =>
      toLookUp.includes(name) || isServiceName(name)
        ? directory.find(name)
        : { id: name, standing: 'member', ...(isEmail(name) && { email: name }) },
    ),
  );
  return people.filter((person) => person !== undefined);
}
