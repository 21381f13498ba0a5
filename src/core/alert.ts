import type { JsonObject } from './json.js';
import type { RunId } from './run.js';

/** The most severe first. */
export const severities = ['critical', 'error', 'warning', 'info'] as const;
export type Severity = (typeof severities)[number];

/** An alert from any service, normalised. */
export interface Alert {
  state: 'firing' | 'resolved';
  /** `alertmanager`, `grafana`, `datadog`, `datadog_oncall`, `pagerduty`, `sentry`, `opsgenie`, `cloudwatch` or `unknown`. */
  source: string;
  /** The same for every repeat of one alert and for its resolve, and different for any other alert. */
  fingerprint: string;
  title: string;
  /** The whole alert, as plain text. */
  text: string;
  /** Only the sender's own labels. None is inferred. */
  labels: Record<string, string>;
  /**
   * Null if absent or unknown. A resolve has one only if the sender reports each severity
   * separately, in which case a worse one may still be firing.
   */
  severity: Severity | null;
  /** The alert always fires, to prove that alerting works. */
  heartbeat: boolean;
  /** The query that fired, where the sender links to it. */
  expression?: string;
  /** The labels of the group's first firing alerts, where the sender lists them. */
  members?: Record<string, string>[];
  /** Set if this is the paging service's card for a page that this run sent. */
  causedBy?: RunId;
}

/** Ends a page's title, so that its card is recognised when it appears in an alert channel. */
export function pageMarker(runId: RunId): string {
  return `[skillrail ${runId}]`;
}

export function findPageMarker(text: string): RunId | undefined {
  return /\[skillrail ([\w-]+)\]/.exec(text)?.[1];
}

/** `context.trigger`. A schedule has a `source` and little else. */
export type TriggerContext = {
  source: string;
  title: string;
  message: string;
  channel: string | null;
  labels: Record<string, string>;
  environment: string | null;
  fingerprint: string | null;
  severity?: Severity | null;
  heartbeat?: boolean;
  /** An earlier run handled this outage, and its cooldown has ended. */
  continues?: boolean;
  expression?: string | null;
  /** The labels of each firing alert in the group. */
  alerts?: Record<string, string>[];
  /** Who posted the alert in Slack, and whether a trigger's `from` names them. */
  sender?: { id: string; named: boolean };
};

/** A follow-up, with its label and inputs rendered from the run that offers it. */
export interface RenderedFollowUp {
  skill: string;
  label: string;
  inputs: JsonObject;
  target?: string;
  /** Why the follow-up was not run automatically, though it passes the L3 gate. */
  needsClick?: string;
}
