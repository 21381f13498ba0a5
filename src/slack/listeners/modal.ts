import type { ViewResponseAction } from '@slack/bolt';
import type { ModalView } from '@slack/types';
import { SkillrailError } from '../../core/errors.js';
import type { Actor } from '../../core/people.js';
import { slackErrorCode } from '../client.js';
import { refusalOf } from '../delivery/refusal.js';
import { settlesWithin } from '../settles-within.js';
import { noticeView } from '../views/form.js';
import {
  ACK_WITHIN_MS,
  wordsFor,
  type ButtonHandler,
  type Interaction,
  type ListenerContext,
} from './interaction.js';

// A trigger id lasts three seconds. This leaves two to reach Slack.
const MODAL_WITHIN_MS = 1000;

/** Opens a placeholder if `modal` is slow, since the trigger id expires. Errors then show there. */
export async function openModal(
  { client, clock, log }: ListenerContext,
  { triggerId, modalId }: Interaction,
  title: string,
  modal: Promise<ModalView>,
): Promise<void> {
  const open = (view: ModalView): Promise<string | undefined> =>
    client.views.open({ trigger_id: triggerId, view }).then((opened) => opened.view?.id, notOpened);
  const update = (id: string | undefined, view: ModalView): Promise<unknown> =>
    client.views.update({ view_id: id ?? '', view }).catch((error: unknown) => {
      // `not_found` means that the user closed the modal.
      if (slackErrorCode(error) !== 'not_found') throw error;
    });
  if (await settlesWithin(clock, MODAL_WITHIN_MS, modal)) {
    await (modalId ? update(modalId, await modal) : open(await modal));
    return;
  }
  const placeholder = noticeView(title, 'Checking your roles with Slack…');
  if (modalId) await update(modalId, placeholder);
  const id = modalId ?? (await open(placeholder));
  await update(id, await modal.catch((error: unknown) => noticeView(title, wordsFor(error, log))));
}

/** A button that only opens a modal. */
export function modalButton(
  title: (value: string) => string,
  view: (context: ListenerContext, value: string, actor: Actor) => Promise<ModalView>,
): ButtonHandler {
  return async (context, click, value) => {
    await click.acknowledge();
    await openModal(context, click, title(value), view(context, value, click.actor));
    return undefined;
  };
}

function notOpened(error: unknown): never {
  const code = slackErrorCode(error);
  if (code && !code.includes('trigger') && refusalOf(error, '')) throw error;
  const cause = code?.includes('trigger') ? 'it is too late for that' : 'Slack did not answer';
  throw new SkillrailError('unavailable', `The window could not be opened: ${cause}.`, {
    fix: 'Ask again.',
    cause: error,
  });
}

interface Submission {
  viewId: string;
  title: string;
  ack: (response?: ViewResponseAction) => Promise<void>;
  /** Shown if the work succeeds after the acknowledgement, when the modal can no longer close. */
  done: string;
  refusal: (error: unknown) => ModalView;
  fieldErrors?: (error: unknown) => Record<string, string> | undefined;
}

/** A modal closes only once its work is committed. */
export async function answerSubmission(
  { client, pending, clock }: ListenerContext,
  work: Promise<unknown>,
  { viewId, title, ack, done, refusal, fieldErrors }: Submission,
): Promise<void> {
  if (await settlesWithin(clock, ACK_WITHIN_MS, work)) {
    const response = await work.then(
      () => undefined,
      (error: unknown): ViewResponseAction => {
        const errors = fieldErrors?.(error);
        return errors
          ? { response_action: 'errors', errors }
          : { response_action: 'update', view: refusal(error) };
      },
    );
    return ack(response);
  }
  const { words } = await pending.standing(viewId);
  await Promise.allSettled([ack({ response_action: 'update', view: noticeView(title, words) })]);
  const show = (view: ModalView): Promise<unknown> =>
    client.views.update({ view_id: viewId, view });
  await work.then(
    // The window may have been closed, which matters only to a refusal.
    () => Promise.allSettled([show(noticeView(title, `${done} You can close this window.`))]),
    (error: unknown) => show(refusal(error)),
  );
}
