import { SkillrailError } from '../core/errors.js';
import type { ToolSpec } from '../core/tool.js';
import { hasWritten, NothingToUndo } from './approvals.js';
import type { RunScope, Waiting } from './call.js';

/** Clean-ups ignore a pause, because whatever the run granted or locked must be released. */
export function runsDespitePause(run: RunScope, tools: ReadonlyMap<string, ToolSpec>): boolean {
  return !!run.journal.state.requested.ignoresPause || (run.cleaningUp && hasWritten(run, tools));
}

export async function isHeldByPause(
  run: RunScope,
  tools: ReadonlyMap<string, ToolSpec>,
): Promise<boolean> {
  return !runsDespitePause(run, tools) && (await run.isPaused());
}

/** The outcome of a call that a pause blocks. Throws if the run cannot or need not wait. */
export function heldByPause({ journal, cleaningUp }: RunScope): Waiting {
  const { requested, cancelledBy } = journal.state;
  if (requested.unattended)
    throw new SkillrailError('denied', 'The skill is paused, and this run cannot wait.');
  if (cleaningUp && cancelledBy) throw new NothingToUndo();
  return { kind: 'waiting', status: 'queued', paused: true };
}
