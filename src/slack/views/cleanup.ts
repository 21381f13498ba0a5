import type { KnownBlock, RichTextElement } from '@slack/types';
import type { Owed } from '../../core/request.js';
import { count } from '../../core/wording.js';
import type { Owing } from '../../service/home.js';
import { requesterName } from './alert.js';
import { caption, row, when } from './home/parts.js';
import { commandOf } from './status.js';
import { button, escape, moment, smallPrint, span } from './text.js';

/** What an admin can do about an owed clean-up, and what the bot does meanwhile. */
export function cleanupAdvice({ inDoubt, triedUntil }: Owed): RichTextElement[] {
  const retry = inDoubt
    ? 'It may or may not have happened, so check first: Retry would do it twice if it did.'
    : 'Retry tries it again.';
  return [
    ...(triedUntil
      ? [span('Skillrail keeps trying, where that is safe, until '), moment(triedUntil), span('. ')]
      : []),
    span(
      `${retry} Mark done says that it has been done, and Cancel gives it up: those two are for an admin who did not start the run.`,
    ),
  ];
}

/** Owed clean-ups for App Home. Names the step, and none of the run's data. */
export function owingBlocks({ total, oldest }: Owing, isAdmin: boolean): KnownBlock[] {
  const rest = `These are the oldest ${oldest.length} of ${count(total, 'clean-up')}. "skillrail runs list --owed" has them all.`;
  return [
    ...oldest.flatMap(({ run, cleanup: { description, since, request } }) => [
      row(
        `🧹 *${escape(commandOf(run))}* · run ${run.id}`,
        isAdmin && request ? button('Review', 'open_request', request) : undefined,
      ),
      caption(`${description}, for ${requesterName(run)}`, `Since ${when(since)}`),
    ]),
    ...(total > oldest.length ? [smallPrint(rest)] : []),
  ];
}
