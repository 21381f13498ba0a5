import { SkillrailError } from '../core/errors.js';
import { isAdmin, isSamePerson, type Actor, type Identity } from '../core/people.js';
import type { Answer, Choice, RequestKind } from '../core/request.js';
import type { RunId } from '../core/run.js';
import { isBlank } from '../core/text.js';
import { listOf } from '../core/wording.js';
import type { RequestState, RunState } from '../store/run-state/index.js';
import { whyMayNotDismiss } from './cleanups.js';
import { audited, type ServiceParts } from './parts.js';

const MAX_REASON_LENGTH = 3000;

const choicesFor: Record<RequestKind, Choice[]> = {
  approval: ['approve', 'reject'],
  confirmation: ['approve', 'reject'],
  review: ['send', 'revise', 'discard'],
  attention: ['retry', 'mark_done'],
};

const meaningInReview: Partial<Record<Choice, Choice>> = { approve: 'send', reject: 'discard' };

export async function findRequest(
  { store }: ServiceParts,
  typedId: string,
): Promise<{ run: RunState; request: RequestState }> {
  const id = typedId.replace(/^#/, '');
  const runId = await store.requests.runOf(id);
  const run = runId === undefined ? undefined : await store.runs.load(runId);
  const request = run?.requests.get(id);
  if (run && request) return { run, request };
  throw new SkillrailError('not_found', `There is no request #${id}.`, {
    fix: '"skillrail approvals list" shows the open ones.',
  });
}

export async function decide(
  parts: ServiceParts,
  requestId: string,
  actor: Actor,
  { choice: chosen, reason: typed, source }: Answer,
): Promise<RunId> {
  const { store, roles, secrets } = parts;
  const { run, request } = await findRequest(parts, requestId);
  const { id, kind } = request;
  const choice = (kind === 'review' && meaningInReview[chosen]) || chosen;
  const reason = typed === undefined || isBlank(typed) ? undefined : typed.trim();

  const decider = await audited(parts, { action: 'decide', actor, subject: id }, async () => {
    assertCliMayDecide(parts, actor);
    const identity = await roles.identify(actor.id);
    const objection =
      request.owed && choice === 'mark_done'
        ? whyMayNotDismiss(identity, run)
        : whyMayNotDecide(identity, request, run);
    if (objection) throw new SkillrailError('denied', objection);
    return identity;
  });
  if (!choicesFor[kind].includes(choice)) {
    const choices = listOf(
      choicesFor[kind].map((name) => name.replace('_', ' ')),
      'or',
    );
    throw new SkillrailError('invalid_input', `Request #${id} cannot be answered that way.`, {
      fix: `Its answers are ${choices}.`,
    });
  }
  if (choice === 'revise' && request.status === 'open') assertRevisable(request, reason);
  // The command line may omit the reason, but a reason that is given may not be blank.
  if (choice === 'reject' && kind === 'approval' && typed !== undefined && !reason) {
    throw new SkillrailError('invalid_input', 'A rejection needs a reason.', {
      fix: 'Say why, so that the requester knows what to change.',
    });
  }
  if (reason && reason.length > MAX_REASON_LENGTH) {
    throw new SkillrailError(
      'invalid_input',
      `The ${choice === 'revise' ? 'feedback' : 'reason'} is too long.`,
      {
        fix: `Keep it to ${MAX_REASON_LENGTH} characters.`,
      },
    );
  }

  const result = await store.requests.vote(run.id, id, {
    choice,
    reason: reason && secrets.redactText(reason),
    source,
    person: { id: decider.id, name: decider.name, email: decider.email },
    roles: decider.roles,
    via: actor.via,
  });
  if (result === 'counted') return run.id;
  if (result === 'repeated') {
    throw new SkillrailError(
      'conflict',
      `Your approval of request #${id} is already counted. It is waiting for someone else.`,
    );
  }
  throw new SkillrailError('conflict', describeOutcome((await findRequest(parts, id)).request));
}

function assertRevisable({ id, review }: RequestState, feedback: string | undefined): void {
  if (!review?.revisionsLeft) {
    throw new SkillrailError('invalid_input', `Draft #${id} cannot be revised.`, {
      fix: 'Send it or discard it.',
    });
  }
  if (!feedback) {
    throw new SkillrailError('invalid_input', 'A revision needs feedback.', {
      fix: 'Say what should change.',
    });
  }
}

export function assertCliMayDecide({ config }: ServiceParts, { via }: Actor): void {
  if (via !== 'cli' || config.cliDecisions) return;
  throw new SkillrailError('denied', 'Decisions from the command line are turned off.', {
    fix: 'Decide in Slack, or set cli_decisions in the config.',
  });
}

/** Undefined if the person may decide the request. */
export function whyMayNotDecide(
  person: Identity,
  { id, kind, requirements, review, owed }: RequestState,
  run: RunState,
): string | undefined {
  const isRequester = isSamePerson(person, run.requested.requester);
  if (owed)
    return isAdmin(person)
      ? undefined
      : `Request #${id} is an owed clean-up, and so is for an admin.`;
  if (kind === 'confirmation')
    return isRequester
      ? undefined
      : `Only the person who started the run can confirm request #${id}.`;
  if (review && !review.role)
    return isRequester ? undefined : `Only the person who started the run can review draft #${id}.`;
  if (kind === 'attention' && isRequester && person.standing !== 'deactivated') return undefined;
  if (person.standing !== 'member')
    return 'Only full members of this workspace can decide a request.';
  if (kind === 'attention') {
    return person.roles.includes('admin')
      ? undefined
      : `Request #${id} is for the person who started the run, or an admin.`;
  }
  if (review?.role) {
    return person.roles.includes(review.role)
      ? undefined
      : `Draft #${id} is for the role ${review.role}, which you do not hold.`;
  }
  if (isRequester) return `Request #${id} is your own, so someone else has to decide it.`;
  const roles = [...new Set(requirements.map(({ role }) => role))];
  if (roles.some((role) => person.roles.includes(role))) return undefined;
  return `Request #${id} needs the role ${listOf(roles, 'or')}, which you do not hold.`;
}

function describeOutcome({ id, kind, status, votes, owed }: RequestState): string {
  if (status === 'done') return `The clean-up of request #${id} was done on a later try.`;
  if (owed && (status === 'renewed' || status === 'cancelled'))
    return `Request #${id} was replaced by a newer one for the same clean-up. Answer that instead.`;
  if (status === 'expired')
    return `Request #${id} expired before it was decided, so nothing was done.`;
  if (status === 'cancelled')
    return `Request #${id} was withdrawn when its run stopped, ${kind === 'attention' ? 'and its write was not sent again' : 'so nothing was done'}.`;
  const deciders = status === 'approved' ? votes : votes.slice(-1);
  const by = listOf(deciders.map(({ person }) => person.name ?? person.id));
  if (status === 'revised')
    return `${by} asked for a revision of draft #${id}, so your answer changed nothing. Answer the newest draft instead.`;
  if (kind === 'review')
    return `${by} already chose ${status === 'approved' ? 'Send' : 'Discard'} for draft #${id}. Your answer changed nothing.`;
  if (status === 'retry')
    return `${by} already chose Retry for request #${id}. Your answer changed nothing.`;
  return `Request #${id} was already ${status.replace('_', ' ')} by ${by}. Your answer changed nothing.`;
}
