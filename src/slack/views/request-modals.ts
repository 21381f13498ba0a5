import type { KnownBlock, ModalView } from '@slack/types';
import type { RequestView } from '../../service/run-view.js';
import { choices } from './card.js';
import { stepBlocks } from './checklist.js';
import { isHiddenFromOthers } from './privacy.js';
import { requestBlocks, titleOf, type Reading, type Space } from './request.js';
import { buttons, paragraph, plain, smallPrint, span } from './text.js';

export const REJECTION = { callback: 'reject_request', block: 'reason', action: 'reason' };

// A modal holds 100 blocks.
const IN_DETAILS: Space = {
  call: { characters: 20_000, lines: Infinity },
  prose: 3000,
  policies: Infinity,
  whereTheRestIs: "All of it is in the file in the thread of this request's card.",
};

export function detailsView(reading: Reading, actions: KnownBlock[] = []): ModalView {
  const { run, byRequester } = reading;
  const mayBeTold = byRequester || !isHiddenFromOthers(run);
  return {
    type: 'modal',
    title: plain('Details', 24),
    close: plain('Close', 24),
    blocks: [
      ...requestBlocks(reading, IN_DETAILS),
      ...actions,
      { type: 'divider' },
      paragraph(span('Steps', { bold: true })),
      ...stepBlocks(run, { errors: mayBeTold, fact: () => mayBeTold }),
      smallPrint(`${run.skill.description} · version ${run.skill.version} · run ${run.id}`),
    ],
  };
}

/** The details, with the card's own buttons beneath the arguments while the reader can still answer. */
export function decisionView(reading: Reading, mayAnswer: boolean): ModalView {
  const actions = mayAnswer ? [buttons(...choices(reading))] : [];
  return { ...detailsView(reading, actions), title: plain(titleOf(reading.request), 24) };
}

export function rejectionView({ id, kind }: RequestView): ModalView {
  const isOwn = kind === 'confirmation';
  return {
    type: 'modal',
    callback_id: REJECTION.callback,
    private_metadata: id,
    title: plain(`Reject request #${id}`, 24),
    submit: plain('Reject', 24),
    close: plain('Back', 24),
    blocks: [
      {
        type: 'input',
        block_id: REJECTION.block,
        label: plain('Reason', 100),
        hint: plain(
          isOwn
            ? 'This ends the run. The reason is kept in the audit trail.'
            : 'This ends the run. The requester and the other approvers see the reason.',
          150,
        ),
        optional: isOwn,
        element: {
          type: 'plain_text_input',
          action_id: REJECTION.action,
          multiline: true,
          max_length: 3000,
        },
      },
    ],
  };
}
