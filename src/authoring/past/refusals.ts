import type { RunError } from '../../core/errors.js';
import { NothingToUndo } from '../../gateway/approvals.js';
import type { Hearing } from './recording.js';

// A stored error has a code and words, and it is the words that name the limit.
const OWN_LIMIT = /max_api_calls|max_cost_usd|budget_share/;
const TIME_LIMIT = /max_execution_time/;
const DAILY_BUDGET = /daily_cost_usd/;
const UNFIT_CLEANUP = /^The "finally" step/;

/**
 * The refusal, if it came from how the world stood: a database, the day's budget, someone's roles.
 * The others follow from the skill and the policies, and come again by themselves if they still do.
 */
export function outsideRefusal(hearing: Hearing): RunError | undefined {
  if (hearing.type !== 'call.refused') return undefined;
  const { checks, error } = hearing;
  const comesAgain =
    checks.some(({ result }) => result === 'DENY') ||
    OWN_LIMIT.test(error.fix ?? '') ||
    UNFIT_CLEANUP.test(error.message) ||
    error.message === new NothingToUndo().message;
  return comesAgain ? undefined : error;
}

/** A cancel or the run's time limit, which may come at any point. */
export function isInterruption({ code, fix = '' }: RunError): boolean {
  return code === 'cancelled' || TIME_LIMIT.test(fix);
}

export function isOverDailyBudget({ fix = '' }: RunError): boolean {
  return DAILY_BUDGET.test(fix);
}
