import type { RunRequested } from '../core/events.js';
import type { Hash } from '../core/hash.js';
import type { JsonObject } from '../core/json.js';
import { pauseFor, type Pause } from '../core/pause.js';
import type { Shown } from '../core/request.js';
import { hasEnded } from '../core/run.js';
import { progressOf } from '../engine/loop/progress.js';
import { clearsRead, type RequestState, type RunState } from '../store/run-state/index.js';
import { privateSourcesOf } from '../store/run-state/private-sources.js';
import { readAlertTally } from '../store/runs/alert-tally.js';
import { cleanupViews } from './cleanups.js';
import { offeredBy, triggerOf } from './follow-ups.js';
import { describeLeftPost, leftPostOf, type LeftPost } from './left-post.js';
import type { ServiceParts } from './parts.js';
import { outcomeOf } from './request-outcome.js';
import type { DelayView, RequestView, RunView, StepView, UnsentWrite } from './run-view.js';
import { answerViews } from './sources.js';

type Read = (hash: Hash) => Promise<JsonObject>;

export async function toView(parts: ServiceParts, run: RunState): Promise<RunView> {
  const { blobs, context, runs } = parts.store;
  // Read first, so that a view never claims to be newer than it is.
  const { revision, droppedAt } = await runs.viewFacts(run.id);
  const read: Read = async (hash) => (droppedAt ? {} : blobs.json<JsonObject>(hash));
  const trigger = await triggerOf(parts, run);
  const alert =
    run.requested.via === 'trigger'
      ? await readAlertTally(context.connection.db, run.id)
      : undefined;
  const { requested, ended } = run;
  const left = await leftPostOf(parts, run);
  const leftPost = left && describeLeftPost(left);
  const steps = requested.plan.map((planned) => stepView(run, planned, left));
  const origins = new Set([
    ...steps.map(({ origin }) => origin),
    ...[...run.calls.values()].map(({ finished }) => finished?.origin),
  ]);
  return {
    id: run.id,
    version: run.version + revision,
    skill: requested.skill,
    requester: requested.requester,
    via: requested.via,
    conversation: requested.conversation,
    trigger,
    alert,
    parent: requested.parent,
    automatic: requested.automatic,
    onFailure: requested.onFailure,
    followUps: (await offeredBy(parts, run)).map(({ index, offer, skill }) => ({
      index,
      ...offer,
      writes: skill.writes,
    })),
    replyTo: requested.replyTo,
    inputs: await read(requested.inputs),
    dryRun: requested.dryRun ?? false,
    status: run.status,
    cancelledBy: run.cancelledBy,
    replacedBy: run.replacedBy,
    pause: await pauseOf(parts, run),
    delays: delaysOf(run),
    error:
      ended?.error && leftPost
        ? { ...ended.error, message: `${ended.error.message} ${leftPost}` }
        : ended?.error,
    leftPost,
    steps,
    owed: cleanupViews(run),
    requests: await Promise.all(
      [...run.requests.values()].map((request) => requestView(run, request, read, left)),
    ),
    reply: ended && !droppedAt ? await blobs.json<RunView['reply']>(ended.reply) : [],
    markedReply:
      ended?.marked && !droppedAt ? await blobs.json<RunView['reply']>(ended.marked) : undefined,
    stopMessage: droppedAt
      ? undefined
      : run.concluded?.message && (await blobs.json<string>(run.concluded.message)),
    answers: droppedAt ? [] : await answerViews(parts, run),
    unsentWrites: requested.dryRun && !droppedAt ? await unsentWrites(run, read) : [],
    confidential: isConfidential(run),
    hasReadPrivate: privateSourcesOf(run).length > 0,
    labels: (['sample', 'fallback'] as const).filter((origin) => origins.has(origin)),
    artifacts: droppedAt ? [] : await artifactsOf(run, read),
    spent: run.spent,
    budget: requested.budget,
    requestedAt: requested.at,
    endedAt: ended?.at,
    droppedAt,
  };
}

async function artifactsOf({ calls }: RunState, read: Read): Promise<RunView['artifacts']> {
  const all: RunView['artifacts'] = [];
  for (const { started, finished } of calls.values()) {
    for (const artifact of finished?.artifacts ?? [])
      all.push({
        ...artifact,
        step: started.step,
        figures: (await shownOf(started, read))?.figures,
      });
  }
  return all;
}

/** Empty once retention has dropped the content. */
async function shownOf({ shown }: { shown?: Hash }, read: Read): Promise<Shown | undefined> {
  return shown ? { figures: [], ...(await read(shown)) } : undefined;
}

function isConfidential(run: RunState): boolean {
  const { requested, requests, calls } = run;
  return (
    privateSourcesOf(run).some((source) => source !== requested.conversation?.channel) ||
    [...requests.values()].some(
      (request) =>
        clearsRead(request) &&
        [...calls.values()].some(({ started }) => started.step === request.step),
    )
  );
}

async function pauseOf({ store }: ServiceParts, run: RunState): Promise<Pause | undefined> {
  const { requested, concluded, ended, isHeldByPause } = run;
  // `finally` ignores a pause, unless it has nothing to undo.
  if (ended || requested.refusal || requested.ignoresPause || (concluded && !isHeldByPause))
    return undefined;
  return pauseFor(await store.pauses.list(), requested.skill.name);
}

function delaysOf({ ended, delays }: RunState): DelayView[] {
  const pending = ended ? [] : delays.pending();
  return pending.map(({ step, kind, reason, until }) => ({ step, kind, reason, until }));
}

function stepView(
  run: RunState,
  { id, description, cleanup }: RunRequested['plan'][number],
  left: LeftPost | undefined,
): StepView {
  const { startedAt, finished } = run.steps.get(id) ?? {};
  const calls = [...run.calls.values()].filter(({ started }) => started.step === id);
  const cost = calls.reduce((sum, call) => sum + ((call.finished ?? call.failed)?.cost ?? 0), 0);
  const loop = run.loops.get(id);
  const items = loop && progressOf(run, loop);
  const base = { id, description, cleanup: cleanup ?? false, cost, items };
  if (left?.sent && left.call.started.step === id && !loop)
    return { ...base, status: 'done', origin: 'live', fact: 'sent before the run stopped' };
  if (finished?.unreached) return { ...base, status: 'not_reached', origin: 'live' };
  if (finished) {
    const { status, origin, fact, error, at } = finished;
    return {
      ...base,
      status,
      origin,
      fact,
      error,
      durationMs: startedAt === undefined ? undefined : at - startedAt,
    };
  }
  if (startedAt === undefined)
    return { ...base, status: hasEnded(run.status) ? 'not_reached' : 'pending', origin: 'live' };
  if (run.ended) return { ...base, status: 'failed', origin: 'live' };
  const delay = delaysOf(run).find(({ step }) => step === id);
  const until = (delay ?? [...run.timers.values()].findLast(({ step }) => step === id))?.until;
  return {
    ...base,
    status: run.status === 'running' && !delay ? 'running' : 'waiting',
    origin: 'live',
    until,
  };
}

async function requestView(
  run: RunState,
  request: RequestState,
  read: Read,
  left: LeftPost | undefined,
): Promise<RequestView> {
  return {
    ...request,
    arguments: await read(request.arguments),
    shown: await shownOf(request, read),
    cleanup: await Promise.all(
      request.cleanup.map(async (step) => ({
        ...step,
        arguments: await read(step.arguments),
        shown: await shownOf(step, read),
      })),
    ),
    outcome: outcomeOf(run, request, left),
  };
}

function unsentWrites(run: RunState, read: Read): Promise<UnsentWrite[]> {
  const calls = [...[...run.calls.values()].map(({ started }) => started), ...run.refusals];
  return Promise.all(
    calls
      .filter(({ effect }) => effect === 'write')
      .map(async (call) => {
        const { step, tool, checks } = call;
        const strictest = (['REQUIRE_APPROVAL', 'DELAY'] as const).find((one) =>
          checks.some(({ result }) => result === one),
        );
        const decision = call.type === 'call.refused' ? 'DENY' : (strictest ?? 'ALLOW');
        return {
          step,
          tool,
          arguments: await read(call.arguments),
          shown: await shownOf(call, read),
          decision,
          checks,
        };
      }),
  );
}
