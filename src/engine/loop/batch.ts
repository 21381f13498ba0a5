import type { Step } from '../../catalog/skill.js';
import { isWrite } from '../../catalog/step.js';
import type { BatchItem } from '../../gateway/call.js';
import type { LoopState } from '../../store/loops.js';
import { callKey, itemKey, type ActiveRun, type StepContext } from '../step/context.js';
import { kindOf } from '../step/kind.js';
import { itemCall } from './progress.js';

interface Place {
  loop: LoopState;
  index: number;
  contextOf: (index: number) => StepContext;
}

/**
 * The writes that follow an item, for the gateway to judge if this item's is the loop's first.
 * A loop in `finally` has none: it must undo all that it can.
 */
export function laterWrites(
  { engine, run }: ActiveRun,
  step: Step,
  { loop, index, contextOf }: Place,
): BatchItem[] | undefined {
  const kind = kindOf(engine, step);
  if (run.cleaningUp || !isWrite(step) || !('call' in kind)) return undefined;
  for (let earlier = 0; earlier <= index; earlier++)
    if (itemCall(run.journal.state, loop.key, earlier)) return undefined;

  return Array.from({ length: loop.total - index - 1 }, (_, offset): BatchItem => {
    const later = index + 1 + offset;
    return {
      index: later,
      key: callKey(itemKey(loop.key, later)),
      call: () => kind.call(step, contextOf(later)),
    };
  });
}
