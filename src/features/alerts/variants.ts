import { search, type AlertTrigger, type Catalog } from '../../catalog/index.js';
import type { Alert } from '../../core/alert.js';
import { sha256 } from '../../core/hash.js';
import { firstMatches, messageTriggers, type Match, type Verdict } from './match.js';

const SUCCESS =
  /\b(?:finished|succe\w+|passed|completed?|done|deployed|released|published|merged|approved)\b|check_mark|[✅✔]/iu;

/** An alert as seen by the triggers that give it one fingerprint, and the matches that it starts. */
interface AlertVariant {
  alert: Alert;
  verdicts: Verdict[];
  starts: Match[];
}

/**
 * Each trigger has its own `key` and `resolve`, so one message may be several alerts. `listening`
 * holds the verdicts of the triggers that listen to the sender.
 */
export function variantsOf(alert: Alert, listening: Verdict[]): AlertVariant[] {
  const read = listening.map((verdict) => ({ verdict, alert: variantFor(verdict.trigger, alert) }));
  const isOverFor = ({ skill }: Verdict): boolean =>
    listening.some((one) => one.skill === skill && saysResolved(one.trigger, alert.text));
  const starts = firstMatches(
    read.flatMap((one) =>
      one.alert.state === 'firing' && !isOverFor(one.verdict) ? one.verdict : [],
    ),
  );
  const variants = new Map<string, AlertVariant>();
  for (const { verdict, alert: own } of read) {
    const variant = variants.get(own.fingerprint) ?? { alert: own, verdicts: [], starts: [] };
    variant.verdicts.push(verdict);
    variant.starts.push(...starts.filter((match) => match === verdict));
    variants.set(own.fingerprint, variant);
  }
  return [...variants.values()];
}

/** Tests an edit's text against every trigger's `resolve` pattern. */
export function resolveMatcher(catalog: Catalog): (text: string) => boolean {
  return (text) => messageTriggers(catalog).some((trigger) => saysResolved(trigger, text));
}

function saysResolved({ resolve }: AlertTrigger, text: string): boolean {
  return !!resolve && !!search(resolve, text);
}

/** A pattern such as `Deploy finished` must fire on a message that would otherwise be a recovery. */
function asksForGoodNews({ pattern = '' }: AlertTrigger, { source }: Alert): boolean {
  return source === 'unknown' && SUCCESS.test(pattern.replace(/\\[a-z]|\(\?P?<\w+>/gi, ' '));
}

/** Applies a trigger's own `key` and `resolve` to an alert. */
export function variantFor(trigger: AlertTrigger, alert: Alert): Alert {
  const { key, pattern } = trigger;
  const resolve = trigger.resolve ?? (asksForGoodNews(trigger, alert) ? false : undefined);
  if (key === undefined && resolve === undefined) return alert;
  const ending = resolve ? search(resolve, alert.text) : undefined;
  const groups = { ...(pattern && search(pattern, alert.text)), ...ending };
  const known = new Map(Object.entries({ ...alert.labels, ...groups }));
  const values = (key ?? []).map((name) => known.get(name) ?? known.get(name.toLowerCase()));
  // An incomplete key could merge two problems, so it is not used.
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
