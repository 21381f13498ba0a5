import { environmentOf } from '../../catalog/index.js';
import type { Alert } from '../../core/alert.js';
import { deadline, orAbort } from '../../core/deadline.js';
import { SkillrailError } from '../../core/errors.js';
import type { Clock } from '../../core/ports.js';
import type { ServiceParts } from '../../service/parts.js';
import { triggeredRun } from '../../service/triggered-run.js';
import type { NewRun } from '../../store/runs/new-run.js';
import { listensTo, judgeTriggers, messageTriggers, type Match } from './match.js';
import type { AlertParts } from './parts.js';
import type { AlertArrival, InboxEntry, SlackPost, Posting } from './store/inbox.js';
import type { MatchedEntry } from './store/intake.js';
import type { Firing } from './store/rows.js';
import { variantFor, variantsOf } from './variants.js';
import { keepAlert, listeningTriggers, withheldListeners } from './withheld.js';

const LOOKUP_MS = 1000;

/** Matches one stored alert against the triggers. Throws if a Slack lookup fails, so that the alert waits. */
export async function matchEntry(
  parts: AlertParts,
  entry: InboxEntry,
  arrival: AlertArrival,
): Promise<MatchedEntry> {
  const { store, ids } = parts;
  const { alert, slack, kept } = arrival;
  const catalog = parts.catalog();
  const posting =
    slack &&
    (await withTimeout(parts.clock, postingOf({ ...parts, catalog: () => catalog }, slack)));
  const isDue = ({ name }: { name: string }): boolean => !kept || name === kept.skill;
  const listening = judgeTriggers(catalog.skills.filter(isDue), alert, posting).filter(
    ({ trigger }) => listensTo(trigger, posting),
  );
  const variants = variantsOf(alert, listening);
  const keyOf = ({ fingerprint }: Alert): string => `${slack?.channel ?? 'webhook'}:${fingerprint}`;
  // History has only an edited message's new text, so its alert is also found by message id.
  const edited = slack && alert.state === 'resolved' ? messageId(slack, 'firing') : undefined;

  const resolvedKeys = new Set<string>();
  for (const skill of withheldListeners(catalog, posting).filter(isDue)) {
    const [trigger] = listeningTriggers(skill, posting);
    const own = trigger ? variantFor(trigger, alert) : alert;
    if (own.state === 'firing') {
      await keepAlert(parts, skill, entry, arrival, { key: keyOf(own), posting });
      continue;
    }
    resolvedKeys.add(keyOf(own));
    // A resolve also closes the runs that a skill began before it was withheld.
    if (!skill.triggersUnknown || !slack) variants.push({ alert: own, verdicts: [], starts: [] });
  }
  // A skill that was just fixed may still have kept alerts for this resolve to end.
  for (const { alert: own, verdicts } of variants)
    if (own.state === 'resolved' && verdicts.length > 0) resolvedKeys.add(keyOf(own));
  for (const key of resolvedKeys) await store.keptAlerts.resolve(key, slack, edited);

  const isEdit = edited !== undefined && slack?.editedTs !== undefined;
  const matched = variants.map(({ alert: own, starts }) => {
    const firings = (isEdit ? [] : starts).map(({ skill, trigger }): Firing => ({
      runId: ids.next(),
      skill: skill.name,
      alert: own,
      source: kept?.source ?? entry.id,
      number: entry.number,
      receivedAt: entry.receivedAt,
      cooldownMs: trigger.cooldownMs,
      channel: slack?.channel ?? trigger.channel,
      slack,
      posting,
    }));
    return { alert: own, key: keyOf(own), edited, firings };
  });
  return { entry, parts: matched };
}

/** A slow lookup must not block other channels. It keeps running, and the next pass uses its result. */
function withTimeout(clock: Clock, lookup: Promise<Posting>): Promise<Posting> {
  const slow = (): Error =>
    new SkillrailError('unavailable', 'Slack has not yet said where the alert is from.');
  const limit = deadline(clock, LOOKUP_MS, slow);
  return orAbort(limit.signal, () => lookup).finally(() => limit.clear());
}

export function messageId(
  { channel, ts }: Omit<SlackPost, 'sender'>,
  state: Alert['state'],
): string {
  return `slack:${channel}:${ts}:${state}`;
}

export function runForAlert(
  parts: ServiceParts,
  { skill, trigger, groups }: Match,
  alert: Alert,
  sourceId: string,
  slack?: SlackPost & { isNamed: boolean },
  continues = false,
): Promise<NewRun> {
  const { source, title, text: message, fingerprint } = alert;
  const labels = { ...groups, ...alert.labels };
  const reportIn = trigger.channel ? { channel: trigger.channel } : undefined;
  return triggeredRun(parts, {
    skill,
    runAs: trigger.runAs,
    trigger: {
      source,
      title,
      message,
      channel: slack?.channel ?? null,
      labels,
      environment: environmentOf(labels) ?? null,
      fingerprint,
      severity: alert.severity ?? null,
      heartbeat: alert.heartbeat ?? false,
      continues,
      expression: alert.expression ?? null,
      alerts: alert.members ?? [],
      ...(slack && {
        sender: { id: slack.sender.botId ?? slack.sender.userId ?? '', named: slack.isNamed },
      }),
    },
    templates: trigger.inputs,
    given: groups,
    dedupeKey: `${sourceId}:${skill.name}`,
    conversation: slack ? { channel: slack.channel, thread: slack.ts } : reportIn,
  });
}

export async function postingOf(
  { directory, roles, catalog }: ServiceParts,
  { channel: id, sender }: SlackPost,
): Promise<Posting> {
  const listensByName = messageTriggers(catalog()).some(({ channel }) => channel.startsWith('#'));
  const channel = { id, name: listensByName ? await directory.channelName?.(id) : undefined };
  if (sender.botId) return { channel, sender: { botId: sender.botId } };
  const isKnown = sender.userId && (await directory.find(sender.userId));
  const person = isKnown ? await roles.identify(isKnown.id) : undefined;
  return {
    channel,
    sender: { roles: person?.standing === 'member' ? ['everyone', ...person.roles] : [] },
  };
}
