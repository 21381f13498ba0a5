import type { Actor } from '../../core/people.js';
import type { Choice } from '../../core/request.js';
import { approvalsMessage, MOST_LISTED } from '../views/card.js';
import { readingFor, type Reading } from '../views/request.js';
import { decisionView, detailsView } from '../views/request-modals.js';
import { hasVoted, progressLine, standingLine } from '../views/standing.js';
import type { Message } from '../views/text.js';
import type { ButtonHandler, ListenerContext } from './interaction.js';
import { openModal } from './modal.js';

export function answerWith(choice: Choice): ButtonHandler {
  return async ({ service }, { actor, isOnEphemeral, modalId }, id) => {
    const run = await service.runs.decide(id, actor, { choice });
    const request = run.requests.find((candidate) => candidate.id === id);
    // A card will show it, but Slack cannot update a list that only one person sees.
    if (!(isOnEphemeral || modalId) || !request) return undefined;
    return `Request #${id}: ${standingLine(request) ?? `approvals so far, ${progressLine(request)}`}.`;
  };
}

export const showDetails: ButtonHandler = async (context, click, id) => {
  await click.acknowledge();
  const details = read(context, id, click.actor).then(detailsView);
  await openModal(context, click, `Request #${id}`, details);
  return undefined;
};

export const openRequest: ButtonHandler = async (context, click, id) => {
  await click.acknowledge();
  const decision = read(context, id, click.actor).then((reading) => {
    const { request } = reading;
    return decisionView(reading, request.status === 'open' && !hasVoted(request, click.actor.id));
  });
  await openModal(context, click, `Request #${id}`, decision);
  return undefined;
};

export async function listApprovals({ service }: ListenerContext, actor: Actor): Promise<Message> {
  const { total, oldest } = await service.home.backlog(actor, MOST_LISTED);
  const readings = oldest.map(({ run, request }) => readingFor(run, request, actor.id));
  return approvalsMessage(readings, total);
}

export async function read(
  { service }: ListenerContext,
  id: string,
  actor: Actor,
): Promise<Reading> {
  const run = await service.runs.viewRequest(id, actor);
  const request = run.requests.find((candidate) => candidate.id === id);
  if (!request) throw new Error(`Run ${run.id} lacks its request #${id}.`);
  return readingFor(run, request, actor.id);
}
