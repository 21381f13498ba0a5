import { formatDuration } from '../core/duration.js';
import { SkillrailError } from '../core/errors.js';
import type { CallStarted } from '../core/events.js';
import type { Limits } from '../core/limits.js';
import { formatUsd, toMicros } from '../core/money.js';
import { count } from '../core/wording.js';
import type { Work } from '../store/context.js';
import type { StartVerdict } from '../store/journal/change.js';
import { agentBudgetProblem } from './agent-budget.js';
import type { RunScope, AgentBudget } from './call.js';
import { Needless, Withheld } from './operation.js';

class OverBudget extends Withheld {
  constructor(message: string, fix: string) {
    super('limit_exceeded', message, { fix });
  }
}

export function cancellation(): SkillrailError {
  return new SkillrailError('cancelled', 'The run was cancelled.');
}

export function outOfTime(ms: number): SkillrailError {
  return new SkillrailError('limit_exceeded', `The run used up its ${formatDuration(ms)}.`, {
    fix: "Raise the skill's constraints.max_execution_time.",
  });
}

/** Stops new work even if the timer that aborts work in flight is late. */
export function assertInTime({ journal, cleaningUp, overtime }: RunScope): void {
  const { spent, requested } = journal.state;
  overtime.throwIfAborted();
  if (!cleaningUp && spent.timeMs >= requested.budget.timeMs)
    throw outOfTime(requested.budget.timeMs);
}

/** Logs the call as started and reserves its worst-case cost, in one transaction. */
export async function reserve(
  run: RunScope,
  call: CallStarted,
  limits: Limits,
  {
    share,
    ...terms
  }: {
    share?: AgentBudget;
    despitePause: boolean;
    maxRate?: number;
    work: Work<StartVerdict>[];
  },
): Promise<'started' | 'paused' | 'rate_has_risen'> {
  const dailyBudget = toMicros(limits.daily_cost_usd);
  const { veto, refusal, skip } = await run.journal.commit(
    { kind: 'start_call', call, dailyBudget, despiteCancel: run.cleaningUp, ...terms },
    () =>
      run.cleaningUp ? undefined : (overAgentBudget(run, call, share) ?? overRunBudget(run, call)),
  );
  if (veto) throw veto;
  if (refusal === 'cancelled') throw cancellation();
  if (skip) throw new Needless(skip);
  if (refusal === 'daily_budget') {
    throw new OverBudget(
      `This call could cost ${formatUsd(call.reserved)}, and today's budget of ${formatUsd(dailyBudget)} cannot cover it.`,
      'Try again tomorrow, or raise limits.daily_cost_usd in the config.',
    );
  }
  return refusal ?? 'started';
}

function overAgentBudget(
  { journal }: RunScope,
  call: CallStarted,
  share?: AgentBudget,
): OverBudget | undefined {
  const problem = share && agentBudgetProblem(journal.state, call, share);
  const fix = 'Raise the step\'s "budget_share", or the skill\'s constraints.';
  return problem ? new OverBudget(problem, fix) : undefined;
}

function overRunBudget(
  { journal }: RunScope,
  { counted, reserved }: CallStarted,
): OverBudget | undefined {
  const { spent, requested } = journal.state;
  const { budget } = requested;
  if (counted && spent.calls >= budget.calls) {
    return new OverBudget(
      `The run has made its ${count(budget.calls, 'call')}.`,
      "Raise the skill's constraints.max_api_calls.",
    );
  }
  if (reserved > 0 && spent.cost + reserved > budget.cost) {
    const left = formatUsd(Math.max(0, budget.cost - spent.cost));
    return new OverBudget(
      `This call could cost ${formatUsd(reserved)}, and the run has ${left} left of ${formatUsd(budget.cost)}.`,
      'Lower the step\'s "max_tokens", give it less to read, or raise the skill\'s constraints.max_cost_usd.',
    );
  }
  return undefined;
}
