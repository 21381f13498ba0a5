import type { Step } from '../../catalog/skill.js';
import type { BatchItem } from '../../gateway/call.js';
import type { LoopState } from '../../store/loops.js';
import { isWrite } from '../step/planned-cleanup.js';
import type { Running } from '../stages/run-step.js';
import { callKey, type StepContext } from '../step/context.js';
import { scriptCall } from '../../steps/script/index.js';
import { toolCall } from '../../steps/tool/call.js';
import { itemCall, itemKey } from './progress.js';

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
  { engine, run }: Running,
  step: Step,
  { loop, index, contextOf }: Place,
): BatchItem[] | undefined {
  if (run.cleaningUp || !isWrite(step, engine.tools)) return undefined;
  for (let earlier = 0; earlier <= index; earlier++)
    if (itemCall(run.journal.state, loop.key, earlier)) return undefined;

  const render = step.kind === 'tool' ? toolCall.bind(null, step) : scriptCall.bind(null, step);
  return Array.from({ length: loop.total - index - 1 }, (_, offset): BatchItem => {
    const later = index + 1 + offset;
    return {
      index: later,
      key: callKey(itemKey(loop.key, later)),
      call: () => render(contextOf(later)),
    };
  });
}
