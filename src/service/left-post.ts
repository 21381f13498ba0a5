import { postKey, wasPosted, WITHDRAWN } from '../store/delivery/outbox.js';
import type { CallState, RunState } from '../store/run-state/index.js';
import type { ServiceParts } from './parts.js';

/** A post that was still queued when its run stopped. Writes go one at a time, so there is one at most. */
export interface LeftPost {
  call: CallState;
  /** Undefined until Slack confirms whether the last attempt arrived. */
  sent?: boolean;
}

export async function leftPostOf(
  { store }: ServiceParts,
  run: RunState,
): Promise<LeftPost | undefined> {
  const call = [...run.calls.values()].findLast(
    ({ started, deferred, posted }) =>
      (deferred || posted !== undefined) && (run.ended ?? run.steps.get(started.step)?.finished),
  );
  if (!call) return undefined;
  // An attempt in flight settles after the run's log is sealed, so the outbox has its result.
  const sent =
    call.posted ?? wasPosted(await store.outbox.delivery(run.id, postKey(call.started.key)));
  return { call, sent };
}

export function describeLeftPost({ sent }: LeftPost): string {
  if (sent === undefined)
    return 'Its post may have gone: Slack has not confirmed it. It will not be sent again.';
  return sent ? 'Its post had already gone to Slack.' : WITHDRAWN.message;
}
