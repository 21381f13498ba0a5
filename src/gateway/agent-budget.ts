import type { CallStarted } from '../core/events.js';
import { formatUsd } from '../core/money.js';
import { count } from '../core/wording.js';
import type { RunState } from '../store/run-state/index.js';
import type { AgentBudget } from './call.js';

/** Why the agent's budget cannot cover the call. Undefined if it can. */
export function agentBudgetProblem(
  run: RunState,
  { reserved, counted }: CallStarted,
  { key, fraction, reservesFinalTurn }: AgentBudget,
): string | undefined {
  const { budget } = run.requested;
  const own = [...run.calls.values()].filter(({ started }) => started.key.startsWith(`${key}/`));
  const share = {
    calls: Math.floor(budget.calls * fraction),
    cost: Math.floor(budget.cost * fraction),
  };
  const callsLeft = Math.min(
    share.calls - own.reduce((sum, call) => sum + call.counted, 0),
    budget.calls - run.spent.calls,
  );
  const costLeft = Math.min(
    share.cost - own.reduce((sum, { cost }) => sum + cost, 0),
    budget.cost - run.spent.cost,
  );

  const times = reservesFinalTurn ? 2 : 1;
  if (counted && callsLeft < times)
    return `The agent is at the end of its ${count(share.calls, 'call')}.`;
  if (reserved > 0 && costLeft < reserved * times) {
    const left = `${formatUsd(Math.max(0, costLeft))} left of ${formatUsd(share.cost)}`;
    return `A turn could cost ${formatUsd(reserved)}, and the agent has ${left}.`;
  }
  return undefined;
}
