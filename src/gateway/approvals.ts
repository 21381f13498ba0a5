import { SkillrailError } from '../core/errors.js';
import type { CallRecord } from '../core/events.js';
import type { Cleanup } from '../core/request.js';
import type { ToolSpec } from '../core/tool.js';
import type { RequestState } from '../store/run-state.js';
import type { Call, RunScope, Waiting } from './call.js';
import { needsPerson, type Clearance } from './clearance.js';
import type { Operation } from './operation.js';
import { unmet, type Requests } from './requests.js';

export type Cleanups = { cleanup: Cleanup; clearance: Clearance }[];

/** A `finally` write of a run that ended before it wrote anything. Its step is skipped. */
export function nothingToUndo(): SkillrailError {
  return new SkillrailError('cancelled', 'Nothing was written, so there is nothing to undo.');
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
    judgeCleanups: () => Promise<Cleanups>,
  ): Promise<Waiting | undefined> {
    const { requested, requests, concluded } = run.journal.state;
    if (requested.dryRun && operation.effect === 'write') return undefined;

    const isFirstWrite =
      operation.effect === 'write' &&
      !operation.exempt &&
      !run.cleaningUp &&
      !this.#hasWritten(run);
    const cleanups = isFirstWrite ? await judgeCleanups() : [];
    const clearances = [own, ...cleanups.map(({ clearance }) => clearance)];
    if (!clearances.some(needsPerson)) return undefined;

    const approved = [...requests.values()].filter(
      (request) => request.status === 'approved' && covers(request, record),
    );
    const requirements = unmet(
      clearances.flatMap((clearance) => clearance.requirements),
      approved,
    );
    if (approved.length > 0 && requirements.length === 0) return undefined;
    if (concluded && concluded.status !== 'completed' && !this.#hasWritten(run))
      throw nothingToUndo();

    run.journal.note({ type: 'call.held', ...record });
    return this.#requests.open(run, {
      kind: requirements.length > 0 ? 'approval' : 'confirmation',
      key: record.key,
      step: record.step,
      tool: record.tool,
      arguments: record.arguments,
      summary: call.summary,
      confidential:
        (operation.effect === 'read' && (call.kind === 'tool' || call.kind === 'script')) ||
        undefined,
      requirements,
      cleanup: cleanups.map(({ cleanup }) => cleanup),
    });
  }

  /** Slack posts aside, which no `finally` undoes. */
  #hasWritten({ journal }: RunScope): boolean {
    return [...journal.state.calls.values()].some(
      ({ started }) => started.effect === 'write' && !this.#tools.get(started.tool)?.destination,
    );
  }
}

/** An approval is for one key with one set of arguments, and for the `finally` steps that it listed. */
function covers(request: RequestState, call: CallRecord): boolean {
  if (request.key === call.key) return request.arguments === call.arguments;
  return request.cleanup.some(
    ({ step, exact, arguments: hash }) => step === call.step && (!exact || hash === call.arguments),
  );
}
