import type { App, ViewSubmitAction } from '@slack/bolt';
import type { ModalView } from '@slack/types';
import { understood } from '../../core/errors.js';
import type { Actor } from '../../core/people.js';
import type { Choice } from '../../core/request.js';
import { approvalsMessage } from '../views/card.js';
import { noticeView } from '../views/form.js';
import { readingFor, type Reading } from '../views/request.js';
import { detailsView, REJECTION, rejectionView } from '../views/request-modals.js';
import { hasVoted, progressLine, standingLine } from '../views/standing.js';
import type { Message } from '../views/text.js';
import { actorOf, wordsFor, type ButtonHandler, type ListenerContext } from './interaction.js';
import { answerSubmission, openModal } from './modal.js';

export function answerWith(choice: Choice): ButtonHandler {
  return async ({ service }, { actor, isOnEphemeral }, id) => {
    const run = await service.runs.decide(id, actor, { choice });
    const request = run.requests.find((candidate) => candidate.id === id);
    // A card will show it, but Slack cannot update a list that only one person sees.
    if (!isOnEphemeral || !request) return undefined;
    return `Request #${id}: ${standingLine(request) ?? `approvals so far, ${progressLine(request)}`}.`;
  };
}

export const showDetails: ButtonHandler = async (context, click, id) => {
  await click.acknowledge();
  const details = read(context, id, click.actor).then(detailsView);
  await openModal(context, click, `Request #${id}`, details);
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
    const reason = view.state.values[REJECTION.block]?.[REJECTION.action]?.value?.trim();
    const answer = { choice: 'reject', ...(reason && { reason }) } as const;
    const deciding = context.service.runs.decide(id, actorOf(body.user.id), answer);
    await answerSubmission(context, deciding, {
      viewId: view.id,
      title,
      ack,
      done: 'Rejected.',
      refusal: (error) => noticeView(title, wordsFor(error, context.log)),
    });
  });
}

export async function listApprovals(context: ListenerContext, actor: Actor): Promise<Message> {
  const readings: Reading[] = [];
  for (const run of await context.service.runs.awaiting(actor)) {
    const open = run.requests.filter(({ status }) => status === 'open');
    for (const request of open) {
      const reading = readingFor(run, request, actor.id);
      if (hasVoted(request, actor.id) || (reading.byRequester && request.kind === 'approval'))
        continue;
      // Parallel steps may each ask a different role.
      if (open.length === 1 || (await mayRead(context, request.id, actor))) readings.push(reading);
    }
  }
  return approvalsMessage(readings);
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

function mayRead(context: ListenerContext, id: string, actor: Actor): Promise<boolean> {
  return read(context, id, actor).then(
    () => true,
    (error: unknown) => {
      if (understood(error).code === 'denied') return false;
      throw error;
    },
  );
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
