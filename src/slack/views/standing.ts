import { explain } from '../../core/errors.js';
import { isSamePerson } from '../../core/people.js';
import type { Vote } from '../../core/request.js';
import { hasEnded } from '../../core/run.js';
import { count, listOf } from '../../core/wording.js';
import type { RequestView, RunView } from '../../service/run-view.js';
import { revealedLine } from './exact.js';
import { isPrivate } from './privacy.js';
import { clip } from './text.js';

const MOST_NAMES = 5;

/** `name` is an id or an email. */
export function hasVoted({ votes }: RequestView, name: string): boolean {
  return votes.some(({ person }) => isSamePerson({ id: name, email: name }, person));
}

/** Names as text, which unlike a mention notifies nobody. */
export function namesOf(names: string[], joiner?: 'or'): string {
  const rest = names.length - MOST_NAMES;
  const shown = names.slice(0, MOST_NAMES).map((name) => revealedLine(name, 40));
  return listOf(rest > 0 ? [...shown, count(rest, 'other')] : shown, joiner);
}

function votersOf(votes: Vote[]): string {
  return namesOf(votes.map(({ person }) => person.name ?? person.id));
}

/** `1 of 2 from admin (Ana)`. */
export function progressLine({ requirements, votes }: RequestView): string {
  const quorums = new Map<string, number>();
  for (const { role, quorum } of requirements)
    quorums.set(role, Math.max(quorum, quorums.get(role) ?? 0));
  const parts = [...quorums].map(([role, quorum]) => {
    const given = votes.filter(({ roles }) => roles.includes(role));
    const by = given.length > 0 ? ` (${votersOf(given)})` : '';
    return `${Math.min(given.length, quorum)} of ${quorum} from ${role}${by}`;
  });
  return clip(parts.join(', '), 400);
}

/** How a request was closed. With no room for it, a reason or feedback is left out. */
export function standingLine(request: RequestView, roomForReason = 0): string | undefined {
  const { kind, status, votes } = request;
  const decider = votersOf(votes.slice(-1));
  const reason = roomForReason > 0 && votes.at(-1)?.reason;
  const because = reason ? `: ${revealedLine(reason, roomForReason)}` : '';
  switch (status) {
    case 'open':
      return undefined;
    case 'approved':
      if (kind === 'review') return `✅ Sent by ${decider}`;
      return `✅ ${kind === 'confirmation' ? 'Confirmed' : 'Approved'} by ${votersOf(votes)}`;
    case 'rejected':
      if (request.owed) return `🚫 Given up by ${decider}: it was not done`;
      return `🚫 ${kind === 'review' ? 'Discarded' : 'Rejected'} by ${decider}${because}`;
    case 'revised':
      return `✏️ Revision asked for by ${decider}${because}`;
    case 'retry':
      return `🔁 Retried by ${decider}`;
    case 'marked_done':
      return `✅ Marked done by ${decider}`;
    case 'done':
      return '✅ Done on a later try';
    case 'renewed':
      return '↪️ Still owed: see the newer request';
    case 'expired':
      return '⌛ Expired with no decision';
    case 'cancelled':
      if (request.owed) return '↪️ Still owed: see the newer request';
      return kind === 'attention'
        ? '⏹️ The run was stopped. The write may or may not have happened'
        : '⏹️ Withdrawn: the run was stopped';
  }
}

/** How the call went, once it was let through. */
export function outcomeLine(
  run: RunView,
  request: RequestView,
  forRequester: boolean,
): string | undefined {
  const { status, outcome } = request;
  if (status !== 'approved' && status !== 'retry') return undefined;
  const doubt = laterDoubt(run, request);
  if (doubt?.owed) return `⚠️ It is owed: see request #${doubt.id}`;
  if (doubt) return `⚠️ It may or may not have happened: see request #${doubt.id}`;
  if (!outcome) return hasEnded(run.status) ? '⏹️ The run ended before it was done' : undefined;
  const isDone = outcome.status === 'done';
  const words = isDone ? '✅ Done' : '❌ It failed';
  if (!forRequester && isPrivate(run)) return `${words}. Only the requester sees the details`;
  const detail = isDone ? outcome.fact : explain(outcome.error);
  return detail ? `${words}: ${revealedLine(detail, 400)}` : words;
}

/** A request for attention is keyed by the call and its attempt. */
function laterDoubt(run: RunView, request: RequestView): RequestView | undefined {
  const callOf = ({ key }: RequestView): string => key.replace(/#\d+$/, '');
  const latest = run.requests.findLast((other) => callOf(other) === callOf(request));
  const isUnsettled = latest?.status === 'open' || latest?.status === 'cancelled';
  return latest?.kind === 'attention' && isUnsettled ? latest : undefined;
}
