import type { Step } from '../../catalog/skill.js';
import type { RunError } from '../../core/errors.js';
import { sizeOf, type Json } from '../../core/json.js';
import type { Journal } from '../../store/journal.js';
import type { LoopState } from '../../store/loops.js';
import type { StepResult, StepValues } from '../step/outputs.js';

/** An item's `output` is its declared outputs by name, or with none declared its main value. */
export function recordDone(
  journal: Journal,
  { key }: LoopState,
  index: number,
  step: Step,
  result: StepResult,
): number {
  const outputOf = ({ outputs, value }: StepValues): Json =>
    step.outputs.length > 0 ? outputs : value;
  const bytes = sizeOf(outputOf(result));
  journal.note({
    type: 'item.finished',
    key,
    index,
    output: journal.keep(outputOf(result)),
    marked: result.marked && journal.keep(outputOf(result.marked)),
    bytes,
    origin: result.origin,
  });
  return bytes;
}

export function recordFailed(
  journal: Journal,
  { key }: LoopState,
  index: number,
  error: RunError,
): void {
  journal.note({ type: 'item.finished', key, index, error });
}
