import {
  isAnyone,
  isBotId,
  search,
  withheldSkills,
  type AlertTrigger,
  type Catalog,
  type MessageTrigger,
  type Skill,
  type Trigger,
} from '../../catalog/index.js';
import type { Alert } from '../../core/alert.js';
import { listOf } from '../../core/wording.js';
import type { Posting } from './store/inbox.js';

export type Verdict = { skill: Skill; trigger: AlertTrigger } & (
  { matches: true; groups: Record<string, string> } | { matches: false; reason: string }
);

export type Match = Extract<Verdict, { matches: true }>;

/** Includes the triggers of withheld skills, whose alerts are kept. */
export function messageTriggers(catalog: Catalog): MessageTrigger[] {
  return [...catalog.skills, ...withheldSkills(catalog)]
    .flatMap(({ triggers }) => triggers)
    .filter((trigger) => trigger.type === 'slack_message');
}

/** Gives a verdict for each Slack trigger or, with no posting, each webhook trigger. */
export function judgeTriggers(
  skills: Skill[],
  alert: Alert,
  posting: Posting | undefined,
): Verdict[] {
  const type = posting ? 'slack_message' : 'webhook';
  return skills.flatMap((skill) =>
    skill.triggers
      .filter((trigger): trigger is AlertTrigger => trigger.type === type)
      .map((trigger): Verdict => {
        const reason =
          posting && trigger.type === 'slack_message' && whyNotListening(trigger, posting);
        return reason
          ? { skill, trigger, matches: false, reason }
          : judgeContent(skill, trigger, alert);
      }),
  );
}

export function judgeContent(skill: Skill, trigger: AlertTrigger, alert: Alert): Verdict {
  const found = matchContent(trigger, alert);
  if ('groups' in found) return { skill, trigger, matches: true, ...found };
  return { skill, trigger, matches: false, ...found };
}

/** The pattern's named groups, or why the alert does not match. */
export function matchContent(
  trigger: AlertTrigger,
  alert: Alert,
): { groups: Record<string, string> } | { reason: string } {
  const reason = wrongLabel(trigger, alert);
  if (reason) return { reason };
  if (alert.heartbeat && !asksByName(trigger, alert))
    return { reason: 'It is a heartbeat, which starts only a trigger that names it.' };
  const groups = trigger.pattern === undefined ? {} : search(trigger.pattern, alert.text);
  return groups ? { groups } : { reason: `The pattern ${trigger.pattern} is nowhere in the text.` };
}

/** A skill starts once for an alert, by the first of its triggers that matches. */
export function firstMatches(verdicts: Verdict[]): Match[] {
  const matches = verdicts.filter((verdict) => verdict.matches);
  return matches.filter((match) => match === matches.find(({ skill }) => skill === match.skill));
}

export function listensToPeople(trigger: AlertTrigger): boolean {
  return (
    trigger.type === 'slack_message' &&
    trigger.from.some((sender) => sender !== 'bots' && !isBotId(sender))
  );
}

/** Whether a trigger listens where an alert came from. With no posting, that is a webhook. */
export function listensTo(trigger: Trigger, posting: Posting | undefined): trigger is AlertTrigger {
  if (!posting) return trigger.type === 'webhook';
  return trigger.type === 'slack_message' && !whyNotListening(trigger, posting);
}

/** Checks the channel and sender. Resolves pass it too, so a stranger cannot end an alert. */
function whyNotListening(
  { channel: wanted, from }: MessageTrigger,
  { channel, sender }: Posting,
): string | undefined {
  const isNamed =
    wanted.startsWith('#') &&
    (channel.name === undefined || wanted.slice(1).toLowerCase() === channel.name);
  if (wanted !== channel.id && !isNamed)
    return `It listens in ${wanted}, and this was posted in ${channel.name ? `#${channel.name}` : channel.id}.`;
  const senderNames =
    'botId' in sender ? ['bots', sender.botId] : sender.roles.filter((role) => role !== 'bots');
  if (from.some((name) => senderNames.includes(name))) return undefined;
  return `It listens to ${listOf(from, 'or')}, and this is from ${'botId' in sender ? `the bot ${sender.botId}` : 'a person with none of those roles'}.`;
}

/** Whether the trigger lists this sender by bot id or role, rather than by a wildcard. */
export function namesSender(trigger: AlertTrigger, posting: Posting): boolean {
  if (trigger.type !== 'slack_message') return false;
  return !whyNotListening(
    { ...trigger, from: trigger.from.filter((name) => !isAnyone(name)) },
    posting,
  );
}

function asksByName({ match, pattern }: AlertTrigger, { labels }: Alert): boolean {
  return 'alertname' in match || (!!labels.alertname && !!pattern?.includes(labels.alertname));
}

function wrongLabel({ match }: AlertTrigger, { labels, source }: Alert): string | undefined {
  const known = new Map(Object.entries({ source, ...labels }));
  for (const [label, wanted] of Object.entries(match)) {
    const value = known.get(label);
    if (value === undefined) return `The alert has no label "${label}".`;
    if (!wanted.some((one) => one.toLowerCase() === value.toLowerCase()))
      return `Its label "${label}" is "${value}", not ${listOf(wanted, 'or')}.`;
  }
  return undefined;
}
