import { explain } from '../../core/errors.js';
import { stringifyJson } from '../../core/json-text.js';
import { formatUsd, toMicros } from '../../core/money.js';
import { droppedNote } from '../../core/retention.js';
import { count } from '../../core/wording.js';
import type { AuditCheck, AuditDecision, AuditRecord, AuditResult, AuditStep } from './record.js';

/** Escapes user-written text for the output format, on one line. */
export type Quote = (text: string) => string;

const outcomes: Record<AuditResult['status'], string> = {
  done: 'done',
  not_sent: 'not sent',
  failed: 'failed',
  unknown: 'outcome unknown',
  refused: 'refused',
  waiting_approval: 'waiting for approval',
  rejected: 'rejected',
  expired: 'its approval expired',
  cancelled: 'cancelled while waiting for approval',
  in_progress: 'in progress',
  interrupted: 'interrupted',
  passed: 'passed',
};

const verbs: Record<AuditDecision['decision'], string> = {
  approve: 'Approved',
  reject: 'Rejected',
  send: 'Send chosen',
  revise: 'Revision asked for',
  discard: 'Discarded',
  retry: 'Retry chosen',
  mark_done: 'Marked done',
};

const labels = { sample: 'sample data', fallback: 'written without a model' };

/** `/skill` for a run or a refused start. Otherwise, the action and its subject. */
export function subjectOf({ skill_name, refused, switched }: AuditRecord): string {
  const act = switched ?? refused;
  return act && act.action !== 'start' ? `${act.action} ${act.subject}` : `/${skill_name}`;
}

/** The status to display. In JSON, a discarded draft and its run are `rejected`. */
export function statusOf({ status, steps }: AuditRecord): string {
  return status === 'rejected' && steps.some(wasDiscarded) ? 'discarded' : status;
}

export function wasDiscarded({ policy_checks: checks }: AuditStep): boolean {
  return checks.some(({ decisions }) => decisions.some(({ decision }) => decision === 'discard'));
}

export function describeRecord(record: AuditRecord, quote: Quote): string[] {
  const { user_role: role, skill_hash: hash, error, cancelled_by: canceller } = record;
  const isRun = !record.refused && !record.switched;
  const reason = record.switched && record.inputs?.reason;
  return present([
    `Status: ${statusOf(record).replace('_', ' ')}${record.dry_run ? ' (dry run)' : ''}`,
    `Requested by ${quote(nameOf(record))}${role ? `, as ${quote(role)},` : ''} through ${record.origin} at ${record.timestamp}`,
    hash && `Skill version ${quote(record.skill_version ?? '')}, hash ${hash}`,
    typeof reason === 'string' && `Reason: ${quote(reason)}`,
    record.content_dropped_at
      ? droppedNote(Date.parse(record.content_dropped_at))
      : isRun && `Inputs: ${record.inputs ? quote(stringifyJson(record.inputs)) : 'unreadable'}`,
    canceller && `Cancelled by ${quote(canceller)}`,
    error && `Error: ${quote(explain(error))}`,
    isRun && record.ended_at && `Ended at ${record.ended_at}`,
    isRun &&
      `Spent ${formatUsd(toMicros(record.total_cost_usd))} on ${count(record.total_api_calls, 'call')}`,
  ]);
}

export function headline(step: AuditStep, quote: Quote): string {
  const { step_id, tool, result } = step;
  const notes = present([
    result.summary && quote(result.summary),
    result.label && labels[result.label],
    result.settled_by === 'recover' && 'found out afterwards',
  ]);
  return `${quote(step_id)}: ${quote(tool)}, ${wasDiscarded(step) ? 'discarded' : outcomes[result.status]}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`;
}

export function describeStep(step: AuditStep, quote: Quote): string[] {
  const { sql, result, model, usage, attempts } = step;
  return present([
    `At ${step.timestamp}${attempts > 1 ? `, the last of ${attempts} attempts` : ''}`,
    `Arguments: ${step.arguments_omitted ?? quote(stringifyJson(step.arguments))}`,
    !!sql?.tables.length && `Tables: ${quote(sql.tables.join(', '))}`,
    !!sql?.columns.length && `Columns: ${quote(sql.columns.join(', '))}`,
    ...step.policy_checks.flatMap((check) => describeCheck(check, quote)),
    result.error && `Error: ${quote(explain(result.error))}`,
    ...(result.decisions ?? []).map((decision) => describeDecision(decision, quote)),
    ...(result.files ?? []).map(
      ({ name, bytes }) => `File: ${quote(name)}, ${count(bytes, 'byte')}`,
    ),
    model && `Model: ${quote(model)}, ${formatUsd(toMicros(step.cost_usd))}`,
    usage &&
      `Usage: ${count(usage.input_tokens, 'token')} in, ${count(usage.output_tokens, 'token')} out`,
    usage?.cache_cost_usd !== undefined &&
      `Cache: ${count(usage.cache_read_tokens ?? 0, 'token')} read, ${count(usage.cache_write_tokens ?? 0, 'token')} written, ${formatUsd(toMicros(usage.cache_cost_usd))}`,
  ]);
}

function describeCheck({ policy, result, reason, decisions }: AuditCheck, quote: Quote): string[] {
  return [
    `Policy ${quote(policy)}: ${result}${reason ? `, ${quote(reason)}` : ''}`,
    ...decisions.map((decision) => describeDecision(decision, quote)),
  ];
}

function describeDecision(made: AuditDecision, quote: Quote): string {
  const reason = made.reason ? `: ${quote(made.reason)}` : '';
  const round = made.round ? `Round ${made.round}: ` : '';
  return `${round}${verbs[made.decision]} by ${quote(nameOf(made))} through ${made.origin} at ${made.at}${reason}`;
}

function nameOf({ user_id, user_name }: Pick<AuditRecord, 'user_id' | 'user_name'>): string {
  return user_name ? `${user_name} (${user_id})` : user_id;
}

function present(lines: (string | false | null | undefined)[]): string[] {
  return lines.filter((line): line is string => !!line);
}
