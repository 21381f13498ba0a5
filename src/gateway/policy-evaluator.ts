import type { Policy } from '../catalog/policy.js';
import { stepsOf } from '../catalog/skill.js';
import { SkillrailError, toRunError, expectedError } from '../core/errors.js';
import type { PolicyCheck } from '../core/events.js';
import { toUsd } from '../core/money.js';
import type { Identity } from '../core/people.js';
import type { PolicyInputs } from '../core/policy-inputs.js';
import type { Cleanup } from '../core/request.js';
import { zonedIso } from '../core/time.js';
import type { Inspection } from '../core/tool.js';
import { inspect } from '../language/index.js';
import { allChecks, approvalNeedsOf, type ApprovalNeeds } from './approval-needs.js';
import type { Call, PlannedCall, RunScope } from './call.js';
import type { Dependencies } from './dependencies.js';
import { assertExact } from './masking/exactness.js';
import type { Operation } from './operation.js';
import { toOperation } from './operations/index.js';
import {
  assertNotDenied,
  decide,
  maxRateFor,
  policiesFor,
  toolsOf,
  type CallFacts,
  type MatchedDelay,
  type PolicyContext,
} from './policies.js';
import { runRenderer } from './renderer.js';
import { withinTimeLimit } from './time-limit.js';

export interface Evaluation extends Inspection {
  checks: PolicyCheck[];
  needs: ApprovalNeeds;
  holds: MatchedDelay[];
  circumstances: PolicyInputs;
  /** The highest call rate at which this decision holds, if there is one. */
  maxRate?: number;
}

export interface EvaluatedCleanup {
  cleanup: Cleanup;
  needs: ApprovalNeeds;
}

/** Evaluates the policies for one requester's calls. */
export class PolicyEvaluator {
  #context: PolicyContext | undefined;

  constructor(
    private readonly dependencies: Dependencies,
    private readonly run: RunScope,
    private readonly user: Identity,
    private readonly callsLastMinute: () => Promise<number>,
  ) {}

  async call(call: Call, operation: Operation): Promise<Evaluation> {
    this.#context = await operation.policyContext?.();
    return this.#operation(call, operation, this.#context);
  }

  /** Evaluates a later call in the current call's context, without consuming the replay log. */
  ahead(call: Call, operation: Operation): Promise<Evaluation> {
    return this.#operation(call, operation, this.#context);
  }

  /** Throws if a clean-up would be denied, so that no write is made that could not be undone. */
  async cleanups(planned: PlannedCall[]): Promise<EvaluatedCleanup[]> {
    const evaluated: EvaluatedCleanup[] = [];
    for (const call of planned) {
      try {
        evaluated.push(...(await this.#cleanup(call)));
      } catch (caught) {
        const { code, message, fix } = expectedError(caught);
        throw new SkillrailError(
          code,
          `The "finally" step "${call.step.id}" could not follow this write. ${message}`,
          { fix },
        );
      }
    }
    return evaluated;
  }

  async #operation(call: Call, operation: Operation, context?: PolicyContext): Promise<Evaluation> {
    const inspection = await this.#inspect(call, operation);
    const facts = {
      tool: operation.name,
      arguments: operation.policyArguments ?? operation.arguments,
      sql: inspection.sql,
      underlying: operation.underlying,
      ...context,
    };
    const guardedWrite = operation.effect === 'write' && !operation.exempt;
    return {
      ...inspection,
      ...(await this.#decide(this.dependencies.policies(), call.step, facts, guardedWrite)),
    };
  }

  async #cleanup({ step, key, tool, call, written }: PlannedCall): Promise<EvaluatedCleanup[]> {
    const { secrets, policies } = this.dependencies;
    const operation = call && toOperation(this.dependencies, this.run, key, call);
    const evaluated: Evaluation = operation
      ? await this.#operation(call, operation)
      : await this.#decide(
          policies().map(withoutRulesOnArguments),
          step,
          { tool, arguments: {} },
          true,
        );
    assertNotDenied(evaluated.checks);
    if (operation) await assertExact(secrets, this.run, operation, evaluated);
    const { needs } = evaluated;
    if (operation?.exempt && needs.requirements.length === 0) return [];

    const { journal } = this.run;
    return [
      {
        cleanup: {
          step: step.id,
          key,
          tool,
          arguments: journal.keep(secrets.redact(operation?.arguments ?? written)),
          shown: operation?.shown && journal.keep(secrets.redact({ ...operation.shown })),
          exact: !!operation,
          meets: needs.requirements,
        },
        needs,
      },
    ];
  }

  async #decide(
    policies: Policy[],
    step: Call['step'],
    call: Pick<CallFacts, 'tool' | 'arguments' | 'sql' | 'underlying'> & Partial<PolicyContext>,
    guardedWrite: boolean,
  ): Promise<Evaluation> {
    const { clock, timezone } = this.dependencies;
    const { skill, journal } = this.run;
    const { spent, requested } = journal.state;
    const tools = toolsOf(call);
    const seen = {
      roles: this.user.roles,
      spent: spent.cost,
      // Counting costs a query, so it is skipped when no policy applies.
      callsLastMinute:
        policiesFor(policies, ...tools).length > 0 ? await this.callsLastMinute() : undefined,
    };
    const decision = await decide(runRenderer(this.dependencies, this.run), policies, {
      skill: skill.name,
      step: {
        id: step.id,
        action: step.traits.action,
        has_fallback: step.kind === 'model' && !!step.fallback,
        in_finally: stepsOf(skill.finally).some(({ id }) => id === step.id),
      },
      user: this.user,
      cost: { spent: toUsd(seen.spent), budget: toUsd(requested.budget.cost) },
      callsLastMinute: seen.callsLastMinute ?? 0,
      now: zonedIso(clock.now(), timezone),
      timezone,
      ...call,
    });
    const needs = approvalNeedsOf(this.run, step, { ...call, guardedWrite }, decision);
    const level = this.run.promotions.get(step.id);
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
      checks: [...allChecks(decision, needs), ...promotion],
      needs,
      holds: decision.holds,
      circumstances: { ...seen, allowed: decision.allowed || undefined },
      maxRate: maxRateFor(policiesFor(policies, ...tools), seen.callsLastMinute ?? 0),
    };
  }

  async #inspect({ step }: Call, operation: Operation): Promise<Inspection> {
    const { abandoned, overtime, cancelled } = this.run;
    const signals = [abandoned, overtime, cancelled];
    for (const signal of signals) signal.throwIfAborted();
    if (!operation.inspect) return {};
    try {
      return await withinTimeLimit(
        this.dependencies,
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

/** Drops the rules that read arguments which are not known yet. They run when the call is made. */
function withoutRulesOnArguments(policy: Policy): Policy {
  const rules = policy.rules.filter(
    ({ condition }) =>
      !inspect(condition).references.some(
        ({ path }) => path[0] === 'arguments' || path[0] === 'sql',
      ),
  );
  return { ...policy, rules };
}
