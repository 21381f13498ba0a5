import type { JsonObject } from './json.js';
import type { RunId } from './run.js';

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
  /** Who posted it in Slack, and whether a trigger's `from` names them. */
  sender?: { id: string; named: boolean };
};

/** A follow-up, with its label and inputs worked out from the run that offers it. */
export interface Offer {
  skill: string;
  label: string;
  inputs: JsonObject;
  target?: string;
  /** Why it was not run automatically, though it passes the gate of L3. */
  needsClick?: string;
}
