import { explain } from '../../core/errors.js';
import type { RequestView, RunView } from '../../service/run-view.js';
import { reminderMessage, requestCard } from '../views/card.js';
import { hasRequester } from '../views/privacy.js';
import { readingFor } from '../views/request.js';
import { hasVoted } from '../views/standing.js';
import { commandOf } from '../views/status.js';
import { isPerson, notice } from '../views/text.js';
import type { Reach } from '../views/waiting.js';
import { attachment } from './attachment.js';
import type { Deliveries, Outgoing } from './outgoing.js';

/** Each person's DMs about a run's requests. None waits for another person's, or for the thread. */
export function requestMessages(run: RunView, deliveries: Deliveries): Outgoing[] {
  return [...run.requests.flatMap((request) => cards(run, request, deliveries)), ...refusal(run)];
}

export function reachOf(deliveries: Deliveries): Reach {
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
  // Every admin gets the same card for a clean-up, so it is drawn as for one who did not start the run.
  const reading = request.owed
    ? readingFor(run, request, '')
    : { run, request, byRequester: !isForRole && hasRequester(run) };
  const { asking, answered, overflow } = requestCard(reading);
  // A command line with no Slack token takes any name, and one such as `general` is no address.
  return request.asked.filter(isPerson).flatMap((asked) => {
    const key = cardKey(request, asked);
    const address = { to: asked, membersOnly: !reading.byRequester };
    const lapsed = request.status !== 'open' || hasVoted(request, asked);
    const all: Outgoing[] = [
      { key, address, lapsed, body: { message: lapsed ? answered : asking } },
    ];
    const card = deliveries.get(key);
    if (card?.status !== 'sent') return all;
    const underCard = { ...address, thread: card.id };
    for (const file of overflow)
      all.push(attachment({ key: `${key}/${file.name}`, address: underCard }, file, deliveries));
    if (request.reminded) {
      const body = { message: reminderMessage(reading) };
      all.push({ key: `${key}/reminder`, address, lapsed, body });
    }
    return all;
  });
}

/** A run from the command line has no result in Slack to say that it was turned down. */
function refusal(run: RunView): Outgoing[] {
  const { conversation, status, error, requester } = run;
  const wasRefused = status === 'rejected' || status === 'expired';
  if (conversation || !wasRefused || !error || !hasRequester(run) || !isPerson(requester.id))
    return [];
  const message = notice(`${commandOf(run)}, run ${run.id}: ${explain(error)}`);
  return [{ key: 'refusal', address: { to: requester.id }, body: { message } }];
}
