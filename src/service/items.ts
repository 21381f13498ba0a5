import { count } from '../core/wording.js';
import type { RunView, StepView } from './run-view.js';

export function failedItems({ steps }: RunView): number {
  return steps.reduce((sum, { items }) => sum + (items?.failed.length ?? 0), 0);
}

/** A suffix for "completed", which alone would hide failed items. */
export function withFailedItems(run: RunView): string {
  const failed = run.status === 'completed' ? failedItems(run) : 0;
  return failed > 0 ? ` with ${count(failed, 'failed item')}` : '';
}

/** The loops that left items undone, except one whose error is the run's own. */
export function incompleteLoops(run: RunView): StepView[] {
  return run.steps.filter((step) => step.items && step.error && !endedWith(run, step));
}

/** Whether the step's error is the run's. A cancel names no step. */
export function endedWith({ error }: RunView, step: StepView): boolean {
  return error?.step ? error.step === step.id : !!error && error.code === step.error?.code;
}
