import { toRunError, expectedError } from '../core/errors.js';
import type { CallRecord } from '../core/events.js';
import { zonedDate } from '../core/time.js';
import { callerOf } from '../store/runs/new-run.js';
import { Approvals } from './approvals.js';
import { ItemRefused, judgeBatch } from './batch.js';
import { assertInTime, reserve } from './budget.js';
import { CallRate, type RateTicket } from './call-rate.js';
import type { Call, RunScope, Waiting } from './call.js';
import { heldByPolicy } from './policy-delays.js';
import { Judge, type JudgedCleanup } from './judge.js';
import { nextLookup, Unanswered } from './lookups.js';
import { assertExact } from './masking/exactness.js';
import type { Operation } from './operation.js';
import { goesOnInPause, heldByPause, isHeldByPause } from './paused.js';
import { assertNotDenied } from './policies.js';
import type { Requests } from './requests.js';
import { nextTry } from './retry.js';
import { currentRequester } from './roles.js';
import type { Dependencies } from './dependencies.js';
import { wait } from './waits.js';

export interface Attempt {
  run: RunScope;
  key: string;
  call: Call;
  operation: Operation;
}

export interface Admitted {
  kind: 'admitted';
  sample: boolean;
}

type Decided = Admitted | Waiting | { kind: 'paused' } | { kind: 'rate_has_risen' };

/** Everything before "execute": roles, policies, approvals, delays and budget, in that order. */
export class Admission {
  readonly #dependencies: Dependencies;
  readonly #requests: Requests;
  readonly #approvals: Approvals;
  readonly #rate: CallRate;

  constructor(dependencies: Dependencies, requests: Requests) {
    this.#dependencies = dependencies;
    this.#requests = requests;
    this.#approvals = new Approvals(requests, dependencies.tools);
    this.#rate = new CallRate(dependencies.runs, dependencies.clock);
  }

  /** Once admitted, the call is in the log as started. A refusal is recorded, and thrown. */
  async admit(attempt: Attempt): Promise<Admitted | Waiting> {
    const { run, key, call, operation } = attempt;
    const { journal } = run;
    const { secrets } = this.#dependencies;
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

    // However often passing trouble or a kill has it tried, it is one call.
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
      // Another process started a call of this person's meanwhile, so the policies judge afresh.
      rate.release('rate_has_risen');
      return this.admit(attempt);
    }
    rate.release(outcome.kind === 'admitted' ? 'started' : 'not_started');
    return outcome.kind === 'paused' ? heldByPause(run) : outcome;
  }

  /** Fills in the record as it goes, so that a refusal is logged with the checks that were made. */
  async #decide(
    attempt: Attempt,
    record: CallRecord,
    { objection, counted, rate }: { objection?: Error; counted: boolean; rate: RateTicket },
  ): Promise<Decided> {
    const { run, call, operation } = attempt;
    const { secrets, limits, tools, clock, timezone, hooks } = this.#dependencies;
    assertInTime(run);
    const judge = new Judge(this.#dependencies, run, await currentRequester(run), () =>
      rate.lastMinute(),
    );
    const {
      sql,
      sample = false,
      checks,
      clearance,
      holds,
      circumstances,
      decidingRate,
    } = await judge.call(call, operation);
    Object.assign(record, { sql, checks, circumstances });
    // Starting a call is conditional on the pause. A paused run must not ask people, or be denied, either.
    const isClear = checks.every(({ result }) => result === 'PASS' || result === 'ALLOW');
    if (!isClear && (await isHeldByPause(run, tools))) return { kind: 'paused' };
    assertNotDenied(checks);
    const quote = await operation.quote?.();
    // Only now, because a `fallback` may answer this and must not hide the denials above.
    if (objection) throw objection;
    await assertExact(secrets, run, operation, { sql, clearance });
    await judgeBatch(
      { dependencies: this.#dependencies, judge, requests: this.#requests },
      attempt,
    );

    const cleanups = async (): Promise<JudgedCleanup[]> =>
      judge.cleanups((await call.cleanup?.()) ?? []);
    // People are asked first, so that their time and a delay's overlap.
    const waiting =
      (await this.#approvals.obtain(attempt, record, clearance, cleanups)) ??
      heldByPolicy(clock, run, record, holds);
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
      despitePause: goesOnInPause(run, tools),
      judgedRate: decidingRate,
      work: hooks.flatMap((hook) => hook.onCallStart?.(run, started, operation) ?? []),
    });
    return start === 'started' ? { kind: 'admitted', sample } : { kind: start };
  }

  #waitOrRefuse(attempt: Attempt, record: CallRecord, error: unknown): Waiting {
    const { run, key, call } = attempt;
    if (error instanceof ItemRefused) throw error;
    const next =
      error instanceof Unanswered
        ? nextLookup(this.#dependencies, run, { key, step: call.step.id }, error)
        : nextTry(this.#dependencies, attempt, expectedError(error));
    if (!(next instanceof Error)) return wait(run, next);
    const refusal = this.#dependencies.secrets.redact(toRunError(next));
    run.journal.note({ type: 'call.refused', ...record, error: refusal });
    throw next;
  }
}
