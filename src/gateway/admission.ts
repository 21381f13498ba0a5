import { toRunError, expectedError } from '../core/errors.js';
import type { CallRecord } from '../core/events.js';
import { zonedDate } from '../core/time.js';
import { callerOf } from '../store/runs/new-run.js';
import { obtainApprovals } from './approvals.js';
import { ItemRefused, assertBatchAllowed } from './batch.js';
import { assertInTime, reserve } from './budget.js';
import type { Call, RunScope, Waiting } from './call.js';
import { CallRate, type RateTicket } from './call-rate.js';
import type { Dependencies } from './dependencies.js';
import { nextLookup, LookupUnavailable } from './lookups.js';
import { assertExact } from './masking/exactness.js';
import type { Operation } from './operation.js';
import { runsDespitePause, heldByPause, isHeldByPause } from './paused.js';
import { assertNotDenied } from './policies.js';
import { heldByPolicy } from './policy-delays.js';
import { PolicyEvaluator, type EvaluatedCleanup } from './policy-evaluator.js';
import type { Requests } from './requests.js';
import { nextTry } from './retry.js';
import { currentRequester } from './roles.js';
import { wait } from './waits.js';

export interface Attempt {
  run: RunScope;
  key: string;
  call: Call;
  operation: Operation;
}

interface Admitted {
  kind: 'admitted';
  sample: boolean;
}

type Decided = Admitted | Waiting | { kind: 'paused' } | { kind: 'rate_has_risen' };

/** The checks before a call is made: roles, policies, approvals, delays and budget, in that order. */
export class Admission {
  readonly #rate: CallRate;

  constructor(
    private readonly dependencies: Dependencies,
    private readonly requests: Requests,
  ) {
    this.#rate = new CallRate(dependencies.runs, dependencies.clock);
  }

  /** Logs an admitted call as started. Logs a refusal, and throws it. */
  async admit(attempt: Attempt): Promise<Admitted | Waiting> {
    const { run, key, call, operation } = attempt;
    const { journal } = run;
    const { secrets } = this.dependencies;
    const objection = await operation.screen?.();
    const record: CallRecord = {
      key,
      step: call.step.id,
      tool: operation.name,
      effect: operation.effect,
      arguments: journal.keep(objection ? {} : secrets.redact(operation.arguments)),
      shown:
        operation.shown && !objection
          ? journal.keep(secrets.redact({ ...operation.shown }))
          : undefined,
      checks: [],
    };

    // A call counts once, however often a transient failure or a crash repeats it.
    const earlier = journal.state.calls.get(key);
    const isRepeat = !!earlier && (earlier.waited === 'trouble' || !earlier.failed);
    const counted = operation.counted && !isRepeat;
    const rate = this.#rate.take(callerOf(journal.state.id, journal.state.requested), counted);
    let outcome: Decided;
    try {
      outcome = await this.#decide(attempt, record, { objection, counted, rate });
    } catch (error) {
      rate.release('not_started');
      return this.#waitOrRefuse(attempt, record, error);
    }
    if (outcome.kind === 'rate_has_risen') {
      // Another process started a call for this caller meanwhile, so policies are evaluated again.
      rate.release('rate_has_risen');
      return this.admit(attempt);
    }
    rate.release(outcome.kind === 'admitted' ? 'started' : 'not_started');
    return outcome.kind === 'paused' ? heldByPause(run) : outcome;
  }

  /** Fills in `record` as it goes, so that a refusal is logged with the checks made so far. */
  async #decide(
    attempt: Attempt,
    record: CallRecord,
    { objection, counted, rate }: { objection?: Error; counted: boolean; rate: RateTicket },
  ): Promise<Decided> {
    const { run, call, operation } = attempt;
    const { secrets, limits, tools, clock, timezone, hooks } = this.dependencies;
    assertInTime(run);
    const evaluator = new PolicyEvaluator(this.dependencies, run, await currentRequester(run), () =>
      rate.lastMinute(),
    );
    const {
      sql,
      sample = false,
      checks,
      needs,
      holds,
      circumstances,
      maxRate,
    } = await evaluator.call(call, operation);
    Object.assign(record, { sql, checks, circumstances });
    // The commit that starts a call checks for a pause. This covers calls that never get that far.
    const isClear = checks.every(({ result }) => result === 'PASS' || result === 'ALLOW');
    if (!isClear && (await isHeldByPause(run, tools))) return { kind: 'paused' };
    assertNotDenied(checks);
    const quote = await operation.quote?.();
    // Thrown late because a `fallback` may absorb it, and must not hide the denials above.
    if (objection) throw objection;
    await assertExact(secrets, run, operation, { sql, needs });
    await assertBatchAllowed(
      { dependencies: this.dependencies, evaluator, requests: this.requests },
      attempt,
    );

    const cleanups = async (): Promise<EvaluatedCleanup[]> =>
      evaluator.cleanups((await call.cleanup?.()) ?? []);
    // Approval is requested first, so that the wait for it overlaps with a policy's delay.
    const waiting =
      (await obtainApprovals(
        { requests: this.requests, tools },
        attempt,
        record,
        needs,
        cleanups,
      )) ?? heldByPolicy(clock, run, record, holds);
    if (waiting) return waiting;

    const started = {
      type: 'call.started',
      ...record,
      counted,
      reserved: quote?.cost ?? 0,
      ...(quote && { model: quote.model, day: zonedDate(clock.now(), timezone) }),
    } as const;
    const start = await reserve(run, started, limits, {
      share: call.share,
      despitePause: runsDespitePause(run, tools),
      maxRate,
      work: hooks.flatMap((hook) => hook.onCallStart?.(run, started, operation) ?? []),
    });
    return start === 'started' ? { kind: 'admitted', sample } : { kind: start };
  }

  #waitOrRefuse(attempt: Attempt, record: CallRecord, error: unknown): Waiting {
    const { run, key, call } = attempt;
    if (error instanceof ItemRefused) throw error;
    const next =
      error instanceof LookupUnavailable
        ? nextLookup(this.dependencies, run, { key, step: call.step.id }, error)
        : nextTry(this.dependencies, attempt, expectedError(error));
    if (!(next instanceof Error)) return wait(run, next);
    const refusal = this.dependencies.secrets.redact(toRunError(next));
    run.journal.note({ type: 'call.refused', ...record, error: refusal });
    throw next;
  }
}
