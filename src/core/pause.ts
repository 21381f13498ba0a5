import { SkillrailError } from './errors.js';
import type { Person } from './people.js';

export const LONGEST_PAUSE_REASON = 300;

/** Stops a skill from starting runs and making calls, until an admin resumes it. */
export interface Pause {
  /** Null means all skills. */
  skill: string | null;
  by: Pick<Person, 'id' | 'name'>;
  at: number;
  reason?: string;
}

/** The pause that applies to a skill. Its own is preferred, as the more specific. */
export function pauseFor(pauses: Pause[], skill: string): Pause | undefined {
  return pauses.find((own) => own.skill === skill) ?? pauses.find((all) => all.skill === null);
}

/** `/deploy` or `all skills`. */
export function pausedName(skill: Pause['skill']): string {
  return skill === null ? 'all skills' : `/${skill}`;
}

export function describePause({ skill, by, reason }: Pause): string {
  const what = skill === null ? 'All skills were' : `/${skill} was`;
  const sentence = `${what} paused by ${by.name ?? by.id}${reason ? `: ${reason}` : ''}`;
  return /[.!?。]$/.test(sentence) ? sentence : `${sentence}.`;
}

/** Explains why an unfinished run is not progressing. */
export function describePausedRun(pause: Pause): string {
  return `${describePause(pause)} This run makes no further call until the pause is lifted.`;
}

export function pausedError(pause: Pause): SkillrailError {
  const [them, name] = pause.skill === null ? ['them', ''] : ['it', ` ${pause.skill}`];
  return new SkillrailError('denied', describePause(pause), {
    fix: `An admin can resume ${them} in the app's Home tab, or with "skillrail resume${name}".`,
  });
}
