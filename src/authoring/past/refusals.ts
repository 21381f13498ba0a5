import type { RunError } from '../../core/errors.js';
import { NothingToUndo } from '../../gateway/approvals.js';
import type { CallEvent } from './recording.js';

// A stored error's code does not say which limit was hit, so these match its text.
const OWN_LIMIT = /max_api_calls|max_cost_usd|budget_share/;
const TIME_LIMIT = /max_execution_time/;
const DAILY_BUDGET = /daily_cost_usd/;
const INVALID_CLEANUP = /^The "finally" step/;

/**
 * The call's refusal, if its cause was external: a database, the daily budget, someone's roles.
 * Refusals caused by the skill or the policies recur by themselves if they still apply.
 */
export function externalRefusal(callEvent: CallEvent): RunError | undefined {
  if (callEvent.type !== 'call.refused') return undefined;
  const { checks, error } = callEvent;
  const recurs =
    checks.some(({ result }) => result === 'DENY') ||
    OWN_LIMIT.test(error.fix ?? '') ||
    INVALID_CLEANUP.test(error.message) ||
    error.message === new NothingToUndo().message;
  return recurs ? undefined : error;
}

/** A cancel or the run's time limit, which may come at any point. */
export function isInterruption({ code, fix = '' }: RunError): boolean {
  return code === 'cancelled' || TIME_LIMIT.test(fix);
}

export function isOverDailyBudget({ fix = '' }: RunError): boolean {
  return DAILY_BUDGET.test(fix);
}
