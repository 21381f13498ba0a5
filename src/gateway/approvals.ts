import type { CallRecord } from '../core/events.js';
import type { Requirement } from '../core/request.js';
import type { ToolSpec } from '../core/tool.js';
import type { RequestState } from '../store/run-state/index.js';
import { needsPerson, type ApprovalNeeds } from './approval-needs.js';
import type { Call, RunScope, Waiting } from './call.js';
import { Needless, type Operation } from './operation.js';
import type { EvaluatedCleanup } from './policy-evaluator.js';
import { nextRound, wasSent, type Requests } from './requests.js';

/** Skips a `finally` write when the run ended before it wrote anything. */
export class NothingToUndo extends Needless {
  constructor() {
    super('Nothing was written, so there is nothing to undo.');
  }
}

/** Requests the approvals that a call still needs. Undefined if the call may go ahead. */
export async function obtainApprovals(
  { requests, tools }: { requests: Requests; tools: ReadonlyMap<string, ToolSpec> },
  { run, call, operation }: { run: RunScope; call: Call; operation: Operation },
  record: CallRecord,
  own: ApprovalNeeds,
  evaluateCleanups: () => Promise<EvaluatedCleanup[]>,
): Promise<Waiting | undefined> {
  const { requested, concluded } = run.journal.state;
  if (requested.dryRun && operation.effect === 'write') return undefined;

  const isFirstWrite =
    operation.effect === 'write' && !operation.exempt && !run.cleaningUp && !hasWritten(run, tools);
  const cleanups = isFirstWrite ? await evaluateCleanups() : [];
  const allNeeds = [own, ...cleanups.map(({ needs }) => needs)];
  if (!allNeeds.some(needsPerson)) return undefined;

  const isOwed = !!run.journal.state.cleanups.of(record.step);
  if (concluded && concluded.status !== 'completed' && !isOwed && !hasWritten(run, tools))
    throw new NothingToUndo();

  const subject = {
    key: record.key,
    step: record.step,
    tool: record.tool,
    arguments: record.arguments,
    shown: record.shown,
    summary: call.summary,
    confidential:
      (operation.effect === 'read' && (call.kind === 'tool' || call.kind === 'script')) ||
      undefined,
  };
  if (own.review && !wasSent(run, record.key, record.arguments)) {
    run.journal.note({ type: 'call.held', ...record });
    return requests.open(run, {
      ...subject,
      kind: 'review',
      review: nextRound(run, record.key, own.review, call.draft ?? { revisionsLeft: 0 }),
      // Sending a draft confirms it, but satisfies no approval requirement.
      requirements: [],
      cleanup: cleanups.map(({ cleanup }) => ({ ...cleanup, meets: [] })),
    });
  }

  const approvals = [...run.journal.state.requests.values()]
    .filter(({ status }) => status === 'approved')
    .flatMap((request) => grantedBy(request, record));
  const requirements = unmet(
    allNeeds.flatMap((needs) => needs.requirements),
    approvals.flat(),
  );
  if (approvals.length > 0 && requirements.length === 0) return undefined;

  run.journal.note({ type: 'call.held', ...record });
  return requests.open(run, {
    ...subject,
    kind: requirements.length > 0 ? 'approval' : 'confirmation',
    requirements,
    cleanup: cleanups.map(({ cleanup }) => cleanup),
  });
}

/** Ignores Slack posts, which no `finally` step undoes. */
export function hasWritten({ journal }: RunScope, tools: ReadonlyMap<string, ToolSpec>): boolean {
  return [...journal.state.calls.values()].some(
    ({ started }) => started.effect === 'write' && !tools.get(started.tool)?.destination,
  );
}

/**
 * The requirements that an approved request meets for this call, in a list that is empty if it does
 * not cover the call. It covers one key with exact arguments, and the `finally` calls that it
 * listed.
 */
function grantedBy(request: RequestState, call: CallRecord): Requirement[][] {
  if (request.key === call.key)
    return request.arguments === call.arguments ? [request.requirements] : [];
  const keys = [call.key, call.key.replace(/\[\d+\]/, '[*]')];
  return request.cleanup
    .filter(
      ({ key, exact, arguments: hash }) =>
        keys.includes(key) && (!exact || hash === call.arguments),
    )
    .map(({ meets }) => meets);
}

/** The requirements still to be met, without duplicates. */
function unmet(needed: Requirement[], met: Requirement[]): Requirement[] {
  const satisfies = (a: Requirement, b: Requirement): boolean =>
    a.policy === b.policy && a.reason === b.reason && a.role === b.role && a.quorum >= b.quorum;
  return needed.filter(
    (one, index) => ![...met, ...needed.slice(0, index)].some((other) => satisfies(other, one)),
  );
}
