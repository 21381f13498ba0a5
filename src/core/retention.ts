import { SkillrailError } from './errors.js';
import type { RunId } from './run.js';

/** Shown in every view of a run whose content retention has dropped. */
export function droppedNote(droppedAt: number): string {
  const day = new Date(droppedAt).toISOString().slice(0, 10);
  return `Its inputs, results and files were dropped on ${day}, under limits.artifact_days.`;
}

/** The error for an action that needs a run's dropped content. */
export function contentDropped(id: RunId, droppedAt: number, fix?: string): SkillrailError {
  return new SkillrailError('not_found', `Run ${id} is too old. ${droppedNote(droppedAt)}`, {
    fix: fix ?? 'Its audit record still says who did what.',
  });
}
