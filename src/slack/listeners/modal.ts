import type { ViewResponseAction } from '@slack/bolt';
import type { ModalView } from '@slack/types';
import { SkillrailError } from '../../core/errors.js';
import { noticeView } from '../views/form.js';
import { ACK_WITHIN_MS, NOT_ACCEPTED_YET, settlesWithin, wordsFor } from './interaction.js';
import type { Interaction, ListenerContext } from './interaction.js';

// Leaves the trigger two of its three seconds to reach Slack.
const MODAL_WITHIN_MS = 1000;

/** If the modal is slow to come, a placeholder takes the trigger, and a refusal shows there. */
export async function openModal(
  { client, clock, log }: ListenerContext,
  { triggerId, modalId }: Interaction,
  title: string,
  modal: Promise<ModalView>,
): Promise<void> {
  if (modalId) {
    await client.views.update({ view_id: modalId, view: await modal });
    return;
  }
  if (await settlesWithin(clock, MODAL_WITHIN_MS, modal)) {
    await client.views.open({ trigger_id: triggerId, view: await modal });
    return;
  }
  const placeholder = noticeView(title, 'Checking your roles…');
  const { view } = await client.views.open({ trigger_id: triggerId, view: placeholder });
  await client.views.update({
    view_id: view?.id ?? '',
    view: await modal.catch((error: unknown) => noticeView(title, wordsFor(error, log))),
  });
}

interface Submission {
  viewId: string;
  title: string;
  ack: (response?: ViewResponseAction) => Promise<void>;
  /** What to say when the work succeeds too late for the modal simply to close. */
  done: string;
  refusal: (error: unknown) => ModalView;
  fieldErrors?: (error: unknown) => Record<string, string> | undefined;
}

/** For a form with one field: shows an `invalid_input` under it, and leaves the form open. */
export function underField(
  { log }: ListenerContext,
  block: string,
): NonNullable<Submission['fieldErrors']> {
  return (error) =>
    error instanceof SkillrailError && error.code === 'invalid_input'
      ? { [block]: wordsFor(error, log) }
      : undefined;
}

/** A modal closes only once its work is committed. */
export async function answerSubmission(
  { client, clock }: ListenerContext,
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
  await ack({ response_action: 'update', view: noticeView(title, NOT_ACCEPTED_YET) });
  const view = await work.then(
    () => noticeView(title, `${done} You can close this window.`),
    refusal,
  );
  await client.views.update({ view_id: viewId, view });
}
