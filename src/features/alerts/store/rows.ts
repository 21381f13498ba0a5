import type { Selectable } from 'kysely';
import type { Alert } from '../../../core/alert.js';
import { DAY_MS } from '../../../core/duration.js';
import type { RunId } from '../../../core/run.js';
import type { Tables } from '../../../store/db/schema.js';
import type { PostedIn, Posting } from './inbox.js';

/**
 * An alert that is heard again within this long, with no resolve between, is the same outage.
 * kube-prometheus repeats every 12 hours, and Alertmanager by default every four.
 */
export const CONTINUES_MS = DAY_MS;

export type AlertRow = Selectable<Tables['alerts']>;

/** One firing of an alert, for one skill: all that it takes to make its run later. */
export interface Firing {
  /** The id that its run will have. */
  runId: RunId;
  skill: string;
  alert: Alert;
  /** The inbox id that it first arrived under. */
  source: string;
  /** Its place in the inbox. */
  number: number;
  receivedAt: number;
  cooldownMs: number;
  /** Where its run reports. */
  channel?: string;
  slack?: PostedIn;
  posting?: Posting;
}

/** When Slack took the message or its edit, in microseconds. Events may arrive in another order. */
export function postedAt(slack: PostedIn | undefined): number | null {
  return slack ? Math.round(Number(slack.editedTs ?? slack.ts) * 1e6) || null : null;
}
