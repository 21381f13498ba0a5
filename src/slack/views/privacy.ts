import type { RunView } from '../../service/run-view.js';

/** Its values and the details of its errors are for the requester alone. */
export function isPrivate(run: RunView): boolean {
  return run.replyTo === 'dm' || run.confidential;
}

/** Whoever is outside its conversation gets its facts alone. */
export function isHiddenFromOthers(run: RunView): boolean {
  return isPrivate(run) || !!run.isFromPrivate;
}

/** Its inputs and errors stay out of the channel, since they may quote what needed approval. */
export function isGuarded(run: RunView): boolean {
  return isPrivate(run) || run.requests.some(({ kind }) => kind === 'approval');
}

/** A draft is seen by its reviewers alone, and is made from the inputs. */
export function hasPrivateInputs(run: RunView): boolean {
  return isGuarded(run) || run.requests.some(({ kind }) => kind === 'review');
}

/** A service, such as a trigger, is no Slack user: it is never mentioned, and has no DM. */
export function hasRequester(run: RunView): boolean {
  return run.requester.standing !== 'service';
}
