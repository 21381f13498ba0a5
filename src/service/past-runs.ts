import { isArtifact } from '../core/artifact.js';
import { unlessNotFound } from '../core/errors.js';
import type { PastRun, PastRuns } from '../core/past-runs.js';
import { isSamePerson, type Identity } from '../core/people.js';
import { startOf } from '../core/text.js';
import { mayRun } from '../gateway/roles.js';
import type { RunState } from '../store/run-state/index.js';
import type { ServiceParts } from './parts.js';
import { isPrivateRun } from './privacy.js';
import type { RunView } from './run-view.js';
import { shownReply } from './shown.js';
import { toView } from './to-view.js';

const MAX_RUNS = 200;
const MAX_RUN_CHARACTERS = 20_000;

/** The completed runs that a run may quote to its requester, of the named skills or of all. */
export async function pastRuns(
  parts: ServiceParts,
  asking: RunState,
  reader: Identity,
  named?: string[],
): Promise<PastRuns> {
  const skills = parts
    .catalog()
    .skills.filter((skill) => mayRun(skill, reader) && (named?.includes(skill.name) ?? true))
    .map(({ name }) => name);
  if (skills.length === 0) return { runs: [], partial: false };

  const ids = await parts.store.runs.list({
    skills,
    statuses: ['completed'],
    limit: MAX_RUNS + 1,
  });
  const found: PastRuns = { runs: [], partial: ids.length > MAX_RUNS };
  for (const id of ids.slice(0, MAX_RUNS)) {
    // The parent run is the current incident, not history.
    if (id === asking.requested.parent) continue;
    const run = await parts.store.runs.load(id);
    if (run.requested.dryRun || !(await mayQuote(parts, run, asking, reader))) continue;
    if (await parts.store.retention.droppedAt(id)) {
      found.dropped = (found.dropped ?? 0) + 1;
      continue;
    }
    const view = await toView(parts, run).catch(unlessNotFound);
    // Skipped even for its requester, since admins can read the quoting run's audit trail.
    if (view?.confidential) continue;
    const past = view && toPastRun(view);
    if (past) found.runs.push({ ...past, text: startOf(past.text, MAX_RUN_CHARACTERS) });
    found.partial ||= !past || past.text.length > MAX_RUN_CHARACTERS;
  }
  return found;
}

/** A quote ends up in the asking run's reply, so that reply's audience must be allowed it too. */
async function mayQuote(
  parts: ServiceParts,
  earlier: RunState,
  { requested: asking }: RunState,
  reader: Identity,
): Promise<boolean> {
  const { requester, replyTo, trigger, conversation } = earlier.requested;
  const isOwn = isSamePerson(reader, requester);
  if (isOwn && asking.replyTo === 'dm') return true;
  if (replyTo === 'dm') return false;
  if (conversation && conversation.channel === asking.conversation?.channel) return true;
  // Any other channel may be private, or a DM.
  if (!trigger) return isOwn && !conversation;
  if (!(await isPrivateRun(parts, earlier))) return true;
  if (!conversation || !asking.conversation) return false;
  // A trigger may give its channel by name.
  const ids = [conversation, asking.conversation].map(({ channel }) =>
    parts.conversations.find(channel),
  );
  const [there, here] = await Promise.all(ids);
  return there?.id === here?.id;
}

function toPastRun(run: RunView): PastRun {
  const { id, skill, trigger, requestedAt, labels } = run;
  const text = shownReply(run)
    .filter(({ value }) => value !== null && !isArtifact(value))
    .map(({ value }) => (typeof value === 'string' ? value : JSON.stringify(value)))
    .join('\n\n');
  const title = trigger?.title || skill.description;
  return { id, skill: skill.name, title, text, requestedAt, labels };
}
