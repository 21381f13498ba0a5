import { alwaysEndsRun, type RunError } from './errors.js';

export type RunId = string;

export const liveStatuses = [
  'queued',
  'running',
  'waiting',
  'waiting_approval',
  'needs_attention',
] as const;
export const endStatuses = [
  'completed',
  'failed',
  'denied',
  'rejected',
  'expired',
  'cancelled',
  'limit_exceeded',
] as const;

export type LiveStatus = (typeof liveStatuses)[number];
export type EndStatus = (typeof endStatuses)[number];
export type RunStatus = LiveStatus | EndStatus;

export function hasEnded(status: RunStatus): status is EndStatus {
  return endStatuses.some((ended) => ended === status);
}

export function endStatusOf(error: Pick<RunError, 'code'>): EndStatus {
  if (!alwaysEndsRun(error)) return 'failed';
  return error.code === 'no_approver' || error.code === 'unverified' ? 'failed' : error.code;
}

/** Where a value came from. Anything but `live` is labelled wherever it shows. */
export type Origin = 'live' | 'sample' | 'fallback';

/** The Slack conversation that a run was started from. */
export interface Conversation {
  channel: string;
  /** An existing thread to report in, instead of a new message. */
  thread?: string;
}
