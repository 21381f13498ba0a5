import type { KnownBlock, RichTextElement } from '@slack/types';
import { describePausedRun } from '../../core/pause.js';
import { statusInWords } from '../../core/request.js';
import { hasEnded, type RunStatus } from '../../core/run.js';
import { failedItems, withFailedItems } from '../../service/items.js';
import type { RunView } from '../../service/run-view.js';
import { alertBlocks, requesterElement } from './alert.js';
import { message, oneLine, paragraph, smallPrint, span, type Message } from './text.js';

const statuses: Record<RunStatus, { icon: string; words: string }> = {
  queued: { icon: '🕓', words: 'Queued' },
  running: { icon: '⏳', words: 'Running' },
  waiting: { icon: '⏸️', words: 'Waiting' },
  waiting_approval: { icon: '✋', words: 'Waiting for approval' },
  needs_attention: { icon: '⚠️', words: 'Needs attention' },
  completed: { icon: '✅', words: 'Completed' },
  failed: { icon: '❌', words: 'Failed' },
  denied: { icon: '🚫', words: 'Denied' },
  rejected: { icon: '🚫', words: 'Rejected' },
  expired: { icon: '⌛', words: 'Expired' },
  cancelled: { icon: '⏹️', words: 'Cancelled' },
  limit_exceeded: { icon: '🛑', words: 'Stopped at a limit' },
};

export function statusOf(run: RunView): { icon: string; words: string } {
  if (run.owed.length > 0) return { icon: '⚠️', words: 'Clean-up owed' };
  if (run.cancelledBy && !hasEnded(run.status)) return { icon: '⏳', words: 'Cancelling' };
  if (run.pause && run.status !== 'waiting_approval' && run.status !== 'needs_attention')
    return { icon: '⏸️', words: 'Paused' };
  if (run.status === 'completed' && failedItems(run) > 0) {
    // The number of failed items is itself confidential.
    const failed = run.confidential ? ' with failed items' : withFailedItems(run);
    return { icon: '⚠️', words: `Completed${failed}` };
  }
  if (statusInWords(run.status, run.requests) === 'discarded')
    return { ...statuses.rejected, words: 'Discarded' };
  const open = run.requests.filter(({ status }) => status === 'open');
  if (run.status === 'waiting_approval' && open[0]?.kind === 'confirmation')
    return { ...statuses.waiting_approval, words: 'Waiting for confirmation' };
  if (run.status === 'waiting_approval' && open[0]?.kind === 'review')
    return { ...statuses.waiting_approval, words: 'Waiting for review' };
  // A run waits briefly for each of its posts, which still shows as running.
  const isSending =
    run.status === 'waiting' && run.steps.some((step) => step.status === 'waiting' && !step.until);
  return statuses[isSending ? 'running' : run.status];
}

export function commandOf(run: RunView): string {
  return `/${oneLine(run.skill.name, 100)}`;
}

/** The run's one line in the channel. Everything else is in its thread. */
export function statusMessage(run: RunView): Message {
  const { icon, words } = statusOf(run);
  const line: RichTextElement[] = [
    span(`${icon} `),
    span(commandOf(run), { bold: true }),
    span(' for '),
    requesterElement(run),
    span(` · ${words}`),
  ];
  return message(`${commandOf(run)}: ${words}`, [
    paragraph(...line),
    ...alertBlocks(run),
    ...pauseBlocks(run),
  ]);
}

export function pauseBlocks({ pause, cancelledBy }: RunView): KnownBlock[] {
  return pause && !cancelledBy ? [smallPrint(`⏸️ ${describePausedRun(pause)}`)] : [];
}
