import type { App, ViewSubmitAction } from '@slack/bolt';
import type { ModalView } from '@slack/types';
import type { Actor } from '../../core/people.js';
import type { Choice } from '../../core/request.js';
import { approvalsMessage, MOST_LISTED } from '../views/card.js';
import { noticeView } from '../views/form.js';
import { readingFor, type Reading } from '../views/request.js';
import { decisionView, detailsView, REJECTION, rejectionView } from '../views/request-modals.js';
import { hasVoted, progressLine, standingLine } from '../views/standing.js';
import type { Message } from '../views/text.js';
import { actorOf, wordsFor, type ButtonHandler, type ListenerContext } from './interaction.js';
import { answerSubmission, openModal, underField } from './modal.js';
import { publishHome } from './publish-home.js';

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

export const askForReason: ButtonHandler = async (context, click, id) => {
  await click.acknowledge();
  await openModal(context, click, `Request #${id}`, rejectionForm(context, id, click.actor));
  return undefined;
};

export function listenForRejections(app: App, context: ListenerContext): void {
  app.view<ViewSubmitAction>(REJECTION.callback, async ({ view, body, ack }) => {
    const id = view.private_metadata;
    const title = `Request #${id}`;
    const reason = view.state.values[REJECTION.block]?.[REJECTION.action]?.value ?? '';
    const answer = { choice: 'reject', reason } as const;
    const deciding = context.service.runs.decide(id, actorOf(body.user.id), answer);
    await answerSubmission(context, deciding, {
      viewId: view.id,
      title,
      ack,
      done: 'Rejected.',
      refusal: (error) => noticeView(title, wordsFor(error, context.log)),
      fieldErrors: underField(context, REJECTION.block),
    });
    await publishHome(context, actorOf(body.user.id));
  });
}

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

async function rejectionForm(
  context: ListenerContext,
  id: string,
  actor: Actor,
): Promise<ModalView> {
  const { request } = await read(context, id, actor);
  // Too late to count. The service throws with why, before anyone has typed a reason in vain.
  if (request.status !== 'open' || hasVoted(request, actor.id))
    await context.service.runs.decide(id, actor, { choice: 'reject' });
  return rejectionView(request);
}
