import { explain } from '../../core/errors.js';
import { legendOf } from '../../core/marks/show.js';
import type { RequestView, RunView } from '../../service/run-view.js';
import { requesterName } from './alert.js';
import { labelsOf } from './labels.js';
import { hasRequester, hasPrivateErrors } from './privacy.js';
import { decisionLine } from './request-status.js';
import { commandOf, statusOf } from './status.js';
import { clip, message, paragraph, smallPrint, span, type Message } from './text.js';

export function failureMessage(run: RunView): Message {
  const { icon, words } = statusOf(run);
  const cause =
    hasPrivateErrors(run) || run.isFromPrivate
      ? 'The details are private.'
      : run.error && explain(run.error);
  return report(run, icon, words, cause ?? 'No cause was recorded.');
}

export function attentionMessage(run: RunView, request: RequestView): Message {
  const next = decisionLine(request) ?? 'An admin can settle it with /skillrail approvals';
  const what = request.owed
    ? `The clean-up "${request.step}" is owed`
    : `A write by ${request.tool} may or may not have happened`;
  const doubt = `${what} (request #${request.id}).`;
  return report(run, '⚠️', 'Needs attention', `${doubt} ${next}.`);
}

function report(run: RunView, icon: string, words: string, detail: string): Message {
  // An alert's title is as private as its channel.
  const isUntitled = run.isFromPrivate && !hasRequester(run) && !!run.trigger?.fingerprint;
  const heading = `${commandOf(run)} for ${isUntitled ? 'an alert' : requesterName(run)} · ${words}`;
  const facts = [
    run.error?.step && `step ${run.error.step}`,
    `run ${run.id}`,
    labelsOf(run),
    legendOf(detail),
  ];
  return message(heading, [
    paragraph(span(`${icon} ${heading}`, { bold: true }), span(`\n${clip(detail, 2500)}`)),
    smallPrint(facts.filter(Boolean).join(' · ')),
  ]);
}
