import type { Selectable } from 'kysely';
import type { Alert } from '../../../core/alert.js';
import { DAY_MS } from '../../../core/duration.js';
import type { RunId } from '../../../core/run.js';
import type { Tables } from '../../../store/db/schema.js';
import type { SlackPost, Posting } from './inbox.js';

/**
 * An alert that repeats within this time, with no resolve between, is the same outage.
 * kube-prometheus repeats every 12 hours, and Alertmanager by default every four.
 */
export const CONTINUES_MS = DAY_MS;

export type AlertRow = Selectable<Tables['alerts']>;

/** One firing of an alert for one skill, with all that is needed to create its run later. */
export interface Firing {
  /** The id that its run will have. */
  runId: RunId;
  skill: string;
  alert: Alert;
  /** The firing's original inbox id. */
  source: string;
  /** The firing's position in the inbox. */
  number: number;
  receivedAt: number;
  cooldownMs: number;
  /** Where its run reports. */
  channel?: string;
  slack?: SlackPost;
  posting?: Posting;
}

/** Slack's time for the message or its edit, in microseconds. Events may arrive out of order. */
export function postedAt(slack: SlackPost | undefined): number | null {
  return slack ? Math.round(Number(slack.editedTs ?? slack.ts) * 1e6) || null : null;
}
