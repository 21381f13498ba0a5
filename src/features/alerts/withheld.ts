import {
  projectPath,
  withheldSkills,
  type AlertTrigger,
  type BrokenSkill,
  type Catalog,
} from '../../catalog/index.js';
import { DAY_MS, formatDuration } from '../../core/duration.js';
import { shorten } from '../../core/text.js';
import { zonedIso } from '../../core/time.js';
import { count } from '../../core/wording.js';
import { reportMissed } from '../broken-files/notices.js';
import { matchContent, listensTo } from './match.js';
import type { AlertParts } from './parts.js';
import type { AlertArrival, InboxEntry, Posting } from './store/inbox.js';

/** An alert that has not fired again for this long is taken to be over. */
const FRESH_MS = DAY_MS;

/** The withheld skills that listen, or may listen, where an alert came from. */
export function withheldListeners(catalog: Catalog, posting: Posting | undefined): BrokenSkill[] {
  const isFromService = !posting || 'botId' in posting.sender;
  return withheldSkills(catalog).filter(
    (skill) =>
      (skill.triggersUnknown && isFromService) || listeningTriggers(skill, posting).length > 0,
  );
}

export function listeningTriggers(
  { triggers }: BrokenSkill,
  posting: Posting | undefined,
): AlertTrigger[] {
  return triggers.filter((trigger) => listensTo(trigger, posting));
}

/** Keeps a firing alert for a withheld skill that it would start, and tells the admins. */
export async function keepAlert(
  parts: AlertParts,
  skill: BrokenSkill,
  { id, receivedAt }: InboxEntry,
  { kept, ...arrival }: AlertArrival,
  { key, posting }: { key: string; posting: Posting | undefined },
): Promise<void> {
  const { store, config } = parts;
  const { alert, slack } = arrival;
  // An admin need not be in the channel, so what was posted there is not quoted.
  const what = slack
    ? `An alert in the channel ${slack.channel}`
    : `The alert “${shorten(alert.title, 200)}”`;
  const wouldStart =
    skill.triggersUnknown ||
    listeningTriggers(skill, posting).some((one) => 'groups' in matchContent(one, alert));
  if (!wouldStart) return;
  await store.keptAlerts.keep({
    file: projectPath(config, skill.file),
    skill: skill.name,
    key,
    source: kept?.source ?? id,
    receivedAt,
    arrival,
  });
  const text = `🔕 ${what} came at ${zonedIso(receivedAt, config.timezone)}, and ${skill.triggersUnknown ? 'may have been' : 'was'} for /${skill.name}, which was withheld for errors. It is kept: if the skill is mended within ${formatDuration(FRESH_MS)}, it runs, unless it has resolved.`;
  // An alert that keeps firing is reported once a day.
  await reportMissed(parts, skill, { key: `${key} ${Math.floor(receivedAt / FRESH_MS)}`, text });
}

/** Moves the kept alerts of each fixed skill back to the inbox. Returns false if there were none. */
export async function releaseKeptAlerts(parts: AlertParts): Promise<boolean> {
  const { store, config, clock } = parts;
  const { skills, skillNames } = parts.catalog();
  let isReleased = false;
  for (const { file, skill } of await store.keptAlerts.skills()) {
    const [, name = skill] =
      [...skillNames].find(([path]) => projectPath(config, path) === file) ?? [];
    if (!skills.some((served) => served.name === name)) continue;
    const stale = await store.keptAlerts.release(file, name, clock.now() - FRESH_MS);
    isReleased = true;
    if (stale === 0) continue;
    const text = `/${name} is mended, and was not started for ${count(stale, 'kept alert')} from more than ${formatDuration(FRESH_MS)} ago.`;
    await store.notices.add('mended', { key: `${file} ${clock.now()}`, text }, Infinity);
  }
  return isReleased;
}
