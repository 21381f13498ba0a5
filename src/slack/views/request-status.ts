import { explain, type ErrorCode } from '../../core/errors.js';
import { isSamePerson } from '../../core/people.js';
import type { Vote } from '../../core/request.js';
import { count, listOf } from '../../core/wording.js';
import type { RequestView, RunView } from '../../service/run-view.js';
import { revealedLine } from './exact.js';
import { hasPrivateErrors, isHiddenFromOthers } from './privacy.js';
import { clip } from './text.js';

const MOST_NAMES = 5;

const FAILURE_LABELS: Partial<Record<ErrorCode, string>> = {
  denied: '🚫 It was denied',
  rejected: '🚫 It was turned down',
  expired: '⌛ It expired',
  cancelled: '⏹️ It was stopped',
  limit_exceeded: '🛑 It was stopped at a limit',
};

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

/** How a request was closed. A reason or feedback is shown only with `roomForReason`. */
export function decisionLine(request: RequestView, roomForReason = 0): string | undefined {
  const { kind, status, votes } = request;
  const decider = votersOf(votes.slice(-1));
  const reason = roomForReason > 0 && votes.at(-1)?.reason;
  const because = reason ? `: ${revealedLine(reason, roomForReason)}` : '';
  switch (status) {
    case 'open':
      return undefined;
    case 'approved':
      if (kind === 'review') return draftLine(request, decider);
      return `✅ ${kind === 'confirmation' ? 'Confirmed' : 'Approved'} by ${votersOf(votes)}`;
    case 'rejected':
      if (request.owed) return `🚫 Given up by ${decider}: it was not done`;
      return `🚫 ${kind === 'review' ? 'Discarded' : 'Rejected'} by ${decider}${because}`;
    case 'revised':
      return `✏️ Revision asked for by ${decider}${because}`;
    case 'retry':
      return `🔁 Retry chosen by ${decider}`;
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

/** Says "Sent" only once the draft has arrived. */
function draftLine({ outcome }: RequestView, decider: string): string {
  switch (outcome?.status) {
    case undefined:
      return `⏳ Sending: ${decider} chose Send`;
    case 'done':
      return `✅ Sent by ${decider}`;
    case 'waiting':
    case 'owed':
      return `⏸️ Not sent yet. ${decider} chose Send`;
    case 'unknown':
      return `⚠️ ${decider} chose Send, and it is not known to have arrived`;
    case 'failed':
    case 'not_made': {
      const isPartly = outcome.status === 'failed' && outcome.partly;
      return `⚠️ ${isPartly ? 'Only partly sent' : 'Not sent'}, though ${decider} chose Send`;
    }
  }
}

/** The call's outcome, after its approval. */
export function outcomeLine(
  run: RunView,
  { outcome, review }: RequestView,
  forRequester: boolean,
): string | undefined {
  const told = (words: string, detail: string | undefined, isSecret: boolean): string => {
    if (isSecret && !forRequester) return `${words}. Only the requester sees the details`;
    return detail ? `${words}: ${revealedLine(detail, 400)}` : words;
  };
  switch (outcome?.status) {
    case undefined:
      return undefined;
    case 'done':
      return told('✅ Done', outcome.fact, isHiddenFromOthers(run));
    case 'not_made':
      return told('⏭️ It was not done', outcome.fact, isHiddenFromOthers(run));
    case 'failed': {
      // A reviewer is no approver, and the error may quote what needed approval.
      const isSecret = isHiddenFromOthers(run) || (!!review && hasPrivateErrors(run));
      return told(
        FAILURE_LABELS[outcome.error.code] ?? '❌ It failed',
        explain(outcome.error),
        isSecret,
      );
    }
    case 'waiting':
      return `✋ It waits for request #${outcome.request}`;
    case 'owed':
      return `⚠️ It is owed: see request #${outcome.request}`;
    case 'unknown':
      return `⚠️ It may or may not have happened${outcome.request ? `: see request #${outcome.request}` : ''}`;
  }
}
