import { invalidInput, SkillrailError } from '../../core/errors.js';
import {
  describePause,
  LONGEST_PAUSE_REASON,
  pausedName,
  pauseFor,
  type Pause,
} from '../../core/pause.js';
import type { Actor } from '../../core/people.js';
import { isBlank, singleLine } from '../../core/text.js';
import { count, didYouMean } from '../../core/wording.js';
import { assertCliMayDecide } from '../../service/decisions.js';
import { requireAdmin, audited, type ServiceParts } from '../../service/parts.js';
import { PauseSwitch } from './switch.js';

export interface PauseReport extends Pause {
  /** Unfinished runs. A skill with its own pause counts there, not under the pause of all skills. */
  heldRuns: number;
}

/** A null `skill` means all skills. That pause is independent of each skill's own. */
export interface Pauses {
  report(): Promise<PauseReport[]>;
  /** For admins: the names that `pause` takes. */
  pausable(actor: Actor): Promise<string[]>;
  /** For admins. Throws `conflict` if that pause is in force already. */
  pause(skill: string | null, actor: Actor, reason?: string): Promise<void>;
  /** For admins. Throws `conflict` if there is no such pause. */
  resume(skill: string | null, actor: Actor, reason?: string): Promise<void>;
}

export function createPauses(parts: ServiceParts): Pauses {
  const { store, config } = parts;
  const pauseSwitch = new PauseSwitch(store.context);
  return {
    async report() {
      const pauses = await store.pauses.list();
      const unfinished = pauses.length > 0 ? [...(await pauseSwitch.unfinishedRuns())] : [];
      return pauses.map((pause) => ({
        ...pause,
        heldRuns: unfinished
          .filter(([skill]) => pauseFor(pauses, skill) === pause)
          .reduce((sum, [, runs]) => sum + runs, 0),
      }));
    },

    async pausable(actor) {
      await admit(parts, 'pause', null, actor);
      return pausableNames(parts);
    },

    async pause(typed, actor, reason) {
      const order = await admit(parts, 'pause', typed, actor, reason);
      if (order.skill !== null) await assertKnown(parts, order.skill);
      if (await pauseSwitch.pause(order, actor.via)) return;
      const earlier = (await store.pauses.list()).find(({ skill }) => skill === order.skill);
      throw new SkillrailError(
        'conflict',
        `That pause is in force already. ${earlier ? describePause(earlier) : ''}`.trim(),
      );
    },

    async resume(typed, actor, reason) {
      const order = await admit(parts, 'resume', typed, actor, reason);
      if (await pauseSwitch.resume(order, actor.via, config.limits.trigger_runs_per_minute)) return;
      throw noSuchPause(order.skill, await store.pauses.list());
    },
  };
}

async function admit(
  parts: ServiceParts,
  action: 'pause' | 'resume',
  typed: string | null,
  actor: Actor,
  reason?: string,
): Promise<Omit<Pause, 'at'>> {
  const { secrets } = parts;
  const skill = typed && secrets.redactText(typed.replace(/^\//, ''));
  const access = { action, actor, subject: pausedName(skill) };
  await audited(parts, access, async () => assertCliMayDecide(parts, actor));
  const { id, name } = await requireAdmin(parts, access, `Only admins can ${action} skills.`);
  const line = !reason || isBlank(reason) ? '' : singleLine(reason);
  if (line && line.length > LONGEST_PAUSE_REASON) {
    throw invalidInput(
      'The reason is too long.',
      `Keep it to ${count(LONGEST_PAUSE_REASON, 'character')}.`,
    );
  }
  return { skill, by: { id, name }, reason: line ? secrets.redactText(line) : undefined };
}

/** A skill that has been broken or removed may still have runs under way. */
async function pausableNames({ catalog, store }: ServiceParts): Promise<string[]> {
  const { skills, withheld } = catalog();
  const running = (await new PauseSwitch(store.context).unfinishedRuns()).keys();
  return [...new Set([...skills.map(({ name }) => name), ...withheld, ...running])].toSorted();
}

async function assertKnown(parts: ServiceParts, skill: string): Promise<void> {
  const names = await pausableNames(parts);
  if (names.includes(skill)) return;
  throw new SkillrailError('not_found', `There is no skill named "${skill}".`, {
    fix: didYouMean(skill, names) ?? 'To pause all skills, name none.',
  });
}

function noSuchPause(skill: string | null, pauses: Pause[]): SkillrailError {
  const message =
    skill === null ? 'There is no pause of all skills.' : `/${skill} has no pause of its own.`;
  if (pauses.length === 0) return new SkillrailError('conflict', `${message} Nothing is paused.`);
  const names = pauses.map((pause) => pausedName(pause.skill)).join(', ');
  return new SkillrailError('conflict', message, { fix: `Resume one of these: ${names}.` });
}
