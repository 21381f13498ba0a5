import type { Actor } from '../../core/people.js';
import type { Choice } from '../../core/request.js';
import { approvalsMessage, MOST_LISTED } from '../views/card.js';
import { requestProps, type RequestProps } from '../views/request.js';
import { decisionView, detailsView } from '../views/request-modals.js';
import { hasVoted, progressLine, decisionLine } from '../views/request-status.js';
import type { Message } from '../views/text.js';
import type { ButtonHandler, ListenerContext } from './interaction.js';
import { modalButton } from './modal.js';

export function answerWith(choice: Choice): ButtonHandler {
  return async ({ service }, { actor, isOnEphemeral, modalId }, id) => {
    const run = await service.runs.decide(id, actor, { choice });
    const request = run.requests.find((candidate) => candidate.id === id);
    // Cards update themselves, but an ephemeral list or a modal needs a reply.
    if (!(isOnEphemeral || modalId) || !request) return undefined;
    return `Request #${id}: ${decisionLine(request) ?? `approvals so far, ${progressLine(request)}`}.`;
  };
}

const title = (id: string): string => `Request #${id}`;

export const showDetails = modalButton(title, (context, id, actor) =>
  loadRequest(context, id, actor).then(detailsView),
);

export const openRequest = modalButton(title, async (context, id, actor) => {
  const props = await loadRequest(context, id, actor);
  return decisionView(props, props.request.status === 'open' && !hasVoted(props.request, actor.id));
});

export async function listApprovals({ service }: ListenerContext, actor: Actor): Promise<Message> {
  const { total, oldest } = await service.home.backlog(actor, MOST_LISTED);
  const listed = oldest.map(({ run, request }) => requestProps(run, request, actor.id));
  return approvalsMessage(listed, total);
}

export async function loadRequest(
  { service }: ListenerContext,
  id: string,
  actor: Actor,
): Promise<RequestProps> {
  const run = await service.runs.viewRequest(id, actor);
  const request = run.requests.find((candidate) => candidate.id === id);
  if (!request) throw new Error(`Run ${run.id} lacks its request #${id}.`);
  return requestProps(run, request, actor.id);
}
