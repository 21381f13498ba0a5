import type { WaitStep } from '../../catalog/skill.js';
import { formatDuration, parseDurationMs } from '../../core/duration.js';
import { SkillrailError } from '../../core/errors.js';
import type { Outcome } from '../../gateway/call.js';
import { rendererFor, type StepContext } from '../../engine/step/context.js';

export async function runWait(step: WaitStep, context: StepContext): Promise<Outcome> {
  const { engine, run, scope, key } = context;
  const { journal } = run;
  const ms = parseDurationMs(await rendererFor(context, step).tree(step.duration, scope));
  if (ms === undefined) {
    throw new SkillrailError('invalid_input', '"for" did not give a duration.', {
      fix: 'Give seconds, or text such as 90s or 2h, up to ten years.',
    });
  }
  if (journal.state.requested.dryRun) {
    return {
      kind: 'done',
      value: null,
      origin: 'live',
      fact: `dry run: would wait ${formatDuration(ms)}`,
    };
  }
  // Only `finally` is left after a cancel, and whoever cancelled wants it done now.
  if (journal.state.cancelledBy)
    return { kind: 'done', value: null, origin: 'live', fact: 'cut short by the cancel' };
  const now = engine.clock.now();
  const until = journal.state.timers.get(key)?.until ?? now + ms;
  if (now >= until) return { kind: 'done', value: null, origin: 'live' };
  if (!journal.state.timers.has(key))
    journal.note({ type: 'timer.set', key, step: step.id, until });
  return { kind: 'waiting', status: 'waiting', until };
}
