import type { InputBlock, KnownBlock, ModalView } from '@slack/types';
import type { RequestView } from '../../service/run-view.js';
import { choices } from './card.js';
import { stepBlocks } from './checklist.js';
import { isHiddenFromOthers } from './privacy.js';
import { requestBlocks, titleOf, type RequestProps, type Space } from './request.js';
import { buttons, modalView, paragraph, plain, smallPrint, span } from './text.js';

export const REJECTION = { callback: 'reject_request', block: 'reason', action: 'reason' };
export const FEEDBACK = { callback: 'revise_draft', block: 'feedback', action: 'feedback' };

// A modal holds 100 blocks.
const IN_DETAILS: Space = {
  call: { characters: 20_000, lines: Infinity },
  prose: 3000,
  policies: Infinity,
  whereTheRestIs: "All of it is in the file in the thread of this request's card.",
};

export function detailsView(props: RequestProps, actions: KnownBlock[] = []): ModalView {
  const { run, byRequester } = props;
  const mayBeTold = byRequester || !isHiddenFromOthers(run);
  return modalView('Details', [
    ...requestBlocks(props, IN_DETAILS),
    ...actions,
    { type: 'divider' },
    paragraph(span('Steps', { bold: true })),
    ...stepBlocks(run, { errors: mayBeTold, fact: () => mayBeTold }),
    smallPrint(`${run.skill.description} · version ${run.skill.version} · run ${run.id}`),
  ]);
}

/** The details view, with the card's buttons while the reader can still answer. */
export function decisionView(props: RequestProps, mayAnswer: boolean): ModalView {
  const actions = mayAnswer ? [buttons(...choices(props))] : [];
  return { ...detailsView(props, actions), title: plain(titleOf(props.request), 24) };
}

export function rejectionView({ id, kind }: RequestView): ModalView {
  const optional = kind === 'confirmation';
  const hint = optional
    ? 'This ends the run. The reason is kept in the audit trail.'
    : 'This ends the run. The requester and the other approvers see the reason.';
  const field = { label: plain('Reason', 100), hint: plain(hint, 150), optional };
  return textForm(REJECTION, id, `Reject request #${id}`, 'Reject', field);
}

export function feedbackView({ id }: RequestView): ModalView {
  const hint = 'The model gets this with the draft and any earlier feedback. Nothing is sent yet.';
  const field = { label: plain('What should change?', 100), hint: plain(hint, 150) };
  return textForm(FEEDBACK, id, `Revise draft #${id}`, 'Revise', field);
}

function textForm(
  { callback, block, action }: typeof REJECTION,
  requestId: string,
  title: string,
  submit: string,
  field: Pick<InputBlock, 'label' | 'hint' | 'optional'>,
): ModalView {
  const element = {
    type: 'plain_text_input',
    action_id: action,
    multiline: true,
    max_length: 3000,
  } as const;
  return {
    type: 'modal',
    callback_id: callback,
    private_metadata: requestId,
    title: plain(title, 24),
    submit: plain(submit, 24),
    close: plain('Back', 24),
    blocks: [{ type: 'input', block_id: block, ...field, element }],
  };
}
