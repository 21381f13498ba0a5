import type { CallRecord } from '../core/events.js';
import type { Requirement } from '../core/request.js';
import type { ToolSpec } from '../core/tool.js';
import type { RequestState } from '../store/run-state/index.js';
import type { Call, RunScope, Waiting } from './call.js';
import { needsPerson, type Clearance } from './clearance.js';
import type { JudgedCleanup } from './judge.js';
import { Needless, type Operation } from './operation.js';
import { nextRound, wasSent, type Requests } from './requests.js';

/** A `finally` write of a run that ended before it wrote anything. */
export class NothingToUndo extends Needless {
  constructor() {
    super('Nothing was written, so there is nothing to undo.');
  }
}

/** Works out whose leave a call still lacks, and asks for it. */
export class Approvals {
  readonly #requests: Requests;
  readonly #tools: ReadonlyMap<string, ToolSpec>;

  constructor(requests: Requests, tools: ReadonlyMap<string, ToolSpec>) {
    this.#requests = requests;
    this.#tools = tools;
  }

  /** Undefined when the call may go ahead. */
  async obtain(
    { run, call, operation }: { run: RunScope; call: Call; operation: Operation },
    record: CallRecord,
    own: Clearance,
    judgeCleanups: () => Promise<JudgedCleanup[]>,
  ): Promise<Waiting | undefined> {
    const { requested, requests, concluded } = run.journal.state;
    if (requested.dryRun && operation.effect === 'write') return undefined;

    const isFirstWrite =
      operation.effect === 'write' &&
      !operation.exempt &&
      !run.cleaningUp &&
      !hasWritten(run, this.#tools);
    const cleanups = isFirstWrite ? await judgeCleanups() : [];
    const clearances = [own, ...cleanups.map(({ clearance }) => clearance)];
    if (!clearances.some(needsPerson)) return undefined;

    const isOwed = !!run.journal.state.cleanups.of(record.step);
    if (concluded && concluded.status !== 'completed' && !isOwed && !hasWritten(run, this.#tools))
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
      return this.#requests.open(run, {
        ...subject,
        kind: 'review',
        review: nextRound(run, record.key, own.review, call.draft ?? { revisionsLeft: 0 }),
        // Send confirms what it shows, and meets no demand for approval.
        requirements: [],
        cleanup: cleanups.map(({ cleanup }) => ({ ...cleanup, meets: [] })),
      });
    }

    const approvals = [...requests.values()]
      .filter(({ status }) => status === 'approved')
      .flatMap((request) => grantedBy(request, record));
    const requirements = unmet(
      clearances.flatMap((clearance) => clearance.requirements),
      approvals.flat(),
    );
    if (approvals.length > 0 && requirements.length === 0) return undefined;

    run.journal.note({ type: 'call.held', ...record });
    return this.#requests.open(run, {
      ...subject,
      kind: requirements.length > 0 ? 'approval' : 'confirmation',
      requirements,
      cleanup: cleanups.map(({ cleanup }) => cleanup),
    });
  }
}

/** Slack posts aside, which no `finally` undoes. */
export function hasWritten({ journal }: RunScope, tools: ReadonlyMap<string, ToolSpec>): boolean {
  return [...journal.state.calls.values()].some(
    ({ started }) => started.effect === 'write' && !tools.get(started.tool)?.destination,
  );
}

/**
 * An approval is for one key with one set of arguments, and for the `finally` calls that it listed.
 * Gives the requirements that it meets for this call, as a list of one, or else an empty list.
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

/** Each once, though several calls share it. */
function unmet(needed: Requirement[], met: Requirement[]): Requirement[] {
  const satisfies = (a: Requirement, b: Requirement): boolean =>
    a.policy === b.policy && a.reason === b.reason && a.role === b.role && a.quorum >= b.quorum;
  return needed.filter(
    (one, index) => ![...met, ...needed.slice(0, index)].some((other) => satisfies(other, one)),
  );
}
