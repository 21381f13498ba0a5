import { SkillrailError } from '../core/errors.js';
import type { ToolSpec } from '../core/tool.js';
import { hasWritten, NothingToUndo } from './approvals.js';
import type { RunScope, Waiting } from './call.js';

/** What a run has granted or locked must be taken back, paused or not. */
export function goesOnInPause(run: RunScope, tools: ReadonlyMap<string, ToolSpec>): boolean {
  return !!run.journal.state.requested.ignoresPause || (run.cleaningUp && hasWritten(run, tools));
}

export async function isHeldByPause(
  run: RunScope,
  tools: ReadonlyMap<string, ToolSpec>,
): Promise<boolean> {
  return !goesOnInPause(run, tools) && (await run.isPaused());
}

/** What becomes of a call that a pause holds back. It throws when there is no point in waiting. */
export function heldByPause({ journal, cleaningUp }: RunScope): Waiting {
  const { requested, cancelledBy } = journal.state;
  if (requested.unattended)
    throw new SkillrailError('denied', 'The skill is paused, and this run waits for nobody.');
  if (cleaningUp && cancelledBy) throw new NothingToUndo();
  return { kind: 'waiting', status: 'queued', paused: true };
}
