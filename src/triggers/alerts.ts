import { environmentOf } from '../catalog/index.js';
import type { Alert } from '../core/alert.js';
import type { Directory } from '../core/ports.js';
import type { ServiceParts } from '../service/parts.js';
import type { InboxEntry, PostedIn } from '../store/inbox.js';
import type { NewRun } from '../store/new-run.js';
import {
  firstMatches,
  judgeTriggers,
  namesSender,
  whyNotHeard,
  type Match,
  type Posting,
} from './match.js';
import { triggeredRun } from './triggered-run.js';

export interface TriggerParts extends ServiceParts {
  directory: Directory;
}

/** Starts, joins or closes runs for one stored alert. It throws, and the alert waits, when it cannot tell. */
export async function absorbAlert(
  parts: TriggerParts,
  entry: InboxEntry,
  alert: Alert,
  slack: PostedIn | undefined,
): Promise<void> {
  const { store, config } = parts;
  const posting = slack && (await postingOf(parts, slack));
  const verdicts = judgeTriggers(parts.catalog().skills, alert, posting);
  const isHeard = verdicts.some(
    ({ trigger }) =>
      !posting || (trigger.type === 'slack_message' && !whyNotHeard(trigger, posting)),
  );
  if (!isHeard) return store.inbox.discard(entry.id);

  const isNamedBy = ({ skill }: Match): boolean =>
    verdicts.some(
      (one) => one.skill === skill && one.matches && posting && namesSender(one.trigger, posting),
    );
  const responses = await Promise.all(
    (alert.state === 'firing' ? firstMatches(verdicts) : []).map(async (match) => ({
      run: await runForAlert(
        parts,
        match,
        alert,
        entry.id,
        slack && { ...slack, isNamed: isNamedBy(match) },
      ),
      cooldownMs: match.trigger.cooldownMs,
      perMinute: config.limits.trigger_runs_per_minute,
    })),
  );
  // History has only the new words of an edited message, and they may not name its alert.
  const ownRuns =
    slack && alert.state === 'resolved'
      ? verdicts.map(({ skill }) => runKey(messageId(slack, 'firing'), skill.name))
      : [];
  const key =
    (await store.alerts.keyOfRuns(ownRuns)) ??
    `${slack?.channel ?? 'webhook'}:${alert.fingerprint}`;
  await store.alerts.absorb(entry, alert, key, responses);
}

export function messageId(
  { channel, ts }: Omit<PostedIn, 'sender'>,
  state: Alert['state'],
): string {
  return `slack:${channel}:${ts}:${state}`;
}

function runKey(sourceId: string, skill: string): string {
  return `${sourceId}:${skill}`;
}

export function runForAlert(
  parts: ServiceParts,
  { skill, trigger, groups }: Match,
  alert: Alert,
  sourceId: string,
  slack?: PostedIn & { isNamed: boolean },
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
      ...(slack && {
        sender: { id: slack.sender.botId ?? slack.sender.userId ?? '', named: slack.isNamed },
      }),
    },
    templates: trigger.inputs,
    given: groups,
    dedupeKey: runKey(sourceId, skill.name),
    conversation: slack ? { channel: slack.channel, thread: slack.ts } : reportIn,
  });
}

export async function postingOf(
  { directory, roles, catalog }: TriggerParts,
  { channel: id, sender }: PostedIn,
): Promise<Posting> {
  const listensByName = catalog().skills.some(({ triggers }) =>
    triggers.some(({ type, channel }) => type === 'slack_message' && channel.startsWith('#')),
  );
  const channel = { id, name: listensByName ? await directory.channelName?.(id) : undefined };
  if (sender.botId) return { channel, sender: { botId: sender.botId } };
  const isKnown = sender.userId && (await directory.find(sender.userId));
  const person = isKnown ? await roles.identify(isKnown.id) : undefined;
  return {
    channel,
    sender: { roles: person?.standing === 'member' ? ['everyone', ...person.roles] : [] },
  };
}
