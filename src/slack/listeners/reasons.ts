import type { App, ViewSubmitAction } from '@slack/bolt';
import { SkillrailError } from '../../core/errors.js';
import { noticeView } from '../views/form.js';
import { FEEDBACK, feedbackView, REJECTION, rejectionView } from '../views/request-modals.js';
import { hasVoted } from '../views/request-status.js';
import { publishHome } from './home.js';
import { actorOf, wordsFor, type ButtonHandler, type ListenerContext } from './interaction.js';
import { answerSubmission, modalButton } from './modal.js';
import { loadRequest } from './requests.js';

/** The decisions that need text, and the form for each. */
const forms = {
  reject: { ids: REJECTION, view: rejectionView, subject: 'Request', done: 'Rejected.' },
  revise: {
    ids: FEEDBACK,
    view: feedbackView,
    subject: 'Draft',
    done: 'A new draft is on its way.',
  },
};

export function askForReason(choice: keyof typeof forms): ButtonHandler {
  const { view, subject } = forms[choice];
  const title = (id: string): string => `${subject} #${id}`;
  return modalButton(title, async (context, id, actor) => {
    const { request } = await loadRequest(context, id, actor);
    // The vote is too late, so `decide` throws with the reason before anyone types.
    if (request.status !== 'open' || (choice === 'reject' && hasVoted(request, actor.id)))
      await context.service.runs.decide(id, actor, { choice });
    return view(request);
  });
}

export function listenForReasons(app: App, context: ListenerContext): void {
  for (const choice of ['reject', 'revise'] as const) {
    const { ids, subject, done } = forms[choice];
    app.view<ViewSubmitAction>(ids.callback, async ({ view, body, ack }) => {
      const [id, actor] = [view.private_metadata, actorOf(body.user.id)];
      const title = `${subject} #${id}`;
      const reason = view.state.values[ids.block]?.[ids.action]?.value ?? '';
      await answerSubmission(context, context.service.runs.decide(id, actor, { choice, reason }), {
        viewId: view.id,
        title,
        ack,
        done,
        refusal: (error) => noticeView(title, wordsFor(error, context.log)),
        fieldErrors: (error) =>
          error instanceof SkillrailError && error.code === 'invalid_input'
            ? { [ids.block]: wordsFor(error, context.log) }
            : undefined,
      });
      await publishHome(context, actor);
    });
  }
}
