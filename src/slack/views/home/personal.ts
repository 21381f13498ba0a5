import type { KnownBlock } from '@slack/types';
import { hasEnded } from '../../../core/run.js';
import { count } from '../../../core/wording.js';
import type { Backlog } from '../../../service/home.js';
import type { RunView } from '../../../service/run-view.js';
import { requesterName } from '../alert.js';
import { titleOf } from '../request.js';
import { commandOf, statusOf } from '../status.js';
import { button, escape, smallPrint } from '../text.js';
import { caption, confirmed, row, when } from './parts.js';

// No input, argument, summary, result or error is drawn here. Any of them may be confidential.

/** Each request opens a modal with its exact arguments, and can be decided only there. */
export function backlogBlocks({ total, oldest }: Backlog): KnownBlock[] {
  if (total === 0) return [smallPrint('Nothing is waiting for your decision.')];
  const rest = `These are the oldest ${oldest.length} of ${count(total, 'request')}. The next ones appear as you answer.`;
  return [
    ...oldest.flatMap(({ run, request }) => {
      const { id, kind, openedAt, expiresAt } = request;
      const title = `${kind === 'attention' ? '⚠️' : '✋'} *${titleOf(request)}* · ${escape(commandOf(run))}`;
      const time = expiresAt === null ? `Since ${when(openedAt)}` : `Expires ${when(expiresAt)}`;
      return [
        row(title, { ...button('Review', 'open_request', id), style: 'primary' }),
        caption(`For ${requesterName(run)}`, time),
      ];
    }),
    ...(total > oldest.length ? [smallPrint(rest)] : []),
  ];
}

export function recentRunBlocks(runs: RunView[]): KnownBlock[] {
  if (runs.length === 0) return [smallPrint('You have not run a skill yet.')];
  return runs.map((run) => {
    const { icon, words } = statusOf(run);
    const command = commandOf(run);
    const cancel = confirmed(
      button('Cancel', 'cancel_run', run.id),
      `Cancel ${command}?`,
      'It stops before its next call. Its "finally" steps still run.',
      'Cancel the run',
    );
    return row(
      `${icon} *${escape(command)}* · ${words}${run.dryRun ? ' · dry run' : ''}\nStarted ${when(run.requestedAt)}`,
      hasEnded(run.status) || run.cancelledBy || run.owed.length > 0 ? undefined : cancel,
    );
  });
}
