import type { RequestView, RunView } from '../../service/run-view.js';

/** Its values and the details of its errors are for the requester alone. */
export function isPrivate(run: RunView): boolean {
  return run.replyTo === 'dm' || run.confidential;
}

/** Its inputs and errors stay out of the channel, since they may quote what needed approval. */
export function isGuarded(run: RunView): boolean {
  return isPrivate(run) || run.requests.some(({ kind }) => kind === 'approval');
}

/** It was opened after a confidential read was let through, so it may quote that read's result. */
export function mayQuoteConfidential(run: RunView, request: RequestView): boolean {
  const earlier = run.requests.slice(0, run.requests.indexOf(request));
  return (
    run.confidential &&
    earlier.some(
      ({ status, votes }) =>
        status === 'approved' && votes.every(({ at }) => at <= request.openedAt),
    )
  );
}
