import { automaticFixNamespace } from '../../catalog/index.js';
import { formatDuration, HOUR_MS } from '../../core/duration.js';
import type { RunId } from '../../core/run.js';
import { count } from '../../core/wording.js';
import { followUpKey, offeredBy, triggerOf } from '../../service/follow-ups.js';
import { triggeredRun } from '../../service/triggered-run.js';
import { readAlertTally } from '../../store/runs/alert-tally.js';
import type { AlertParts } from './parts.js';
import type { AutomaticFix } from './store/alert-store.js';
import type { InboxEntry } from './store/inbox.js';

/** An alert that waited longer than this for its run may be out of date. */
const LATEST_START_MS = HOUR_MS;

/** Starts the follow-ups of a run that qualify as automatic fixes (L3). The others stay buttons. */
export async function startAutomaticFixes(
  parts: AlertParts,
  entry: InboxEntry,
  runId: RunId,
): Promise<void> {
  const { store, config } = parts;
  const { maxPerTarget: max, perMs } = config.alerts.automatic;
  const parent = await store.runs.load(runId);
  const trigger = await triggerOf(parts, parent);
  const tally = await readAlertTally(store.context.connection.db, runId);
  if (!trigger || !tally || tally.resolvedAt !== undefined) return store.inbox.discard(entry.id);
  if (parent.requested.at - tally.lastAt > LATEST_START_MS) return store.inbox.discard(entry.id);
  // Anyone who can post in a channel can forge labels, so the trigger must name the sender.
  if (trigger.channel !== null && !trigger.sender?.named) return store.inbox.discard(entry.id);

  const fixes: AutomaticFix[] = [];
  for (const { index, offer, skill } of await offeredBy(parts, parent)) {
    const namespace = automaticFixNamespace(config.alerts, trigger, offer);
    if (namespace === undefined) continue;
    const target = offer.target ? `${namespace}/${offer.target}` : namespace;
    const { requester, conversation } = parent.requested;
    const firing = {
      skill,
      runAs: requester.id,
      trigger,
      given: offer.inputs,
      dedupeKey: followUpKey(runId, index),
      conversation,
      parent: runId,
    };
    const capped = `${target} has already had ${count(max, 'automatic fix', 'automatic fixes')} in ${formatDuration(perMs)}.`;
    fixes.push({
      target,
      max,
      perMs,
      run: await triggeredRun(parts, { ...firing, automatic: { target } }),
      capped: await triggeredRun(parts, { ...firing, automatic: { target, capped } }),
    });
  }
  await store.alerts.startFixes(entry, fixes);
}
