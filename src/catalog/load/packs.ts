import type { CompiledSkill } from '../compile/skill.js';
import type { Pack } from '../config.js';
import { allSteps } from '../skill.js';

/** A pack can change at any time, so its skills get only what the config allows it. */
export function checkPackSkill({ skill, nameNode, actionNodes }: CompiledSkill, pack: Pack): void {
  if (pack.only && !pack.only.includes(skill.name)) {
    nameNode?.error(
      `The config takes no skill "${skill.name}" from ${pack.name}. A skill in a pack needs the name of its file or folder.`,
    );
  }
  for (const step of allSteps(skill)) {
    if (!step.traits.unsandboxed || pack.scripts) continue;
    actionNodes
      .get(step.id)
      ?.error(
        `A script can do all that the bot can, and a pack may run none unless the config says so. If you trust its authors, list it as { pack: "${pack.name}", scripts: true }.`,
      );
  }
}

/** A skill of the project's own, even a broken one, takes the place of a pack's with its name. */
export function withoutReplaced<T extends { name: string; pack?: Pack }>(skills: T[]): T[] {
  const own = new Set(skills.filter(({ pack }) => !pack).map(({ name }) => name));
  return skills.filter(({ name, pack }) => !pack || !own.has(name));
}
