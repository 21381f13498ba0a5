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
 * For a loop's first write, the later ones, so that the gateway judges them all before any is made.
 * A loop in `finally` is not judged ahead, since it must undo as much as it can.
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
