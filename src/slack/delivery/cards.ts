import { explain } from '../../core/errors.js';
import type { RequestView, RunView } from '../../service/run-view.js';
import { reminderMessage, requestCard } from '../views/card.js';
import { hasRequester } from '../views/privacy.js';
import { requestProps } from '../views/request.js';
import { hasVoted } from '../views/request-status.js';
import { commandOf } from '../views/status.js';
import { isPerson, notice } from '../views/text.js';
import type { CardStatus } from '../views/waiting.js';
import { attachment } from './attachment.js';
import type { Deliveries, Outgoing } from './outgoing.js';

/** The DMs about a run's requests. They wait neither for each other nor for the thread. */
export function requestMessages(run: RunView, deliveries: Deliveries): Outgoing[] {
  return [...run.requests.flatMap((request) => cards(run, request, deliveries)), ...refusal(run)];
}

export function cardStatusIn(deliveries: Deliveries): CardStatus {
  return (request, asked) => {
    const card = deliveries.get(cardKey(request, asked));
    if (!isPerson(asked) || card?.status === 'failed') return 'unreachable';
    return card?.status === 'sent' ? { name: card.recipient ?? asked } : undefined;
  };
}

export function cardKey({ id }: RequestView, asked: string): string {
  return `request/${id}/${asked}`;
}

function cards(run: RunView, request: RequestView, deliveries: Deliveries): Outgoing[] {
  const isForRole = request.kind === 'approval' || !!request.review?.role;
  // All admins share one clean-up card, so it is rendered for a non-requester.
  const props = request.owed
    ? requestProps(run, request, '')
    : { run, request, byRequester: !isForRole && hasRequester(run) };
  const { asking, answered, overflow } = requestCard(props);
  // Without a Slack token the CLI accepts any name, and `general` must not become a channel.
  return request.asked.filter(isPerson).flatMap((asked) => {
    const key = cardKey(request, asked);
    const address = { to: asked, membersOnly: !props.byRequester };
    const obsolete = request.status !== 'open' || hasVoted(request, asked);
    const all: Outgoing[] = [
      { key, address, obsolete, body: { message: obsolete ? answered : asking } },
    ];
    const card = deliveries.get(key);
    if (card?.status !== 'sent') return all;
    const underCard = { ...address, thread: card.id };
    for (const file of overflow)
      all.push(attachment({ key: `${key}/${file.name}`, address: underCard }, file, deliveries));
    if (request.reminded) {
      const body = { message: reminderMessage(props) };
      all.push({ key: `${key}/reminder`, address, obsolete, body });
    }
    return all;
  });
}

/** Tells the requester of a rejection or expiry when the run has no thread, as from the CLI. */
function refusal(run: RunView): Outgoing[] {
  const { conversation, status, error, requester } = run;
  const wasRefused = status === 'rejected' || status === 'expired';
  if (conversation || !wasRefused || !error || !hasRequester(run) || !isPerson(requester.id))
    return [];
  const message = notice(`${commandOf(run)}, run ${run.id}: ${explain(error)}`);
  return [{ key: 'refusal', address: { to: requester.id }, body: { message } }];
}
