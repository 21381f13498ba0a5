import { expectedError, type RunError } from '../../core/errors.js';
import type { Logged, RunEvent } from '../../core/events.js';
import type { Hash } from '../../core/hash.js';
import type { JsonObject } from '../../core/json.js';
import { totalUsage, type Usage } from '../../core/model.js';
import { toUsd } from '../../core/money.js';
import { isSamePerson, type Person } from '../../core/people.js';
import type { Store } from '../../store/index.js';
import type { Blobs } from '../../store/log/blobs.js';
import { RunState } from '../../store/run-state/index.js';
import { checksOf } from './checks.js';
import { historiesOf, isConfidential, type CallHistory } from './histories.js';
import type { AuditDecision, AuditRecord, AuditStep, AuditUsage } from './record.js';
import { resultOf } from './result.js';

/** A `trusted` reader can open the state file anyway, so nothing is hidden from them. */
export type Reader = { person: Person; isPrivate(run: RunState): Promise<boolean> } | 'trusted';

/** Returns stored content, or the reason that it is missing. */
type Read = (hash: Hash) => Promise<JsonObject | 'dropped' | 'unreadable'>;

export async function runRecord(
  id: string,
  events: Logged<RunEvent>[],
  { blobs, retention }: Store,
  reader: Reader,
): Promise<AuditRecord> {
  const run = new RunState(id, events);
  const { requested, ended, spent } = run;
  const { requester, skill } = requested;
  const histories = historiesOf(run, events);
  const isOutsider = reader !== 'trusted' && !isSamePerson(reader.person, requester);
  const isPrivate = isOutsider && (await reader.isPrivate(run));

  const droppedAt = await retention.droppedAt(id);
  const read: Read = async (hash) => (droppedAt ? 'dropped' : readIfIntact(blobs, hash));
  const inputs = await read(requested.inputs);
  const steps: AuditStep[] = [];
  for (const history of histories) {
    const step = await toStep(run, history, read);
    steps.push(
      isPrivate ? withoutText(step) : isOutsider ? withoutConfidential(step, history) : step,
    );
  }
  const approvals = [...run.requests.values()].filter(({ status }) => status === 'approved');
  const hidesError = isPrivate || (isOutsider && histories.some(isConfidential));
  return {
    audit_id: id,
    timestamp: iso(requested.at),
    ended_at: ended ? iso(ended.at) : null,
    user_id: requester.id,
    user_name: requester.name ?? null,
    user_role: requester.roles[0] ?? null,
    origin: requested.via,
    inputs: isPrivate || typeof inputs === 'string' ? null : inputs,
    skill_name: skill.name,
    skill_version: skill.version,
    skill_hash: skill.hash,
    dry_run: requested.dryRun ?? false,
    steps,
    approved_by: [...new Set(approvals.flatMap(({ votes }) => votes.map((v) => v.person.id)))],
    cancelled_by: run.cancelledBy ?? null,
    total_cost_usd: toUsd(spent.cost),
    total_api_calls: spent.calls,
    status: run.status,
    error: (hidesError ? withheld(ended?.error) : ended?.error) ?? null,
    ...(isPrivate && { withheld: true }),
    ...(droppedAt && { content_dropped_at: iso(droppedAt) }),
  };
}

async function toStep(run: RunState, history: CallHistory, read: Read): Promise<AuditStep> {
  const { key, usages } = history;
  const call = run.calls.get(key);
  const args = history.arguments ? await read(history.arguments) : {};
  return {
    step_id: history.step,
    key,
    timestamp: iso(call?.started.at ?? history.at),
    tool: history.tool,
    effect: history.effect,
    arguments: typeof args === 'string' ? null : args,
    arguments_omitted: typeof args === 'string' ? args : undefined,
    sql: history.sql,
    policy_checks: checksOf(run, history),
    result: resultOf(run, history),
    attempts: call?.attempts ?? 0,
    cost_usd: toUsd(history.cost),
    model: call?.started.model,
    usage: usages.length > 0 ? usageOf(usages) : undefined,
  };
}

function usageOf(usages: Usage[]): AuditUsage {
  const total = totalUsage(usages);
  return {
    input_tokens: total.inputTokens,
    output_tokens: total.outputTokens,
    ...(total.cacheReadTokens + total.cacheWriteTokens > 0 && {
      cache_read_tokens: total.cacheReadTokens,
      cache_write_tokens: total.cacheWriteTokens,
      cache_cost_usd: toUsd(total.cacheCost),
    }),
  };
}

/** Strips from a step all text that could quote a private conversation. */
function withoutText(step: AuditStep): AuditStep {
  const { summary, error, decisions } = step.result;
  const unexplained = (made: AuditDecision): AuditDecision => ({ ...made, reason: null });
  return {
    ...step,
    arguments: null,
    arguments_omitted: 'confidential',
    policy_checks: step.policy_checks.map((check) => ({
      ...check,
      decisions: check.decisions.map(unexplained),
    })),
    result: {
      ...step.result,
      // A bare count is safe. Other summaries name a channel, a ticket or a file.
      summary: summary && /^[\d,]+ [a-z]+$/.test(summary) ? summary : undefined,
      error: withheld(error),
      files: undefined,
      decisions: decisions?.map(unexplained),
    },
  };
}

/** Hides errors and later calls' arguments, which may quote a confidential result. */
function withoutConfidential(step: AuditStep, history: CallHistory): AuditStep {
  const result = { ...step.result, error: withheld(step.result.error), files: undefined };
  if (history.followsConfidential) {
    // A post's summary names where it went, which is one of its arguments.
    if (result.status === 'done') delete result.summary;
    const policy_checks = step.policy_checks.map((check) => ({
      ...check,
      // Feedback on a draft may quote it.
      decisions: check.decisions.map((made) => (made.round ? { ...made, reason: null } : made)),
    }));
    return { ...step, result, policy_checks, arguments: null, arguments_omitted: 'confidential' };
  }
  return isConfidential(history) ? { ...step, result } : step;
}

function withheld(error: RunError | undefined): RunError | undefined {
  const message = 'The details may quote a confidential result, so only the requester sees them.';
  return error && { code: error.code, step: error.step, message };
}

/** Damaged content must not hide the rest of the record. */
async function readIfIntact(blobs: Blobs, hash: Hash): ReturnType<Read> {
  try {
    return await blobs.json<JsonObject>(hash);
  } catch (error) {
    expectedError(error);
    return 'unreadable';
  }
}

function iso(epochMs: number): string {
  return new Date(epochMs).toISOString();
}
