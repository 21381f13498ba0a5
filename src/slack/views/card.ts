import type { ActionsBlock, Button } from '@slack/types';
import { count } from '../../core/wording.js';
import { requesterName } from './alert.js';
import { previewDraft } from './draft.js';
import type { File } from './preview.js';
import {
  overflowOf,
  requestBlocks,
  summaryOf,
  titleOf,
  type RequestProps,
  type Space,
} from './request.js';
import { decisionLine } from './request-status.js';
import { requestSourcesButtons } from './sources.js';
import { commandOf } from './status.js';
import { button, buttons, message, notice, paragraph, span, type Message } from './text.js';

const ON_A_CARD: Space = {
  call: { characters: 2400, lines: 40 },
  prose: 500,
  policies: 5,
  whereTheRestIs: "Read the rest before you decide: it is in the file in this message's thread.",
};
const IN_A_LIST: Space = {
  call: { characters: 350, lines: 10 },
  prose: 120,
  policies: 2,
  whereTheRestIs: 'Open Details before you decide.',
};
export const MOST_LISTED = 5;

export interface Card {
  /** For someone who has yet to answer. */
  asking: Message;
  answered: Message;
  /** The whole draft and call as files, if they do not fit on the card. */
  overflow: File[];
}

export function requestCard(props: RequestProps): Card {
  const { request } = props;
  const text = notification(props);
  const draft = previewDraft(request);
  const blocks = requestBlocks(props, ON_A_CARD, draft);
  const exact = draft
    ? { ...props, request: { ...request, arguments: draft.rest, shown: undefined } }
    : props;
  const whole = overflowOf(exact, ON_A_CARD.call);
  const overflow = [
    ...(draft?.file ? [draft.file] : []),
    ...(whole ? [{ name: `request-${request.id}.txt`, content: () => whole }] : []),
  ];
  return {
    asking: message(text, [...blocks, actions(props)]),
    answered: message(text, [...blocks, buttons(...infoButtons(props))]),
    overflow,
  };
}

/** A reminder has no decision buttons, so it never needs an update. */
export function reminderMessage(props: RequestProps): Message {
  const text = `⏰ Reminder: ${titleOf(props.request)} for ${commandOf(props.run)} is halfway to its expiry. Answer on its card above, or with /skillrail approvals.`;
  return message(text, [paragraph(span(text)), buttons(detailsButton(props))]);
}

export function approvalsMessage(listed: RequestProps[], total = listed.length): Message {
  if (listed.length === 0) return notice('Nothing is waiting for your decision.');
  const rest = total > MOST_LISTED ? ` These are the oldest ${MOST_LISTED}.` : '';
  const text = `Waiting for your decision: ${count(total, 'request')}.${rest}`;
  return message(text, [
    paragraph(span(text)),
    ...listed
      .slice(0, MOST_LISTED)
      .flatMap((props) => [...requestBlocks(props, IN_A_LIST), actions(props)]),
  ]);
}

function notification(props: RequestProps): string {
  const { run, request } = props;
  const news = decisionLine(request) ?? summaryOf(props, 200);
  return `${titleOf(request)}: ${commandOf(run)} for ${requesterName(run)}${news ? `. ${news}` : ''}`;
}

function actions(props: RequestProps): ActionsBlock {
  const isOpen = props.request.status === 'open';
  return buttons(...(isOpen ? choices(props) : []), ...infoButtons(props));
}

export function choices({ run, request: { id, kind, review } }: RequestProps): Button[] {
  if (review) {
    return [
      { ...button('Send', 'send_draft', id), style: 'primary' },
      ...(review.revisionsLeft > 0 ? [button('Revise', 'revise_draft', id)] : []),
      { ...button('Discard', 'discard_draft', id), style: 'danger' },
    ];
  }
  if (kind === 'attention') {
    return [
      button('Retry', 'retry_request', id),
      button('Mark done', 'mark_request_done', id),
      { ...button('Cancel', 'cancel_run', run.id), style: 'danger' },
    ];
  }
  const yes = kind === 'approval' ? 'Approve' : 'Confirm';
  return [
    { ...button(yes, 'approve_request', id), style: 'primary' },
    { ...button('Reject', 'reject_request', id), style: 'danger' },
  ];
}

function infoButtons(props: RequestProps): Button[] {
  return [...requestSourcesButtons(props), detailsButton(props)];
}

function detailsButton({ request }: RequestProps): Button {
  return button('Details', 'show_request', request.id);
}
