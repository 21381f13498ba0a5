import {
  mayHaveHappened,
  type CallState,
  type RequestState,
  type RunState,
} from '../store/run-state/index.js';
import type { LeftPost } from './left-post.js';
import type { RequestOutcome } from './run-view.js';

/** The outcome of the action that a request approved. Undefined while it is in progress. */
export function outcomeOf(
  run: RunState,
  request: RequestState,
  left: LeftPost | undefined,
): RequestOutcome | undefined {
  if (request.status !== 'approved' && request.status !== 'retry') return undefined;
  // A skill's own policy gates the whole run, not one call.
  if (request.key.startsWith('policy:')) return undefined;
  // A reviewed text is sent by the later writes that read it. Other requests cover their own call.
  const writes = request.key.endsWith('/review') ? (request.review?.writes ?? []) : undefined;
  const isItsCall = ({ key, step }: { key: string; step: string }): boolean =>
    writes ? writes.includes(step) : callOf(key) === callOf(request.key);
  const calls = [...run.calls.values()].filter(({ started }) => isItsCall(started));
  const requests = [...run.requests.values()];

  const latest = requests.findLast(isItsCall);
  if (latest?.kind === 'attention' && (latest.status === 'open' || latest.status === 'cancelled'))
    return { status: latest.owed ? 'owed' : 'unknown', request: latest.id };

  const endings = (writes ?? [request.step]).map((step) => run.steps.get(step)?.finished);
  const isOver = writes
    ? writes.length > 0 && endings.every(Boolean)
    : (calls[0]?.finished ?? endings[0]);
  if (!isOver && !run.ended) {
    const open = requests.find((other) => other.status === 'open' && (writes ?? isItsCall(other)));
    return open && { status: 'waiting', request: open.id };
  }

  const isLeft = (call: CallState): boolean => call === left?.call && left.sent !== undefined;
  if (calls.some((call) => mayHaveHappened(call) && !isLeft(call))) return { status: 'unknown' };
  const made = calls.filter((call) => (isLeft(call) ? left?.sent : wasMade(call)));
  const done = { status: 'done', fact: made.at(-1)?.finished?.fact } as const;
  const isOneCall = !writes || (writes.length === 1 && !run.loops.get(writes[0] ?? ''));
  if (isOneCall && made.length > 0) return done;

  const wasCutShort = writes?.length === 0 || endings.some((ending) => !ending || ending.unreached);
  const error =
    (isOneCall ? calls[0]?.failed?.error : undefined) ??
    endings.find((ending) => ending?.error)?.error ??
    (wasCutShort ? (run.concluded ?? run.ended)?.error : undefined);
  if (error) return { status: 'failed', error, partly: made.length > 0 };
  // No call is expected for a text that only went into the reply, or a step that calls nothing.
  const needsNoCall = writes ? writes.length === 0 : !calls[0] && endings[0]?.status === 'done';
  if (made.length > 0 || needsNoCall) return done;
  return { status: 'not_made', fact: calls[0]?.finished?.fact ?? 'the step was skipped' };
}

/** Strips the attempt number from the key of an `attention` request. */
function callOf(key: string): string {
  return key.replace(/#\d+$/, '');
}

/** False in a dry run, and for a post that was only printed. */
function wasMade({ finished }: CallState): boolean {
  return !!finished && finished.settledBy !== 'dry_run' && !finished.fact?.startsWith('not sent');
}
