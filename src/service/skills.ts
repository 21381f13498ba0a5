import type { Catalog, Skill } from '../catalog/index.js';
import { SkillrailError } from '../core/errors.js';
import type { Actor, Identity } from '../core/people.js';
import { didYouMean } from '../core/wording.js';
import { mayRun, notAllowed } from '../gateway/roles.js';
import { audited, type ServiceParts } from './parts.js';
import type { Skills } from './service.js';
import { suggest } from './suggest/index.js';

export function createSkills(parts: ServiceParts): Skills {
  const { catalog, roles } = parts;
  return {
    all: () => catalog().skills,
    async offeredTo(actor) {
      const identity = await roles.identifyActor(actor);
      return catalog().skills.filter((skill) => skill.userInvocable && mayRun(skill, identity));
    },
    open: async (name, actor) => (await admit(parts, name, actor)).skill,
    suggest: (question) => suggest(parts, question),
  };
}

/** The skill and who is asking for it, if they may run it. */
export async function admit(
  parts: ServiceParts,
  name: string,
  actor: Actor,
): Promise<{ skill: Skill; requester: Identity }> {
  const skill = findSkill(parts.catalog(), name.replace(/^\//, ''));
  return audited(parts, { action: 'start', actor, subject: skill.name }, async () => {
    const requester = await parts.roles.identifyActor(actor);
    if (!mayRun(skill, requester))
      throw parts.roles.withGroupFaults(notAllowed(skill, requester), skill.roles);
    return { skill, requester };
  });
}

function findSkill({ skills, withheld }: Catalog, name: string): Skill {
  const skill = skills.find((candidate) => candidate.name === name);
  if (skill) return skill;
  if (withheld.includes(name)) {
    throw new SkillrailError('not_found', `/${name} is withheld because its file has errors.`, {
      fix: '"skillrail validate" lists them.',
    });
  }
  throw new SkillrailError('not_found', `There is no skill named "${name}".`, {
    fix:
      didYouMean(
        name,
        skills.map((candidate) => candidate.name),
      ) ?? '/skillrail in Slack, or "skillrail list", shows what there is.',
  });
}
