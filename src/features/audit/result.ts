import type { CallFinished } from '../../core/events.js';
import { hasEnded } from '../../core/run.js';
import type { CallState, RunState } from '../../store/run-state/index.js';
import { toDecision } from './checks.js';
import type { CallHistory } from './histories.js';
import type { AuditResult } from './record.js';

export function resultOf(run: RunState, history: CallHistory): AuditResult {
  const decisions = history.requests
    .filter(({ kind }) => kind === 'attention')
    .flatMap((request) => request.votes.map((vote) => toDecision(request, vote)));
  return { ...ending(run, history), ...(decisions.length > 0 && { decisions }) };
}

function ending(run: RunState, history: CallHistory): AuditResult {
  const call = run.calls.get(history.key);
  if (call?.finished) return success(call.finished);
  if (call?.posted) return { status: 'done', summary: 'sent before the run stopped' };
  if (call?.posted === false && !call.wasInDoubt)
    return { status: 'not_sent', summary: 'withdrawn' };
  if (call && isUnderWay(run, call)) return { status: 'in_progress' };
  if (call && mayHaveWritten(run, call, history)) {
    const summary = 'it may or may not have happened';
    return { status: 'unknown', summary, error: call.failed?.error };
  }
  if (history.refusal) return { status: 'refused', error: history.refusal };

  const asked = history.requests.findLast(({ owed }) => !owed)?.status;
  if (asked === 'open') return { status: 'waiting_approval' };
  if (asked === 'rejected' || asked === 'expired' || asked === 'cancelled')
    return { status: asked };
  if (call?.waited && !run.steps.get(history.step)?.finished) return { status: 'in_progress' };
  if (call?.failed) return { status: 'failed', error: call.failed.error };
  if (call) return { status: 'interrupted' };
  if (history.requests.some(({ owed }) => owed))
    return { status: 'not_sent', summary: 'the clean-up could not be made' };

  if (history.checks.some(({ result }) => result === 'DENY')) return { status: 'refused' };
  const demandsApproval =
    asked === 'revised' || history.checks.some(({ result }) => result === 'REQUIRE_APPROVAL');
  if (history.effect === 'check' && (asked === 'approved' || !demandsApproval))
    return { status: 'passed' };
  return hasEnded(run.status)
    ? { status: 'not_sent', summary: 'the run ended first' }
    : { status: 'in_progress' };
}

function success({ fact, origin, settledBy, artifacts }: CallFinished): AuditResult {
  if (settledBy === 'dry_run') return { status: 'not_sent', summary: 'dry run' };
  return {
    status: 'done',
    summary: fact,
    label: origin === 'live' ? undefined : origin,
    settled_by: settledBy,
    files: artifacts?.map(({ name, bytes }) => ({ name, bytes })),
  };
}

function isUnderWay({ status }: RunState, { failed, deferred }: CallState): boolean {
  return deferred ? !hasEnded(status) : !failed && status === 'running';
}

function mayHaveWritten(run: RunState, { failed }: CallState, history: CallHistory): boolean {
  if (history.effect !== 'write' || run.requested.dryRun) return false;
  return history.doubtedEarlier || (failed?.uncertain ?? true);
}
