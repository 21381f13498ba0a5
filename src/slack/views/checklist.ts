import type { KnownBlock } from '@slack/types';
import { formatDuration } from '../../core/duration.js';
import { stringifyJson } from '../../core/json-text.js';
import { hasEnded } from '../../core/run.js';
import { tally } from '../../engine/loop/progress.js';
import { endedWith } from '../../service/items.js';
import { describeDelay } from '../../service/run-document.js';
import type { RunView, StepView } from '../../service/run-view.js';
import { originLabels } from './labels.js';
import { hasPrivateInputs, hasPrivateErrors } from './privacy.js';
import { commandOf, statusOf } from './status.js';
import {
  button,
  buttons,
  message,
  oneLine,
  paragraph,
  smallPrint,
  span,
  type Message,
} from './text.js';
import { waitingBlocks, type CardStatus } from './waiting.js';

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
const CHARACTERS = 10_000;
const LONGEST_LINE = 300;
const MOST_STEPS = 200;
const STEPS_PER_BLOCK = 10;

/** Which step details the reader may see. */
interface Disclosure {
  errors: boolean;
  fact: (step: StepView) => boolean;
}

export function checklistMessage(run: RunView, cardStatus: CardStatus = () => undefined): Message {
  const neededApproval = (step: StepView): boolean =>
    run.requests.some((request) => request.kind === 'approval' && request.step === step.id);
  const blocks = [
    ...inputBlocks(run),
    ...stepBlocks(run, {
      errors: !hasPrivateErrors(run),
      fact: (step) => !run.confidential && !neededApproval(step),
    }),
    ...waitingBlocks(run, cardStatus),
  ];
  if (!hasEnded(run.status) && !run.cancelledBy) {
    blocks.push(buttons(button('Cancel', 'cancel_run', run.id)));
  }
  const done = run.steps.filter((step) => step.status === 'done').length;
  return message(`${commandOf(run)}: ${done} of ${run.steps.length} steps done`, blocks);
}

export function stepBlocks(run: RunView, disclosure: Disclosure): KnownBlock[] {
  const steps = stepsAroundTheLatest(run.steps);
  const width = Math.min(LONGEST_LINE, Math.floor(CHARACTERS / steps.length) - 1);
  const lines = steps.map((step) => stepLine(step, factOf(step, run, disclosure), width));
  const blocks: KnownBlock[] = [];
  for (let start = 0; start < lines.length; start += STEPS_PER_BLOCK) {
    blocks.push(paragraph(span(lines.slice(start, start + STEPS_PER_BLOCK).join('\n'))));
  }
  if (steps.length < run.steps.length) {
    blocks.push(smallPrint(`Showing ${steps.length} of ${run.steps.length} steps.`));
  }
  return blocks;
}

/** Until a run has ended, any of its inputs may yet turn up in a call that needs approval. */
function inputBlocks(run: RunView): KnownBlock[] {
  const inputs = Object.entries(run.inputs).filter(([, value]) => value !== null);
  if (inputs.length === 0 || !hasEnded(run.status) || hasPrivateInputs(run)) return [];
  const pairs = inputs.map(([name, value]) => `${name}=${oneLine(stringifyJson(value), 80)}`);
  return [smallPrint(pairs.join('  '))];
}

/** Returns every step, unless `limits.skill_steps` was raised past what a message holds. */
function stepsAroundTheLatest(steps: StepView[]): StepView[] {
  const latest = steps.findLastIndex((step) => step.status !== 'pending');
  const start = Math.max(0, Math.min(latest - MOST_STEPS / 2, steps.length - MOST_STEPS));
  return steps.slice(start, start + MOST_STEPS);
}

function stepLine(step: StepView, wholeFact: string, width: number): string {
  const label = step.origin === 'live' ? undefined : originLabels[step.origin];
  const time = step.durationMs === undefined ? undefined : formatDuration(step.durationMs);
  const tail = [label, step.status === 'skipped' ? undefined : time].filter(Boolean);
  const room = width - `${icons[step.status]} ${['', '', ...tail].join(' · ')}`.length;
  const name = step.description || step.id;
  const fact = oneLine(wholeFact, Math.max(Math.floor(room / 2), room - name.length));
  const parts = [oneLine(name, room - fact.length), fact, ...tail];
  return `${icons[step.status]} ${parts.filter(Boolean).join(' · ')}`;
}

function factOf(step: StepView, run: RunView, disclosure: Disclosure): string {
  const state = stateOf(step, run, disclosure);
  if (!step.items || step.status === 'skipped' || run.confidential) return state;
  return step.status === 'done' ? tally(step.items) : `${tally(step.items)} · ${state}`;
}

function stateOf(step: StepView, run: RunView, disclosure: Disclosure): string {
  const delay = run.delays.find((one) => one.step === step.id);
  if (delay) return `waiting: ${describeDelay(delay)}`;
  switch (step.status) {
    case 'pending':
      return '';
    case 'waiting':
      if (!step.until) return 'waiting';
      return `waiting until ${new Date(step.until).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
    case 'failed':
      // The result shows the run's final error in full. A denial is not called a failure.
      if (endedWith(run, step))
        return hasEnded(run.status) ? statusOf(run).words.toLowerCase() : 'failed';
      return step.error && disclosure.errors ? `failed: ${step.error.message}` : 'failed';
    case 'done':
      return disclosure.fact(step) ? (step.fact ?? '') : '';
    default:
      return step.status.replace('_', ' ');
  }
}
