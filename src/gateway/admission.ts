import { stepsOf } from '../catalog/skill.js';
import { SkillrailError, toRunError, understood } from '../core/errors.js';
import type { CallRecord } from '../core/events.js';
import { toUsd } from '../core/money.js';
import type { Identity } from '../core/people.js';
import { zonedDate, zonedIso } from '../core/time.js';
import type { Inspection } from '../core/tool.js';
import { callerOf } from '../store/new-run.js';
import { Approvals, type Cleanups } from './approvals.js';
import { assertInTime, reserve } from './budget.js';
import { CallRate } from './call-rate.js';
import type { Call, RunScope, Waiting } from './call.js';
import { allChecks, clearanceFor, type Clearance } from './clearance.js';
import { assertExact } from './masking/exactness.js';
import type { Operation } from './operation.js';
import { actionOf, toOperation } from './operations/index.js';
import { assertNotDenied, decide, policiesFor } from './policies.js';
import type { Requests } from './requests.js';
import { assertMayRun } from './roles.js';
import type { Supplies } from './supplies.js';
import { withinTimeLimit } from './time-limit.js';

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

interface Judged extends Inspection, Pick<CallRecord, 'checks'> {
  clearance: Clearance;
}

/** Everything before "execute": roles, policies, approvals and budget, in that order. */
export class Admission {
  readonly #supplies: Supplies;
  readonly #approvals: Approvals;
  readonly #rate: CallRate;

  constructor(supplies: Supplies, requests: Requests) {
    this.#supplies = supplies;
    this.#approvals = new Approvals(requests, supplies.tools);
    this.#rate = new CallRate(supplies.runs, supplies.clock);
  }

  /** Once admitted, the call is in the log as started. A refusal is recorded, and thrown. */
  async admit(attempt: Attempt): Promise<Admitted | Waiting> {
    const { run, key, call, operation } = attempt;
    const { journal } = run;
    const { secrets, limits, clock, timezone } = this.#supplies;
    const objection = await operation.screen?.();
    const record: CallRecord = {
      key,
      step: call.step.id,
      tool: operation.name,
      effect: operation.effect,
      arguments: journal.keep(objection ? {} : secrets.redact(operation.arguments)),
      checks: [],
    };

    return this.#rate.whileArriving(
      callerOf(journal.state.id, journal.state.requested),
      operation.counted,
      async (lastMinute) => {
        try {
          assertInTime(run);
          const user = await this.#requester(run);
          const {
            sql,
            sample = false,
            checks,
            clearance,
          } = await this.#judge(attempt, user, lastMinute);
          Object.assign(record, { sql, checks });
          assertNotDenied(checks);
          const quote = await operation.quote?.();
          // Only now, because a `fallback` may answer this and must not hide the denials above.
          if (objection) throw objection;
          await assertExact(secrets, run, operation, { sql, clearance });

          const cleanups = (): Promise<Cleanups> => this.#judgeCleanup(attempt, user, lastMinute);
          const waiting = await this.#approvals.obtain(attempt, record, clearance, cleanups);
          if (waiting) return waiting;

          const reservation = {
            reserved: quote?.cost ?? 0,
            ...(quote && { model: quote.model, day: zonedDate(clock.now(), timezone) }),
          };
          await reserve(
            run,
            { type: 'call.started', ...record, counted: operation.counted, ...reservation },
            limits,
          );
          return { kind: 'admitted', sample };
        } catch (error) {
          journal.note({
            type: 'call.refused',
            ...record,
            error: secrets.redact(toRunError(understood(error))),
          });
          throw error;
        }
      },
    );
  }

  async #requester(run: RunScope): Promise<Identity> {
    // What was granted must be taken back, even from someone who has since lost their role.
    if (run.cleaningUp) return run.journal.state.requested.requester;
    const identity = await run.identity();
    // An automatic fix has its leave from the operator's lists, not from a role.
    if (!run.journal.state.requested.automatic) assertMayRun(run.skill, identity);
    return identity;
  }

  async #judge(
    { run, call, operation }: Attempt,
    user: Identity,
    lastMinute: () => Promise<number>,
  ): Promise<Judged> {
    const { clock, timezone } = this.#supplies;
    const inspection = await this.#inspect(run, call, operation);
    const { spent, requested } = run.journal.state;
    const policies = policiesFor(this.#supplies.policies(), operation.name);
    const decision = decide(policies, {
      tool: operation.name,
      arguments: operation.unmasked ?? operation.arguments,
      sql: inspection.sql,
      skill: run.skill.name,
      step: {
        id: call.step.id,
        action: actionOf(call),
        has_fallback: call.kind === 'model' && !!call.fallback,
        in_finally: stepsOf(run.skill.finally).includes(call.step),
      },
      user,
      cost: { spent: toUsd(spent.cost), budget: toUsd(requested.budget.cost) },
      callsLastMinute: policies.length > 0 ? await lastMinute() : 0,
      now: zonedIso(clock.now(), timezone),
      timezone,
    });
    const guardedWrite = operation.effect === 'write' && !operation.exempt;
    const clearance = clearanceFor(
      run,
      call.step,
      { tool: operation.name, guardedWrite },
      decision,
    );
    return { ...inspection, checks: allChecks(decision, clearance), clearance };
  }

  async #inspect(run: RunScope, { step }: Call, operation: Operation): Promise<Inspection> {
    if (!operation.inspect) return {};
    const signals = [run.abandoned, run.overtime, run.cancelled];
    try {
      return await withinTimeLimit(this.#supplies, { step, operation }, signals, operation.inspect);
    } catch (cause) {
      run.abandoned.throwIfAborted();
      if (cause instanceof SkillrailError) throw cause;
      throw new SkillrailError(
        'denied',
        `The call could not be analysed: ${toRunError(cause).message}`,
        { cause },
      );
    }
  }

  /** Judged now, so that nothing is begun that could not be undone. */
  async #judgeCleanup(
    { run, key, call }: Attempt,
    user: Identity,
    lastMinute: () => Promise<number>,
  ): Promise<Cleanups> {
    const cleanups: Cleanups = [];
    for (const { step, tool, call: planned, written } of call.cleanup?.() ?? []) {
      const operation = planned && toOperation(this.#supplies, run, key, planned);
      const judged =
        operation && (await this.#judge({ run, key, call: planned, operation }, user, lastMinute));
      if (judged) {
        assertNotDenied(judged.checks);
        await assertExact(this.#supplies.secrets, run, operation, judged);
      }
      const shown = run.journal.keep(
        this.#supplies.secrets.redact(operation?.arguments ?? written),
      );
      cleanups.push({
        cleanup: { step: step.id, tool, arguments: shown, exact: !!operation },
        clearance: judged?.clearance ?? clearanceFor(run, step, { tool, guardedWrite: true }),
      });
    }
    return cleanups;
  }
}
