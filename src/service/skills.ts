import { describeError, withheldSkills, type BrokenSkill, type Skill } from '../catalog/index.js';
import { SkillrailError } from '../core/errors.js';
import type { Actor, Identity } from '../core/people.js';
import { didYouMean } from '../core/wording.js';
import { mayRun, notAllowed } from '../gateway/roles.js';
import { audited, type ServiceParts } from './parts.js';
import type { Skills } from './service.js';

export function createSkills(parts: ServiceParts): Skills {
  const { catalog, roles, store } = parts;
  return {
    all: () => catalog().skills,
    isWithheld: (name) => !!findWithheld(parts, name),
    async offeredTo(actor) {
      const identity = await roles.identifyActor(actor);
      return catalog().skills.filter((skill) => skill.userInvocable && mayRun(skill, identity));
    },
    pauses: () => store.pauses.list(),
    open: async (name, actor) => (await authorizeStart(parts, name, actor)).skill,
  };
}

/** Finds the skill and identifies the actor. Throws unless the actor may run it. */
export async function authorizeStart(
  parts: ServiceParts,
  name: string,
  actor: Actor,
): Promise<{ skill: Skill; requester: Identity }> {
  const wanted = name.replace(/^\//, '');
  const skill = parts.catalog().skills.find((candidate) => candidate.name === wanted);
  if (!skill) throw await whyNoSkill(parts, wanted, actor);
  return audited(parts, { action: 'start', actor, subject: skill.name }, async () => {
    const requester = await parts.roles.identifyActor(actor);
    if (!mayRun(skill, requester))
      throw parts.roles.withGroupFaults(notAllowed(skill, requester), skill.roles);
    return { skill, requester };
  });
}

function findWithheld(parts: ServiceParts, name: string): BrokenSkill | undefined {
  const catalog = parts.catalog();
  return withheldSkills(catalog).find(
    (broken) => broken.name === name || catalog.skillNames.get(broken.file) === name,
  );
}

async function whyNoSkill(
  parts: ServiceParts,
  name: string,
  actor: Actor,
): Promise<SkillrailError> {
  const broken = findWithheld(parts, name);
  if (broken) {
    // The error quotes the skill's file, whose own roles cannot be read, so outsiders do not get it.
    const { standing, roles } = await parts.roles.identifyActor(actor);
    const error = describeError(parts.config, broken.errors[0]);
    const where = standing === 'member' || roles.length > 0 ? ` at ${error}` : '.';
    const message = parts.secrets.redactText(`/${name} is withheld for an error${where}`);
    return new SkillrailError('not_found', message, {
      fix: 'Correct the file, or tell its author.',
    });
  }
  const { skills } = parts.catalog();
  return new SkillrailError('not_found', `There is no skill named "${name}".`, {
    fix:
      didYouMean(
        name,
        skills.map((candidate) => candidate.name),
      ) ?? '/skillrail in Slack, or "skillrail list", shows what there is.',
  });
}
