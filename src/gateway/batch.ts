import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { alwaysEndsRun, SkillrailError, toRunError, expectedError } from '../core/errors.js';
import type { CallRecord } from '../core/events.js';
import { count } from '../core/wording.js';
import type { Attempt } from './admission.js';
import { assertInTime } from './budget.js';
import type { BatchItem, RunScope } from './call.js';
import type { Dependencies } from './dependencies.js';
import { assertExact } from './masking/exactness.js';
import { toOperation } from './operations/index.js';
import { assertNotDenied } from './policies.js';
import type { PolicyEvaluator } from './policy-evaluator.js';
import type { Requests } from './requests.js';

/** A later item of a loop would be refused, so the loop's first write is not made. */
export class ItemRefused extends SkillrailError {
  readonly item: number;

  constructor(item: number, { code, message, fix }: SkillrailError) {
    super(code, message, { fix });
    this.item = item;
  }
}

interface Checkers {
  dependencies: Dependencies;
  evaluator: PolicyEvaluator;
  requests: Requests;
}

/**
 * Throws if any of a loop's later writes would be refused. Approvals and delays do not count: each
 * item is evaluated again in its turn.
 */
export async function assertBatchAllowed(checkers: Checkers, first: Attempt): Promise<void> {
  const { run, call } = first;
  const { spent, requested } = run.journal.state;
  const batch = call.batch ?? [];
  const left = requested.budget.calls - spent.calls;
  let needed = 1;
  for (const item of batch) {
    await yieldToOthers();
    assertInTime(run);
    if (await willBeSent(checkers, first, item)) needed++;
    if (left > 0 && needed > left) throw new ItemRefused(item.index, overBudget(run, left));
  }
}

/** False for an item that will fail alone under `on_error: continue`. */
async function willBeSent(
  { dependencies, evaluator, requests }: Checkers,
  { run, call: { step }, operation: { name: tool, effect } }: Attempt,
  { index, key, call: render }: BatchItem,
): Promise<boolean> {
  const { secrets } = dependencies;
  const seen: Pick<CallRecord, 'checks' | 'sql' | 'circumstances'> = { checks: [] };
  let args = {};
  try {
    const call = await render();
    if (call.kind === 'tool') args = call.arguments;
    const operation = toOperation(dependencies, run, key, call);
    args = operation.arguments;
    const evaluated = await evaluator.ahead(call, operation);
    const { checks, sql, circumstances, needs } = evaluated;
    Object.assign(seen, { checks, sql, circumstances });
    assertNotDenied(checks);
    await assertExact(secrets, run, operation, evaluated);
    if (!run.journal.state.requested.dryRun) await requests.assertCanAsk(run, needs);
    return true;
  } catch (caught) {
    const error = expectedError(caught);
    // An outage, a cancel or the run's time limit is not this item's fault.
    if (error.code === 'unavailable' || run.cancelled.aborted || run.overtime.aborted) throw error;
    if (step.continueOnError && !alwaysEndsRun(error)) return false;
    run.journal.note({
      type: 'call.refused',
      key,
      step: step.id,
      tool,
      effect,
      arguments: run.journal.keep(secrets.redact(args)),
      ...seen,
      error: secrets.redact(toRunError(error)),
    });
    throw new ItemRefused(index, error);
  }
}

function overBudget({ journal }: RunScope, left: number): SkillrailError {
  const budget = count(journal.state.requested.budget.calls, 'call');
  return new SkillrailError(
    'limit_exceeded',
    `The run has ${left.toLocaleString('en-US')} of its ${budget} left, too few to reach this item.`,
    { fix: "Give it fewer items, or raise the skill's constraints.max_api_calls." },
  );
}
