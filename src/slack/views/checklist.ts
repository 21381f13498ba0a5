import type { KnownBlock } from '@slack/types';
import { formatDuration } from '../../core/duration.js';
import { hasEnded } from '../../core/run.js';
import type { RunView, StepView } from '../../service/run-view.js';
import { isPrivate, originLabels } from './labels.js';
import { commandOf } from './status.js';
import { button, buttons, message, oneLine, paragraph, smallPrint, span } from './text.js';
import type { Message } from './text.js';

const icons: Record<StepView['status'], string> = {
  pending: '⚪',
  running: '⏳',
  waiting: '⏸️',
  done: '✅',
  skipped: '⏭️',
  not_reached: '➖',
  failed: '❌',
};

// The steps share one message's characters, so the more there are, the shorter their lines.
const CHARACTERS = 11_000;
const LONGEST_LINE = 300;
const MOST_STEPS = 200;
const STEPS_PER_BLOCK = 10;

export function checklistMessage(run: RunView): Message {
  const steps = stepsAroundTheLatest(run.steps);
  const width = Math.min(LONGEST_LINE, Math.floor(CHARACTERS / steps.length) - 1);
  const lines = steps.map((step) => stepLine(step, run, width));
  const blocks: KnownBlock[] = [];
  for (let start = 0; start < lines.length; start += STEPS_PER_BLOCK) {
    blocks.push(paragraph(span(lines.slice(start, start + STEPS_PER_BLOCK).join('\n'))));
  }
  if (steps.length < run.steps.length) {
    blocks.push(smallPrint(`Showing ${steps.length} of ${run.steps.length} steps.`));
  }
  const inputs = Object.entries(run.inputs).filter(([, value]) => value !== null);
  if (inputs.length > 0 && !isPrivate(run)) {
    const pairs = inputs.map(([name, value]) => `${name}=${oneLine(JSON.stringify(value), 80)}`);
    blocks.unshift(smallPrint(pairs.join('  ')));
  }
  if (!hasEnded(run.status) && !run.cancelledBy) {
    blocks.push(buttons(button('Cancel', 'cancel_run', run.id)));
  }
  const done = run.steps.filter((step) => step.status === 'done').length;
  return message(`${commandOf(run)}: ${done} of ${run.steps.length} steps done`, blocks);
}

/** All of them, unless `limits.skill_steps` was raised past what a message holds. */
function stepsAroundTheLatest(steps: StepView[]): StepView[] {
  const latest = steps.findLastIndex((step) => step.status !== 'pending');
  const start = Math.max(0, Math.min(latest - MOST_STEPS / 2, steps.length - MOST_STEPS));
  return steps.slice(start, start + MOST_STEPS);
}

function stepLine(step: StepView, run: RunView, width: number): string {
  const label = step.origin === 'live' ? undefined : originLabels[step.origin];
  const time = step.durationMs === undefined ? undefined : formatDuration(step.durationMs);
  const tail = [label, step.status === 'skipped' ? undefined : time].filter(Boolean);
  const room = width - `${icons[step.status]} ${['', '', ...tail].join(' · ')}`.length;
  const name = step.description || step.id;
  const fact = oneLine(factOf(step, run), Math.max(Math.floor(room / 2), room - name.length));
  const parts = [oneLine(name, room - fact.length), fact, ...tail];
  return `${icons[step.status]} ${parts.filter(Boolean).join(' · ')}`;
}

function factOf(step: StepView, run: RunView): string {
  switch (step.status) {
    case 'pending':
      return '';
    case 'waiting':
      if (!step.until) return 'waiting';
      return `waiting until ${new Date(step.until).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
    case 'failed':
      // The error that ended the run is told in full by the result.
      return step.error && !isPrivate(run) && run.error?.step !== step.id
        ? `failed: ${step.error.message}`
        : 'failed';
    case 'done':
      return step.fact ?? '';
    default:
      return step.status;
  }
}
