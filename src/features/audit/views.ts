import type { KnownBlock } from '@slack/types';
import { formatUsd, toMicros } from '../../core/money.js';
import { count } from '../../core/wording.js';
import { withoutCards } from '../../slack/card-numbers.js';
import { argumentsText, exactBlocks, revealedLine } from '../../slack/views/exact.js';
import { originLabels } from '../../slack/views/labels.js';
import { namesOf } from '../../slack/views/request-status.js';
import {
  message,
  moment,
  notice,
  paragraph,
  person,
  smallPrint,
  span,
  type Message,
} from '../../slack/views/text.js';
import { ROOT_COMMAND } from '../../slack/views/usage.js';
import { statusOf, subjectOf, wasDiscarded } from './describe.js';
import type { AuditCheck, AuditPage, AuditRecord, AuditDecision, AuditStep } from './record.js';

export const MAX_RECORDS = 20;
const MAX_CALLS = 10;
const ARGUMENTS = { characters: 400, lines: 12 };

export function auditListMessage({ records, truncated }: AuditPage): Message {
  if (records.length === 0) return notice('No audit record matches.');
  const text = `${count(records.length, 'audit record')}, newest first.`;
  const more = truncated ? 'More match: add a filter, or use "skillrail audit search". ' : '';
  return message(text, [
    paragraph(span(text)),
    ...withoutCards(records).map(heading),
    smallPrint(`${more}${ROOT_COMMAND} audit ID shows one.`),
  ]);
}

export function auditRecordMessage(exact: AuditRecord): Message {
  const record = withoutCards(exact);
  const { audit_id: id, steps, error } = record;
  const whole = `"skillrail audit show ${id}" has all of it.`;
  const facts = [
    `from ${record.origin}`,
    count(record.total_api_calls, 'call'),
    formatUsd(toMicros(record.total_cost_usd)),
    steps.length > MAX_CALLS && `only the first ${MAX_CALLS} of ${steps.length} entries are shown`,
    whole,
  ];
  return message(`Audit record ${id}`, [
    heading(record),
    ...(error ? [paragraph(span(revealedLine(error.message, 500)))] : []),
    ...steps.slice(0, MAX_CALLS).flatMap(stepBlocks),
    smallPrint(facts.filter(Boolean).join(' · ')),
  ]);
}

function heading(record: AuditRecord): KnownBlock {
  const reason = record.switched && record.inputs?.reason;
  const decisions = record.steps.flatMap(({ policy_checks }) =>
    policy_checks.flatMap((check) => check.decisions),
  );
  const approvers = record.approved_by.map(
    (id) => decisions.find(({ user_id }) => user_id === id)?.user_name ?? id,
  );
  const facts = [
    statusOf(record).replace('_', ' '),
    record.dry_run && 'dry run',
    typeof reason === 'string' && revealedLine(reason, 300),
    approvers.length > 0 && `approved by ${namesOf(approvers)}`,
  ];
  return paragraph(
    span(revealedLine(subjectOf(record), 100), { bold: true }),
    span(' by '),
    record.user_name ? span(revealedLine(record.user_name, 60)) : person(record.user_id),
    span(` · ${facts.filter(Boolean).join(' · ')}\n`),
    moment(Date.parse(record.timestamp)),
    span(' · '),
    span(record.audit_id, { code: true }),
  );
}

function stepBlocks(step: AuditStep): KnownBlock[] {
  const { status, summary, label, decisions = [] } = step.result;
  const ending = [
    wasDiscarded(step) ? 'discarded' : status.replace('_', ' '),
    summary,
    label && originLabels[label],
  ];
  const notes = [
    ...step.policy_checks.filter(({ result }) => result !== 'PASS').map(checkLine),
    ...decisions.map(decisionLine),
    step.arguments_omitted && `arguments omitted: ${step.arguments_omitted}`,
  ];
  const note = revealedLine(notes.filter(Boolean).join(' · '), 300);
  return [
    paragraph(
      span(revealedLine(`${step.step_id}: ${step.tool}`, 100), { bold: true }),
      span(` · ${revealedLine(ending.filter(Boolean).join(' · '), 120)}${note && `\n${note}`}`),
    ),
    ...(step.arguments ? exactBlocks(argumentsText(step.arguments), ARGUMENTS, '') : []),
  ];
}

function checkLine({ policy, result, decisions }: AuditCheck): string {
  return [`${policy}: ${result}`, ...decisions.map(decisionLine)].join(', ');
}

function decisionLine({ decision, user_name, user_id, reason }: AuditDecision): string {
  return `${user_name ?? user_id} chose ${decision.replace('_', ' ')}${reason ? ` (${reason})` : ''}`;
}
