import { count } from '../core/wording.js';
import type { RunView, StepView } from './run-view.js';

export function failedItems({ steps }: RunView): number {
  return steps.reduce((sum, { items }) => sum + (items?.failed.length ?? 0), 0);
}

/** What follows the word "completed", if that alone would read as a plain success. */
export function withFailedItems(run: RunView): string {
  const failed = run.status === 'completed' ? failedItems(run) : 0;
  return failed > 0 ? ` with ${count(failed, 'failed item')}` : '';
}

/** The loops that left items undone, less the one that the run's own error tells of. */
export function shortLoops({ steps, error }: RunView): StepView[] {
  return steps.filter((step) => step.items && step.error && step.id !== error?.step);
}
