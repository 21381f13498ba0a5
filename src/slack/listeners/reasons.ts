import type { App, ViewSubmitAction } from '@slack/bolt';
import { SkillrailError } from '../../core/errors.js';
import { FEEDBACK, feedbackView } from '../views/draft.js';
import { noticeView } from '../views/form.js';
import { REJECTION, rejectionView } from '../views/request-modals.js';
import { hasVoted } from '../views/standing.js';
import { actorOf, wordsFor, type ButtonHandler, type ListenerContext } from './interaction.js';
import { answerSubmission, openModal } from './modal.js';
import { publishHome } from './publish-home.js';
import { read } from './requests.js';

/** The answers to a request that come with words, and the form that asks for each. */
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
  return async (context, click, id) => {
    await click.acknowledge();
    const form = read(context, id, click.actor).then(async ({ request }) => {
      // Too late to count. The service throws with why, before anyone has typed in vain.
      if (request.status !== 'open' || (choice === 'reject' && hasVoted(request, click.actor.id)))
        await context.service.runs.decide(id, click.actor, { choice });
      return view(request);
    });
    await openModal(context, click, `${subject} #${id}`, form);
    return undefined;
  };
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
