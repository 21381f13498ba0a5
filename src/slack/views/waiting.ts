import type { KnownBlock } from '@slack/types';
import type { RequestView, RunView } from '../../service/run-view.js';
import { isPrivate } from './privacy.js';
import { hasVoted, namesOf, progressLine, standingLine } from './standing.js';
import { paragraph, span } from './text.js';

/** What became of the card for someone who was asked. Undefined while it is on its way. */
export type Reach = (
  request: RequestView,
  asked: string,
) => { name: string } | 'unreachable' | undefined;

const MOST_REQUESTS = 3;

/** For the thread: who is being waited for, then who decided. Nothing of what they are judging. */
export function waitingBlocks(run: RunView, reach: Reach): KnownBlock[] {
  const lines = run.requests.slice(-MOST_REQUESTS).map((request) => {
    const closed = standingLine(request);
    return `${closed ?? waitingLine(run, request, reach)} · request #${request.id}`;
  });
  return lines.length > 0 ? [paragraph(span(lines.join('\n')))] : [];
}

function waitingLine(run: RunView, request: RequestView, reach: Reach): string {
  if (request.owed) return '🧹 Waiting for an admin to settle a clean-up that was not done';
  const cards = request.asked
    .filter((asked) => !hasVoted(request, asked))
    .map((asked) => reach(request, asked));
  const names = cards.flatMap((card) => (typeof card === 'object' ? card.name : []));
  const task = {
    approval: `approve · ${progressLine(request)}`,
    confirmation: 'confirm',
    review: `review a draft${isPrivate(run) || names.length === 0 ? '' : whereTheDraftIs(request)}`,
    attention: 'say whether a write happened',
  }[request.kind];
  const who = names.length > 0 ? namesOf(names, 'or') : 'someone';
  const missed = cards.includes('unreachable')
    ? ' · not everyone could be sent a DM, but /skillrail approvals lists it'
    : '';
  return `✋ Waiting for ${who} to ${task}${missed}`;
}

function whereTheDraftIs({ review }: RequestView): string {
  return `, sent by DM${review?.revisionsLeft ? ' · their reply here is taken as feedback' : ''}`;
}
