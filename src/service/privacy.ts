import { expectedError, unlessNotFound } from '../core/errors.js';
import { clearsRead, type RunState } from '../store/run-state/index.js';
import { privateSourcesOf } from '../store/run-state/private-sources.js';
import type { ServiceParts } from './parts.js';
import type { RunView } from './run-view.js';
import { toView } from './to-view.js';

type Parts = Pick<ServiceParts, 'conversations' | 'store'>;

/**
 * Whether a run holds data from, or replies in, a private channel or a DM. Asks Slack now, to cover
 * older runs and channels that have become private.
 */
export async function isPrivateRun(parts: Parts, run: RunState): Promise<boolean> {
  const { replyTo, conversation, parent } = run.requested;
  if (replyTo === 'dm' || privateSourcesOf(run).length > 0) return true;
  if (conversation && (await parts.conversations.find(conversation.channel)).isPrivate) return true;
  // A follow-up's inputs come from its parent's results.
  const before = parent && (await parts.store.runs.load(parent).catch(unlessNotFound));
  if (!before) return false;
  return [...before.requests.values()].some(clearsRead) || isPrivateRun(parts, before);
}

/** The view for an approver or an admin. If privacy cannot be checked, the run counts as private. */
export async function toViewForOthers(parts: ServiceParts, run: RunState): Promise<RunView> {
  const isFromPrivate = await isPrivateRun(parts, run).catch(
    (error: unknown) => !!expectedError(error),
  );
  return { ...(await toView(parts, run)), isFromPrivate };
}
