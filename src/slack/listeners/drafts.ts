import type { App, ViewSubmitAction } from '@slack/bolt';
import type { ModalView } from '@slack/types';
import type { Actor } from '../../core/people.js';
import { FEEDBACK, feedbackView } from '../views/draft.js';
import { noticeView } from '../views/form.js';
import { actorOf, wordsFor, type ButtonHandler, type ListenerContext } from './interaction.js';
import { answerSubmission, openModal, underField } from './modal.js';
import { publishHome } from './publish-home.js';
import { read } from './requests.js';

export const askForFeedback: ButtonHandler = async (context, click, id) => {
  await click.acknowledge();
  await openModal(context, click, `Draft #${id}`, feedbackForm(context, id, click.actor));
  return undefined;
};

export function listenForFeedback(app: App, context: ListenerContext): void {
  app.view<ViewSubmitAction>(FEEDBACK.callback, async ({ view, body, ack }) => {
    const id = view.private_metadata;
    const title = `Draft #${id}`;
    const reason = view.state.values[FEEDBACK.block]?.[FEEDBACK.action]?.value ?? '';
    const deciding = context.service.runs.decide(id, actorOf(body.user.id), {
      choice: 'revise',
      reason,
    });
    await answerSubmission(context, deciding, {
      viewId: view.id,
      title,
      ack,
      done: 'A new draft is on its way.',
      refusal: (error) => noticeView(title, wordsFor(error, context.log)),
      fieldErrors: underField(context, FEEDBACK.block),
    });
    await publishHome(context, actorOf(body.user.id));
  });
}

async function feedbackForm(
  context: ListenerContext,
  id: string,
  actor: Actor,
): Promise<ModalView> {
  const { request } = await read(context, id, actor);
  // Too late to count. The service throws with why, before anyone has typed feedback in vain.
  if (request.status !== 'open') await context.service.runs.decide(id, actor, { choice: 'revise' });
  return feedbackView(request);
}
