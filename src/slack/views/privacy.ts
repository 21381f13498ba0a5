import type { RunView } from '../../service/run-view.js';

/** Whether the run's values and error details are for the requester alone. */
export function isPrivate(run: RunView): boolean {
  return run.replyTo === 'dm' || run.confidential;
}

/** Whether people outside the run's conversation may see its status but none of its data. */
export function isHiddenFromOthers(run: RunView): boolean {
  return isPrivate(run) || !!run.isFromPrivate;
}

/** Whether inputs and errors stay out of the channel, as they may quote what needed approval. */
export function hasPrivateErrors(run: RunView): boolean {
  return isPrivate(run) || run.requests.some(({ kind }) => kind === 'approval');
}

/** A draft is seen by its reviewers alone, and is made from the inputs. */
export function hasPrivateInputs(run: RunView): boolean {
  return hasPrivateErrors(run) || run.requests.some(({ kind }) => kind === 'review');
}

/** A service, such as a trigger, is no Slack user: it is never mentioned, and has no DM. */
export function hasRequester(run: RunView): boolean {
  return run.requester.standing !== 'service';
}
