import { search, type AlertTrigger, type Catalog } from '../../catalog/index.js';
import type { Alert } from '../../core/alert.js';
import { sha256 } from '../../core/hash.js';
import { firstMatches, messageTriggers, type Match, type Verdict } from './match.js';

const SUCCESS =
  /\b(?:finished|succe\w+|passed|completed?|done|deployed|released|published|merged|approved)\b|check_mark|[✅✔]/iu;

/** An alert as some triggers read it, and those of them that it starts. */
export interface TriggerReading {
  alert: Alert;
  verdicts: Verdict[];
  starts: Match[];
}

/**
 * A trigger's own `key` and `resolve` hold for it alone, so one message may be several alerts.
 * `heard` are the verdicts of the triggers that listen to its sender.
 */
export function readingsOf(alert: Alert, heard: Verdict[]): TriggerReading[] {
  const read = heard.map((verdict) => ({ verdict, alert: readBy(verdict.trigger, alert) }));
  const isOverFor = ({ skill }: Verdict): boolean =>
    heard.some((one) => one.skill === skill && saysResolved(one.trigger, alert.text));
  const starts = firstMatches(
    read.flatMap((one) =>
      one.alert.state === 'firing' && !isOverFor(one.verdict) ? one.verdict : [],
    ),
  );
  const readings = new Map<string, TriggerReading>();
  for (const { verdict, alert: own } of read) {
    const reading = readings.get(own.fingerprint) ?? { alert: own, verdicts: [], starts: [] };
    reading.verdicts.push(verdict);
    reading.starts.push(...starts.filter((match) => match === verdict));
    readings.set(own.fingerprint, reading);
  }
  return [...readings.values()];
}

/** For edits, which are read only when they resolve. */
export function endsByTrigger(catalog: Catalog): (text: string) => boolean {
  return (text) => messageTriggers(catalog).some((trigger) => saysResolved(trigger, text));
}

function saysResolved({ resolve }: AlertTrigger, text: string): boolean {
  return !!resolve && !!search(resolve, text);
}

/** A pattern such as `Deploy finished` wants the message that would be read as a recovery. */
function asksForGoodNews({ pattern = '' }: AlertTrigger, { source }: Alert): boolean {
  return source === 'unknown' && SUCCESS.test(pattern.replace(/\\[a-z]|\(\?P?<\w+>/gi, ' '));
}

/** The alert under a trigger's own `key` and `resolve`. */
export function readBy(trigger: AlertTrigger, alert: Alert): Alert {
  const { key, pattern } = trigger;
  const resolve = trigger.resolve ?? (asksForGoodNews(trigger, alert) ? false : undefined);
  if (key === undefined && resolve === undefined) return alert;
  const ending = resolve ? search(resolve, alert.text) : undefined;
  const groups = { ...(pattern && search(pattern, alert.text)), ...ending };
  const known = new Map(Object.entries({ ...alert.labels, ...groups }));
  const values = (key ?? []).map((name) => known.get(name) ?? known.get(name.toLowerCase()));
  // With a part of its key missing, it could merge with another problem.
  const hasKey = values.length > 0 && values.every(Boolean);
  const own = (identity: unknown): string =>
    sha256(JSON.stringify([key, resolve, identity])).slice(0, 32);
  return {
    ...alert,
    fingerprint: hasKey ? own(values) : alert.fingerprint.replace(/^\w+/, (group) => own(group)),
    ...(resolve === false && { state: 'firing' }),
    ...(ending && alert.state === 'firing' && { state: 'resolved', severity: null }),
  };
}
