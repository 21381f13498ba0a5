import type { KnownBlock } from '@slack/types';
import { nameItems, tally } from '../../engine/loop/progress.js';
import { incompleteLoops } from '../../service/items.js';
import type { RunView, StepView } from '../../service/run-view.js';
import { hasPrivateErrors, isPrivate } from './privacy.js';
import { clip, oneLine, paragraph, span } from './text.js';

const MOST_LOOPS = 3;

/** For a run's result, the outcome of the items of each incomplete loop. */
export function loopBlocks(run: RunView): KnownBlock[] {
  // The result of a cancelled run does not show its error.
  const cancelled = run.steps.filter(
    ({ id, items }) => items && run.status === 'cancelled' && id === run.error?.step,
  );
  // This result goes to the channel, where an error might quote what needed approval.
  const hidesErrors = run.status === 'completed' && hasPrivateErrors(run) && !isPrivate(run);
  return [...cancelled, ...incompleteLoops(run)]
    .slice(0, MOST_LOOPS)
    .map((step) =>
      paragraph(
        span(`⚠️ ${oneLine(step.description || step.id, 200)}\n`, { bold: true }),
        span(clip(hidesErrors ? byPosition(step) : (step.error?.message ?? ''), 1500)),
      ),
    );
}

function byPosition({ items }: StepView): string {
  if (!items) return '';
  const lists = Object.entries({ Failed: items.failed, 'In doubt': items.inDoubt })
    .filter(([, positions]) => positions.length > 0)
    .map(([heading, positions]) => `${heading}: ${nameItems(positions)}.`);
  return [`${tally(items)}.`, ...lists].join(' ');
}
