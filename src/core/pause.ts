import { SkillrailError } from './errors.js';
import type { Person } from './people.js';

export const LONGEST_PAUSE_REASON = 300;

/** An admin's word that a skill starts no run and makes no call, until it is resumed. */
export interface Pause {
  /** Null is all of them. */
  skill: string | null;
  by: Pick<Person, 'id' | 'name'>;
  at: number;
  reason?: string;
}

/** The one that holds this skill. Its own comes first, since it says more. */
export function pauseOver(pauses: Pause[], skill: string): Pause | undefined {
  return pauses.find((own) => own.skill === skill) ?? pauses.find((all) => all.skill === null);
}

/** `/deploy` or `all skills`. */
export function pausedName(skill: Pause['skill']): string {
  return skill === null ? 'all skills' : `/${skill}`;
}

/** What, who and why, as a sentence. */
export function describePause({ skill, by, reason }: Pause): string {
  const what = skill === null ? 'All skills were' : `/${skill} was`;
  const sentence = `${what} paused by ${by.name ?? by.id}${reason ? `: ${reason}` : ''}`;
  return /[.!?。]$/.test(sentence) ? sentence : `${sentence}.`;
}

/** For a run that is not finished. */
export function describeHold(pause: Pause): string {
  return `${describePause(pause)} This run makes no further call until the pause is lifted.`;
}

export function pausedError(pause: Pause): SkillrailError {
  const [them, name] = pause.skill === null ? ['them', ''] : ['it', ` ${pause.skill}`];
  return new SkillrailError('denied', describePause(pause), {
    fix: `An admin can resume ${them} in the app's Home tab, or with "skillrail resume${name}".`,
  });
}
