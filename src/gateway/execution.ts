import type { Artifact } from '../core/artifact.js';
import { messageOf, SkillrailError, StateUnavailable, toRunError } from '../core/errors.js';
import type { CallFailed, CallFinished } from '../core/events.js';
import { sizeOf } from '../core/json.js';
import { assertResultFits } from '../core/limits.js';
import { Deferred } from '../core/ports.js';
import type { Origin } from '../core/run.js';
import type { Attempt } from './admission.js';
import { runArtifacts } from './artifacts.js';
import type { Done, Waiting } from './call.js';
import type { Dependencies } from './dependencies.js';
import {
  RejectedAnswer,
  UnusableAnswer,
  type Answerer,
  type Bill,
  type Result,
} from './operation.js';
import { nextTry } from './retry.js';
import { withinTimeLimit } from './time-limit.js';
import { wait } from './waits.js';

/** Makes a call that is logged as started, and logs its outcome. Throws a final failure. */
export async function execute(
  dependencies: Dependencies,
  attempt: Attempt,
  sample: boolean,
): Promise<Done | Waiting> {
  const { run, key, call, operation } = attempt;
  const { id: runId, requested } = run.journal.state;
  const isWrite = operation.effect === 'write';
  if (isWrite && requested.dryRun) {
    const { example = null } = operation;
    const fact = `dry run: not sent${example ? '' : '; it has no example, so its outputs are null'}`;
    return finish(dependencies, attempt, { value: example, fact }, 'sample', 'dry_run');
  }

  let origin: Origin = sample ? 'sample' : 'live';
  const files: Artifact[] = [];
  const answer: Answerer = async <T>(live: () => Promise<T>) => {
    const { name: tool, effect, arguments: args } = operation;
    const canned = await dependencies.intercept?.({
      runId,
      skill: run.skill.name,
      step: call.step.id,
      key,
      kind: call.kind,
      tool,
      effect,
      arguments: args,
    });
    if (!canned) return live();
    origin = canned.origin;
    for (const { name, media_type, content } of canned.files ?? [])
      runArtifacts(run.journal, files).save(name, media_type, content);
    return canned.answer as T;
  };

  let result: Result;
  try {
    const signals = [run.abandoned, run.overtime, ...(isWrite ? [] : [run.cancelled])];
    result = await withinTimeLimit(
      dependencies,
      { step: call.step, operation },
      signals,
      (signal) => operation.execute(signal, answer),
    );
    if (files.length > 0) result.artifacts = files;
    assertFits(dependencies, result);
    await operation.check?.(result);
  } catch (error) {
    run.abandoned.throwIfAborted();
    if (error instanceof StateUnavailable) throw error;
    if (!(error instanceof Deferred)) return fail(dependencies, attempt, error);
    if (!run.journal.state.calls.get(key)?.deferred)
      run.journal.note({ type: 'call.deferred', key });
    return { kind: 'waiting', status: 'waiting' };
  }
  return finish(dependencies, attempt, result, origin);
}

export async function finish(
  { secrets }: Dependencies,
  attempt: Attempt,
  result: Result,
  origin: Origin,
  settledBy?: CallFinished['settledBy'],
): Promise<Done> {
  const { run, key } = attempt;
  const { usage, artifacts, source } = result;
  // Redacted on the way in, so that no later step, message or record can hold a secret.
  const value = secrets.redact(result.value);
  const fact = result.fact && secrets.redactText(result.fact);
  const event: CallFinished = {
    type: 'call.finished',
    key,
    result: run.journal.keep(value),
    origin,
    cost: result.cost ?? reservation(attempt).micros,
    usage,
    fact,
    settledBy,
    source,
    ...(artifacts?.length && { artifacts }),
  };
  run.journal.note(event);
  await settle(attempt, event);
  return { kind: 'done', value, origin, fact };
}

/** Commits a failure together with its retry delay, so the log alone says whether it was final. */
async function fail(
  dependencies: Dependencies,
  attempt: Attempt,
  cause: unknown,
): Promise<Waiting> {
  const { secrets, clock } = dependencies;
  const { run, key, call, operation } = attempt;
  const wasInterrupted = cause === run.overtime.reason || cause === run.cancelled.reason;
  const known = cause instanceof SkillrailError ? cause : undefined;
  const uncertain = wasInterrupted || !known || known.uncertain;
  const bill: Bill = cause instanceof UnusableAnswer ? cause.bill : {};
  const cost = bill.cost ?? (uncertain ? reservation(attempt).micros : 0);
  const draft =
    cause instanceof RejectedAnswer ? run.journal.keep(secrets.redact(cause.draft)) : undefined;

  // Under `on_doubt: fail`, a write that times out is treated as an outage, so `retry` applies.
  const hangs = known?.code === 'timeout' && call.step.failsOnDoubt && operation.effect === 'write';
  const failure = hangs
    ? new SkillrailError('unavailable', known.message)
    : (known ?? new SkillrailError('failed', messageOf(cause)));
  const ms = clock.now() - (run.journal.state.calls.get(key)?.started.at ?? clock.now());
  // A write in doubt goes to `recover`, not `retry`. It waits first only for an outage to pass.
  const isInDoubt = uncertain && operation.effect === 'write';
  const next =
    isInDoubt && !(operation.recover && failure.isTransient)
      ? failure
      : nextTry(dependencies, attempt, failure, { cost, ms });
  const error = secrets.redact(toRunError(next instanceof Error ? next : failure));
  const event = {
    type: 'call.failed',
    key,
    error,
    cost,
    usage: bill.usage,
    uncertain,
    draft,
  } as const;
  run.journal.note(event);
  const waiting = next instanceof Error ? undefined : wait(run, next);
  await settle(attempt, event);
  if (waiting) return waiting;
  throw new SkillrailError(error.code, error.message, { ...error, uncertain });
}

/** Commits the outcome that was just noted, and refunds the unused reservation. */
async function settle(attempt: Attempt, event: CallFinished | CallFailed): Promise<void> {
  const { day, micros } = reservation(attempt);
  const { journal, abandoned } = attempt.run;
  // A read's commit can wait: a crash only repeats it, and acting on its result needs a commit.
  if (event.type === 'call.finished' && attempt.operation.effect === 'read' && !day)
    return journal.commitSoon(abandoned);
  await journal.commit({
    kind: 'append',
    ...(day && { refund: { day, micros: micros - event.cost } }),
  });
}

function reservation({ run, key }: Attempt): { day?: string; micros: number } {
  const started = run.journal.state.calls.get(key)?.started;
  return { day: started?.day, micros: started?.reserved ?? 0 };
}

function assertFits({ limits }: Dependencies, { value, artifacts = [] }: Result): void {
  const bytes = artifacts.reduce((sum, file) => sum + file.bytes, sizeOf(value));
  assertResultFits(bytes, limits);
}
