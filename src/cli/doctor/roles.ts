import { isServiceName, type Skill } from '../../catalog/index.js';
import { groupBy, type Group } from '../../core/collections.js';
import { isSamePerson, type Person } from '../../core/people.js';
import type { Directory } from '../../core/ports.js';
import { failed, ok, skipped, warning, type Diagnosis, type Probe } from '../../core/probe.js';
import { count, listOf } from '../../core/wording.js';
import { diagnosisOf } from './probe-runner.js';
import type { Contents } from './read-project.js';
import { RoleHolders } from './role-holders.js';
import { accessNeeded, decisionsNeeded, type Decision } from './role-needs.js';
import { NO_SLACK } from './tokens.js';

type Stuck = 'all' | 'some' | 'none';

const UNKNOWN = skipped('Not all of its members could be looked up.');
const UNUSABLE_BECAUSE: Partial<Record<Person['standing'], string>> = {
  deactivated: 'is deactivated',
  external: 'is of another organisation',
  bot: 'is a bot',
};

/** Checks each role's members, then that the roles which skills and policies need have holders. */
export function roleProbes(contents: Contents, directory: Directory | undefined): Probe[] {
  const { config, catalog } = contents;
  const roleHolders = new RoleHolders(contents, directory);
  const access = groupBy(accessNeeded(catalog), ({ roles }) => listOf(roles, 'or'));
  const decisions = groupBy(
    decisionsNeeded(catalog),
    ({ role, quorum }) => `approval by ${quorum > 1 ? `${quorum} of ` : ''}${role}`,
  );
  return [
    ...config.roles.map(({ name, members }) => ({
      subject: `roles.${name}`,
      run: () => checkMembers(name, members, roleHolders),
    })),
    ...[...access].map(([roles, needs]) => ({
      subject: `access for ${roles}`,
      run: async () => neededBy(needs, await checkAccess(needs[0].roles, roleHolders)),
    })),
    ...[...decisions].map(([subject, needs]) => ({
      subject,
      run: async () => neededBy(needs, await checkDecisions(needs, roleHolders)),
    })),
  ];
}

async function checkMembers(
  role: string,
  members: string[],
  roleHolders: RoleHolders,
): Promise<Diagnosis[]> {
  const toAsk = members.filter((member) => roleHolders.isVerified || isServiceName(member));
  const lookups = toAsk.map((member) =>
    roleHolders.lookUp(member).then(
      (people) => faultOf(role, member, people),
      (error: unknown) => {
        const found = diagnosisOf(error);
        return { ...found, message: `${member} could not be looked up. ${found.message}` };
      },
    ),
  );
  const faults = (await Promise.all(lookups)).flatMap((fault) => fault ?? []);
  if (toAsk.length < members.length) faults.push(NO_SLACK);
  if (faults.length > 0) return faults;
  return [ok(`It has ${count((await roleHolders.holders([role]))?.length ?? 0, 'holder')}.`)];
}

function faultOf(role: string, member: string, [person]: Person[]): Diagnosis | undefined {
  const correct = `Correct it in roles.${role}, or remove it.`;
  if (member.startsWith('@'))
    return person
      ? undefined
      : warning(`The user group ${member} is empty.`, 'Add people to it in Slack.');
  if (!person && isServiceName(member)) {
    return warning(
      `"${member}" is no user id, email or @user-group, and no trigger, API client or MCP server can act as it.`,
      'For a person, write their email, or the member ID in their Slack profile.',
    );
  }
  if (!person) return failed(`Slack has no active user ${member}.`, correct);
  const flaw = UNUSABLE_BECAUSE[person.standing];
  if (flaw) return failed(`${member} ${flaw}, and cannot use a role.`, correct);
  if (person.standing !== 'guest') return undefined;
  return warning(`${member} is a guest, who may run the role's skills but decides nothing.`);
}

async function checkAccess(roles: string[], roleHolders: RoleHolders): Promise<Diagnosis> {
  const holders = await roleHolders.holders(roles);
  if (!holders) return UNKNOWN;
  if (holders.length === 0) return failed(`Nobody holds ${listOf(roles, 'or')}.`, addTo(roles));
  if (!roleHolders.isVerified) return NO_SLACK;
  const each = await Promise.all(roles.map((role) => roleHolders.holders([role])));
  const unheld = roles.filter((_, index) => each[index]?.length === 0);
  if (unheld.length === 0) return ok(`It has ${count(holders.length, 'holder')}.`);
  return warning(`Nobody holds ${listOf(unheld, 'or')}.`, addTo(unheld));
}

/** All of `needs` have the same role and quorum. */
async function checkDecisions(
  needs: Group<Decision>,
  roleHolders: RoleHolders,
): Promise<Diagnosis> {
  const [{ role, quorum }] = needs;
  const deciders = (await roleHolders.holders([role]))?.filter(
    ({ standing }) => standing === 'member',
  );
  if (!deciders) return UNKNOWN;
  const fix = addTo([role]);
  const available = `${count(deciders.length, 'full member')} can decide`;
  if (deciders.length < quorum) return failed(`It can never be met: ${available}.`, fix);
  if (!roleHolders.isVerified) return NO_SLACK;
  if (deciders.length > quorum) return ok(`${available}.`);

  const stuck = new Map<Skill, Stuck>();
  for (const skill of new Set(needs.flatMap(({ skills }) => skills))) {
    const who = await whoIsStuck(skill, deciders, roleHolders);
    if (!who) return UNKNOWN;
    if (who !== 'none') stuck.set(skill, who);
  }
  if (stuck.size === 0) return ok(`${available}.`);
  const namesOf = (skills: Iterable<Skill>): string =>
    listOf([...new Set(skills)].map(({ name }) => name));
  const cause = `Only ${listOf(deciders.map(({ id, name }) => name ?? id))} can decide, and a requester may not.`;
  // A policy's condition may exclude some skills, so it fails only if every skill is stuck.
  const unmeetable = needs.flatMap(({ skills }) =>
    skills.every((skill) => stuck.get(skill) === 'all') ? skills : [],
  );
  return unmeetable.length > 0
    ? failed(`${cause} Nobody else may run ${namesOf(unmeetable)}, so it can never be met.`, fix)
    : warning(`${cause} It cannot be met in their own runs of ${namesOf(stuck.keys())}.`, fix);
}

/** Whether all, some or none of a skill's requesters are needed for the quorum themselves. */
async function whoIsStuck(
  { roles, triggers, userInvocable }: Skill,
  deciders: Person[],
  roleHolders: RoleHolders,
): Promise<Stuck | undefined> {
  if (!userInvocable && triggers.length > 0) return 'none';
  if (roles.includes('everyone')) return 'some';
  const requesters = await roleHolders.holders(roles);
  if (!requesters) return undefined;
  const stuck = requesters.filter((person) => deciders.some((one) => isSamePerson(one, person)));
  if (stuck.length === 0) return 'none';
  return stuck.length === requesters.length && triggers.length === 0 ? 'all' : 'some';
}

function addTo(roles: string[]): string {
  if (roles.includes('everyone'))
    return '"everyone" has no holders here. Name a role of the config instead.';
  return `Add full members of the workspace to ${listOf(
    roles.map((role) => `roles.${role}`),
    'or',
  )} in the config.`;
}

function neededBy(needs: { by: string }[], found: Diagnosis): Diagnosis {
  const askers = new Set(needs.map(({ by }) => by));
  return { ...found, message: `${found.message} Needed by ${listOf([...askers])}.` };
}
