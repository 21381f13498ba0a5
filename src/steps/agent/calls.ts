import type { AgentStep } from '../../catalog/compile/index.js';
import { deadline } from '../../core/deadline.js';
import { alwaysEndsRun, SkillrailError, type RunError } from '../../core/errors.js';
import type { StepContext } from '../../engine/step/index.js';
import type { Outcome, Stopped, ToolCall, TurnCall } from '../../gateway/call.js';

/** An agent gets this part of the run's time. The rest is for its summary and later steps. */
const SHARE_OF_TIME = 0.75;

/** Makes an agent's call, keeping back enough cost, calls and time for its final turn. */
export async function callWithinBudget(
  { engine, run, key: iteration }: StepContext,
  key: string,
  call: ToolCall | TurnCall,
  { agent }: AgentStep,
): Promise<Outcome> {
  const reservesFinalTurn = call.kind === 'tool' || !call.last;
  const bounded = {
    ...call,
    share: { key: iteration, fraction: agent.budgetShare, reservesFinalTurn },
  };
  if (!reservesFinalTurn || run.cleaningUp) return engine.gateway.call(run, key, bounded);

  const { requested, spent } = run.journal.state;
  const ms = requested.budget.timeMs * SHARE_OF_TIME - spent.timeMs;
  const late = new SkillrailError('limit_exceeded', "The run's time is nearly used up.");
  const timer = deadline(engine.clock, Math.max(0, ms), () => late);
  const overtime = AbortSignal.any([run.overtime, ms > 0 ? timer.signal : AbortSignal.abort(late)]);
  try {
    return await engine.gateway.call({ ...run, overtime }, key, bounded);
  } finally {
    timer.clear();
  }
}

/** A call's logged failure. It is not retried after a restart, since later turns depend on it. */
export function failureOf({ run }: StepContext, key: string): Stopped | undefined {
  const { calls, refusals } = run.journal.state;
  const call = calls.get(key);
  if (call?.finished) return undefined;
  const failed = call?.waited ? undefined : call?.failed;
  const error = (refusals.findLast((refusal) => refusal.key === key) ?? failed)?.error;
  return error && { kind: 'stopped', error };
}

/** A refusal by a policy or a person ends the run. Other errors go back to the model. */
export function endsRun({ run }: StepContext, key: string, error: RunError): boolean {
  if (error.code === 'limit_exceeded') return false;
  if (error.code !== 'denied') return alwaysEndsRun(error);
  const refusal = run.journal.state.refusals.findLast((refused) => refused.key === key);
  return !refusal || refusal.checks.some(({ result }) => result === 'DENY');
}
