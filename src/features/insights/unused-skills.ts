import type { Skill } from '../../catalog/index.js';
import { DAY_MS } from '../../core/duration.js';
import { count, listOf } from '../../core/wording.js';
import type { SkillUse } from './usage/store.js';

export interface UnusedSkill {
  skill: string;
  /** Whole days since the skill's last run, or since it was added. */
  idleDays: number;
  /** Null if the skill never ran. */
  lastRunAt: number | null;
  /** A triggered skill may run rarely and still be needed. */
  hasTrigger: boolean;
  /** The skills that offer it as a follow-up. */
  offeredBy: string[];
}

/** The skills with no run in `days` days, longest idle first. */
export function unusedSkills(
  skills: Skill[],
  uses: SkillUse[],
  days: number,
  now: number,
): UnusedSkill[] {
  return uses
    .flatMap(({ skill: name, presentSince, lastRunAt }): UnusedSkill[] => {
      const skill = skills.find((loaded) => loaded.name === name);
      const idleDays = Math.floor((now - Math.max(presentSince, lastRunAt ?? 0)) / DAY_MS);
      if (!skill || idleDays < days) return [];
      const offeredBy = skills
        .filter(({ followUps }) => followUps.some((followUp) => followUp.skill === name))
        .map((other) => other.name);
      return [
        { skill: name, idleDays, lastRunAt, hasTrigger: skill.triggers.length > 0, offeredBy },
      ];
    })
    .sort((a, b) => b.idleDays - a.idleDays || a.skill.localeCompare(b.skill));
}

/** Says how long a skill has been idle, and any reason to keep it. */
export function describeUnused({
  idleDays,
  lastRunAt,
  hasTrigger,
  offeredBy,
}: UnusedSkill): string {
  return [
    `${lastRunAt === null ? 'never run, and there for' : 'not run for'} ${count(idleDays, 'day')}`,
    hasTrigger && 'has a trigger',
    offeredBy.length > 0 && `offered by ${listOf(offeredBy.map((name) => `/${name}`))}`,
  ]
    .filter(Boolean)
    .join(', ');
}
