import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { stepsOf } from '../catalog/skill.js';
import { toRunError, type RunError } from '../core/errors.js';
import { hasMarks } from '../core/marks/copy.js';
import { endStatusOf } from '../core/run.js';
import { cancellation } from '../gateway/budget.js';
import type { Waiting } from '../gateway/call.js';
import type { Ending } from '../gateway/run-hooks.js';
import type { Work } from '../store/context.js';
import type { Journal } from '../store/journal/journal.js';
import { mayHaveHappened } from '../store/run-state/index.js';
import { crashLoop, isCrashLooping } from './crash-loop.js';
import { blockingFault } from './faults.js';
import { followUpsOf } from './follow-ups.js';
import { replyOf } from './reply.js';
import { runFinally, withAbandonedCleanups } from './stages/run-finally.js';
import { runStage } from './stages/run-stage.js';
import { failStep, skipStep, type Halt } from './stages/run-step.js';
import type { ActiveRun } from './step/context.js';

/** Runs from the log's last event until the run ends or has to wait. */
export async function advance(running: ActiveRun): Promise<void> {
  const { journal } = running.run;

  if (!journal.state.concluded) {
    const halt = await runSteps(running);
    if (halt?.kind === 'waiting') return park(journal, halt);
    await conclude(running, halt);
  }

  const outcome = await runFinally(running);
  if (outcome && 'kind' in outcome) return park(journal, outcome);
  const error = journal.state.concluded?.error ?? outcome;
  return error
    ? end(journal, error, workAtEnd(running, { error, hasFollowUps: false }))
    : complete(running);
}

async function complete(running: ActiveRun): Promise<void> {
  const { engine, run } = running;
  const { journal, skill } = run;
  const { requested } = journal.state;
  const reply = await replyOf(skill, journal);
  const marked = running.variables.marked && (await replyOf(skill, journal, 'marked'));
  const followUps = requested.dryRun ? [] : engine.secrets.redact(await followUpsOf(running));
  await journal.commit({
    kind: 'end',
    event: {
      type: 'run.ended',
      status: 'completed',
      reply: journal.keep(reply),
      marked: marked && hasMarks(marked) ? journal.keep(marked) : undefined,
      offers: followUps.length > 0 ? journal.keep(followUps) : undefined,
    },
    work: workAtEnd(running, { hasFollowUps: followUps.length > 0 }),
  });
}

function workAtEnd({ engine, run }: ActiveRun, ending: Ending): Work[] {
  return engine.hooks.flatMap((hook) => hook.onRunEnd?.(run, ending) ?? []);
}

export async function end(journal: Journal, error: RunError, work?: Work[]): Promise<void> {
  await recallPosts(journal);
  await journal.commit({
    kind: 'end',
    event: {
      type: 'run.ended',
      status: endStatusOf(error),
      error: withAbandonedCleanups(journal.state, error),
      reply: journal.keep([]),
    },
    work,
  });
}

export async function park(
  journal: Journal,
  { status, until, paused }: Omit<Waiting, 'kind'>,
): Promise<void> {
  await journal.commit({ kind: 'park', event: { type: 'run.parked', status, until, paused } });
}

async function runSteps(running: ActiveRun): Promise<Halt | undefined> {
  const { engine, run, shouldHandBack } = running;
  const { state } = run.journal;
  const { requests, timers } = state;
  if (isCrashLooping(state)) return { kind: 'stopped', error: crashLoop(state) };
  const fault = !run.cancelled.aborted && blockingFault(engine, run);
  if (fault) return { kind: 'stopped', error: fault };
  let halt = await checkPolicies(running, undefined);
  for (const stage of run.skill.steps) {
    if (halt) break;
    if (run.cancelled.aborted) return { kind: 'stopped', error: toRunError(cancellation()) };
    if (shouldHandBack()) return { kind: 'waiting', status: 'queued', until: engine.clock.now() };
    const calls = state.calls.size;
    halt = (await runStage(running, stage)) ?? (await checkPolicies(running, stage.id));
    // A stage that started a call has waited for its commit, so others have had their turn.
    if (state.calls.size === calls) await yieldToOthers();
  }
  if (requests.size + timers.size === 0 || (halt && halt.kind !== 'finished_early')) return halt;
  const outcome = await engine.gateway.checkRequester(run);
  return outcome.kind === 'done' ? halt : outcome;
}

/** Checks the skill's policies that are due after a stage. DENY rules go before approvals. */
async function checkPolicies(
  { engine, run, variables }: ActiveRun,
  after: string | undefined,
): Promise<Halt | undefined> {
  const due = run.skill.policies.filter((rule) => rule.after === after);
  for (const rule of due.toSorted(
    (a, b) => Number(b.action === 'DENY') - Number(a.action === 'DENY'),
  )) {
    const outcome = await engine.gateway.check(
      run,
      rule,
      variables.scope,
      variables.resultsOf(rule),
      variables.markedResultsOf(rule),
    );
    if (outcome.kind !== 'done') return outcome;
  }
  return undefined;
}

/** Records the run's outcome before `finally`, so that a restart never re-enters its steps. */
async function conclude(
  running: ActiveRun,
  halt: Exclude<Halt, Waiting> | undefined,
): Promise<void> {
  const { journal, skill } = running.run;
  let error = halt?.kind === 'stopped' ? halt.error : undefined;
  await recallPosts(journal);
  for (const step of stepsOf(skill.steps)) {
    const state = journal.state.steps.get(step.id);
    if (state?.finished) continue;
    // Another step's config error stopped the run, so a waiting step is skipped and not failed.
    if (step.traits.flow === 'waits' && state && error?.step && error.step !== step.id)
      skipStep(running, step, { fact: 'cut short' });
    else if (error && (state || error.step === step.id))
      error = {
        ...error,
        message: (await failStep(running, step, error)).error?.message ?? error.message,
      };
    else skipStep(running, step, { unreached: true });
  }
  const message = halt?.kind === 'finished_early' ? journal.keep(halt.message) : undefined;
  const event = {
    type: 'run.concluded',
    status: error ? endStatusOf(error) : 'completed',
    error,
    message,
  } as const;
  if (skill.finally.length > 0) await journal.commit({ kind: 'conclude', event });
  else journal.note(event);
}

/** Withdraws queued Slack posts, and records those that were already sent. */
async function recallPosts(journal: Journal): Promise<void> {
  const unsettled = [...journal.state.calls.values()].filter(mayHaveHappened);
  const keys = unsettled.map(({ started }) => started.key);
  if (keys.length > 0) await journal.commit({ kind: 'recall_posts', keys });
}
