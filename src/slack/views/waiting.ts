import type { KnownBlock } from '@slack/types';
import type { RequestView, RunView } from '../../service/run-view.js';
import { isPrivate } from './privacy.js';
import { hasVoted, namesOf, progressLine, decisionLine } from './request-status.js';
import { paragraph, span } from './text.js';

/** Whether a person's card was delivered. Undefined while it is in flight. */
export type CardStatus = (
  request: RequestView,
  asked: string,
) => { name: string } | 'unreachable' | undefined;

const MOST_REQUESTS = 3;

/** Tells the thread who is awaited or who decided, and nothing of the request's content. */
export function waitingBlocks(run: RunView, cardStatus: CardStatus): KnownBlock[] {
  const lines = run.requests.slice(-MOST_REQUESTS).map((request) => {
    const closed = decisionLine(request);
    return `${closed ?? waitingLine(run, request, cardStatus)} · request #${request.id}`;
  });
  return lines.length > 0 ? [paragraph(span(lines.join('\n')))] : [];
}

function waitingLine(run: RunView, request: RequestView, cardStatus: CardStatus): string {
  if (request.owed) return '🧹 Waiting for an admin to settle a clean-up that was not done';
  const cards = request.asked
    .filter((asked) => !hasVoted(request, asked))
    .map((asked) => cardStatus(request, asked));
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
