import type { Policy } from '../catalog/policy.js';
import { stepsOf } from '../catalog/skill.js';
import type { PolicyInputs } from '../core/policy-inputs.js';
import { SkillrailError, toRunError, expectedError } from '../core/errors.js';
import type { PolicyCheck } from '../core/events.js';
import { toUsd } from '../core/money.js';
import type { Identity } from '../core/people.js';
import type { Cleanup } from '../core/request.js';
import { zonedIso } from '../core/time.js';
import type { Inspection } from '../core/tool.js';
import { inspect } from '../language/index.js';
import type { Call, PlannedCall, RunScope } from './call.js';
import { allChecks, clearanceFor, type Clearance } from './clearance.js';
import { assertExact } from './masking/exactness.js';
import type { Operation } from './operation.js';
import { actionOf, toOperation } from './operations/index.js';
import {
  asksForRate,
  assertNotDenied,
  decide,
  policiesFor,
  toolsOf,
  type CallFacts,
  type Hold,
  type PolicyContext,
} from './policies.js';
import { runRenderer } from './renderer.js';
import type { Dependencies } from './dependencies.js';
import { withinTimeLimit } from './time-limit.js';

export interface Judged extends Inspection {
  checks: PolicyCheck[];
  clearance: Clearance;
  holds: Hold[];
  circumstances: PolicyInputs;
  /** The caller's calls in the last minute, if a rule asked. */
  decidingRate?: number;
}

export interface JudgedCleanup {
  cleanup: Cleanup;
  clearance: Clearance;
}

/** Puts one requester's calls to the policies, as things stand at this moment. */
export class Judge {
  readonly #dependencies: Dependencies;
  readonly #run: RunScope;
  readonly #user: Identity;
  readonly #callsLastMinute: () => Promise<number>;
  #then: PolicyContext | undefined;

  constructor(
    dependencies: Dependencies,
    run: RunScope,
    user: Identity,
    callsLastMinute: () => Promise<number>,
  ) {
    this.#dependencies = dependencies;
    this.#run = run;
    this.#user = user;
    this.#callsLastMinute = callsLastMinute;
  }

  async call(call: Call, operation: Operation): Promise<Judged> {
    this.#then = await operation.policyContext?.();
    return this.#operation(call, operation, this.#then);
  }

  /** A call that is to follow the one just judged. In a replay it uses up none of the log's answers. */
  ahead(call: Call, operation: Operation): Promise<Judged> {
    return this.#operation(call, operation, this.#then);
  }

  /** Throws if one would be denied, so that nothing is begun that could not be undone. */
  async cleanups(planned: PlannedCall[]): Promise<JudgedCleanup[]> {
    const judged: JudgedCleanup[] = [];
    for (const call of planned) {
      try {
        judged.push(...(await this.#cleanup(call)));
      } catch (caught) {
        const { code, message, fix } = expectedError(caught);
        throw new SkillrailError(
          code,
          `The "finally" step "${call.step.id}" could not follow this write. ${message}`,
          { fix },
        );
      }
    }
    return judged;
  }

  async #operation(call: Call, operation: Operation, then?: PolicyContext): Promise<Judged> {
    const inspection = await this.#inspect(call, operation);
    const facts = {
      tool: operation.name,
      arguments: operation.judged ?? operation.arguments,
      sql: inspection.sql,
      underlying: operation.underlying,
      ...then,
    };
    const guardedWrite = operation.effect === 'write' && !operation.exempt;
    return {
      ...inspection,
      ...(await this.#decide(this.#dependencies.policies(), call.step, facts, guardedWrite)),
    };
  }

  async #cleanup({ step, key, tool, call, written }: PlannedCall): Promise<JudgedCleanup[]> {
    const { secrets, policies } = this.#dependencies;
    const operation = call && toOperation(this.#dependencies, this.#run, key, call);
    const judged: Judged = operation
      ? await this.#operation(call, operation)
      : await this.#decide(
          policies().map(withoutRulesOnArguments),
          step,
          { tool, arguments: {} },
          true,
        );
    assertNotDenied(judged.checks);
    if (operation) await assertExact(secrets, this.#run, operation, judged);
    const { clearance } = judged;
    if (operation?.exempt && clearance.requirements.length === 0) return [];

    const { journal } = this.#run;
    return [
      {
        cleanup: {
          step: step.id,
          key,
          tool,
          arguments: journal.keep(secrets.redact(operation?.arguments ?? written)),
          shown: operation?.shown && journal.keep(secrets.redact({ ...operation.shown })),
          exact: !!operation,
          meets: clearance.requirements,
        },
        clearance,
      },
    ];
  }

  async #decide(
    policies: Policy[],
    step: Call['step'],
    call: Pick<CallFacts, 'tool' | 'arguments' | 'sql' | 'underlying'> & Partial<PolicyContext>,
    guardedWrite: boolean,
  ): Promise<Judged> {
    const { clock, timezone } = this.#dependencies;
    const { skill, journal } = this.#run;
    const { spent, requested } = journal.state;
    const tools = toolsOf(call);
    const seen = {
      roles: this.#user.roles,
      spent: spent.cost,
      // Counting is a query, and is spared where no policy could ask.
      callsLastMinute:
        policiesFor(policies, ...tools).length > 0 ? await this.#callsLastMinute() : undefined,
    };
    const decision = await decide(runRenderer(this.#dependencies, this.#run), policies, {
      skill: skill.name,
      step: {
        id: step.id,
        action: actionOf(step),
        has_fallback: step.kind === 'model' && !!step.fallback,
        in_finally: stepsOf(skill.finally).some(({ id }) => id === step.id),
      },
      user: this.#user,
      cost: { spent: toUsd(seen.spent), budget: toUsd(requested.budget.cost) },
      callsLastMinute: seen.callsLastMinute ?? 0,
      now: zonedIso(clock.now(), timezone),
      timezone,
      ...call,
    });
    const clearance = clearanceFor(this.#run, step, { ...call, guardedWrite }, decision);
    const level = this.#run.promotions.get(step.id);
    const promotion: PolicyCheck[] = level
      ? [
          {
            policy: 'promotion',
            result: 'ALLOW',
            reason: `An admin has promoted this step to ${level}.`,
          },
        ]
      : [];
    return {
      checks: [...allChecks(decision, clearance), ...promotion],
      clearance,
      holds: decision.holds,
      circumstances: { ...seen, allowed: decision.allowed || undefined },
      decidingRate: asksForRate(policies, ...tools) ? seen.callsLastMinute : undefined,
    };
  }

  async #inspect({ step }: Call, operation: Operation): Promise<Inspection> {
    const { abandoned, overtime, cancelled } = this.#run;
    const signals = [abandoned, overtime, cancelled];
    for (const signal of signals) signal.throwIfAborted();
    if (!operation.inspect) return {};
    try {
      return await withinTimeLimit(
        this.#dependencies,
        { step, operation },
        signals,
        operation.inspect,
      );
    } catch (cause) {
      abandoned.throwIfAborted();
      if (cause instanceof SkillrailError) throw cause;
      throw new SkillrailError(
        'denied',
        `The call could not be analysed: ${toRunError(cause).message}`,
        { cause },
      );
    }
  }
}

/** What can be judged of a call whose arguments are not known yet. The rest is judged when it is made. */
function withoutRulesOnArguments(policy: Policy): Policy {
  const rules = policy.rules.filter(
    ({ condition }) =>
      !inspect(condition).references.some(
        ({ path }) => path[0] === 'arguments' || path[0] === 'sql',
      ),
  );
  return { ...policy, rules };
}
