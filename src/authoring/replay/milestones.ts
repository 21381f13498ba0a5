import { formatDuration } from '../../core/duration.js';
import { explain } from '../../core/errors.js';
import type { Logged, RunEvent, StepFinished, StepRevised } from '../../core/events.js';
import type { Hash } from '../../core/hash.js';
import { mapStrings, type JsonObject } from '../../core/json.js';
import { withoutMarks } from '../../core/marks/show.js';
import type { Request } from '../../core/request.js';
import type { Recording } from '../past/recording.js';
import { isInterruption } from '../past/refusals.js';

/** An action that the same skill would repeat. Timings and crashes are not milestones. */
export interface Milestone {
  /** The same in a run and its replay. */
  id: string;
  /** Null for the run's end. */
  step: string | null;
  call: string | null;
  /** The first field names the kind of action. */
  facts: JsonObject;
}

export async function milestonesOf(run: Recording): Promise<Milestone[]> {
  const milestones: Milestone[] = [];
  const counts = new Map<string, number>();
  const latestArguments = new Map<string, Hash>();
  const callEvents = run.callEvents.values();
  const attempts = new Set(run.attempts);
  const ordinal = (name: string): number => {
    counts.set(name, (counts.get(name) ?? 0) + 1);
    return counts.get(name) ?? 1;
  };
  const add = (kind: string, step: string | null, call: string | null, facts: JsonObject): void => {
    const name = `${kind} ${call ?? step}`;
    // Marks depend on the release that traced the figures, so they are not compared.
    const unmarked = mapStrings(facts, withoutMarks);
    milestones.push({ id: `${name} ${ordinal(name)}`, step, call, facts: unmarked });
  };

  for (const event of run.events) {
    if (isOwedCleanup(event)) continue;
    if ('checks' in event) {
      const { key, step, tool } = event;
      const callEvent = callEvents.next().value;
      // Code is compared by its output, so that it can be rewritten.
      if (tool === 'execute_code') continue;
      if (event.type === 'call.refused' && isInterruption(event.error)) continue;
      if (latestArguments.get(key) !== event.arguments)
        add('call', step, key, { tool, arguments: await run.read(event.arguments) });
      latestArguments.set(key, event.arguments);
      if (callEvent && attempts.has(callEvent))
        add('attempt', step, key, { attempt: ordinal(key) });
    } else if (event.type === 'request.opened') {
      const { step, key } = event.request;
      add('request', step, key, await requestFacts(run, event.request));
    } else if (event.type === 'timer.set') {
      const seconds = Math.round((event.until - event.at) / 1000);
      add('wait', event.step, event.key, { wait: formatDuration(seconds * 1000) });
    } else if (event.type === 'step.finished' || event.type === 'step.revised') {
      add('step', event.step, null, await stepFacts(run, event));
    } else if (event.type === 'run.ended') {
      add('end', null, null, await endFacts(run, event));
    }
  }
  return milestones;
}

/** Owing a clean-up depends on timing. The step's last `step.finished` has the outcome. */
function isOwedCleanup(event: RunEvent): boolean {
  if (event.type === 'step.finished') return !!event.owed;
  return event.type === 'request.opened' && !!event.request.owed;
}

async function requestFacts(run: Recording, request: Request): Promise<JsonObject> {
  const { kind, requirements, review, summary = null } = request;
  const approvers = requirements.map(({ role, quorum }) => `${quorum} of ${role}`);
  return {
    request: kind,
    approvers: review?.role ? [review.role] : approvers,
    arguments: await run.read(request.arguments),
    summary,
  };
}

async function stepFacts(run: Recording, event: StepFinished | StepRevised): Promise<JsonObject> {
  const { status, outputs, value } = event;
  if ('error' in event && event.error) return { status: `failed: ${explain(event.error)}` };
  if (status !== 'done') return { status: 'not run' };
  return {
    status,
    outputs: await run.read(outputs),
    ...(value !== undefined && { value: await run.read(value) }),
  };
}

async function endFacts(
  run: Recording,
  { status, error, offers }: Logged<Extract<RunEvent, { type: 'run.ended' }>>,
): Promise<JsonObject> {
  return {
    status: error ? `${status}: ${explain(error)}` : status,
    reply: await run.reply(),
    follow_ups: offers === undefined ? [] : await run.read(offers),
  };
}
