import type { JsonObject } from './json.js';
import type { RunId } from './run.js';

/** The most severe first. */
export const severities = ['critical', 'error', 'warning', 'info'] as const;
export type Severity = (typeof severities)[number];

/** An alert, whichever service sent it and however it arrived. */
export interface Alert {
  state: 'firing' | 'resolved';
  /** `alertmanager`, `grafana`, `datadog`, `datadog_oncall`, `pagerduty`, `sentry`, `opsgenie`, `cloudwatch` or `unknown`. */
  source: string;
  /** The same for every repeat of one alert and for its resolve, and different for any other alert. */
  fingerprint: string;
  title: string;
  /** All of its words, as plain text. */
  text: string;
  /** Only what the sender labelled. Nothing here is guessed. */
  labels: Record<string, string>;
  /**
   * Null when the sender gave none, or an unknown one. A resolve has one only if the sender reports
   * each severity apart, so that a worse one may still be firing.
   */
  severity: Severity | null;
  /** It always fires, to show that alerting works, and is no problem. */
  heartbeat: boolean;
  /** The query that fired, where the sender links to it. */
  expression?: string;
  /** The labels of its first firing members, where the sender lists them. */
  members?: Record<string, string>[];
  /** The run whose page this is the paging service's card for. */
  causedBy?: RunId;
}

/** Ends the title of a page, so that its card is known when it comes back to an alert channel. */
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
  /** An earlier run answered this outage, and its cooldown has ended. */
  continues?: boolean;
  expression?: string | null;
  /** The labels of each firing member. */
  alerts?: Record<string, string>[];
  /** Who posted it in Slack, and whether a trigger's `from` names them. */
  sender?: { id: string; named: boolean };
};

/** A follow-up, with its label and inputs worked out from the run that offers it. */
export interface RenderedFollowUp {
  skill: string;
  label: string;
  inputs: JsonObject;
  target?: string;
  /** Why it was not run automatically, though it passes the gate of L3. */
  needsClick?: string;
}
