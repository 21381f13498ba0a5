import { levelFor, type AlertsConfig } from '../catalog/index.js';
import type { Offer, TriggerContext } from '../core/alert.js';
import { formatDuration } from '../core/duration.js';
import type { RunId } from '../core/run.js';
import { count } from '../core/wording.js';
import { followUpKey, offeredBy, triggerOf } from '../service/follow-ups.js';
import type { ServiceParts } from '../service/parts.js';
import type { AutomaticFix } from '../store/alert-store.js';
import type { InboxEntry } from '../store/inbox.js';
import { triggeredRun } from './triggered-run.js';

/** L3: starts those of a run's follow-ups that pass the gate. The others stay buttons. */
export async function startAutomaticFixes(
  parts: ServiceParts,
  entry: InboxEntry,
  runId: RunId,
): Promise<void> {
  const { store, config } = parts;
  const { maxPerTarget: most, perMs } = config.alerts.automatic;
  const parent = await store.runs.load(runId);
  const [trigger, tally] = [await triggerOf(parts, parent), await store.alerts.tally(runId)];
  if (!trigger || !tally || tally.resolvedAt !== undefined) return store.inbox.discard(entry.id);

  const fixes: AutomaticFix[] = [];
  for (const { index, offer, skill } of await offeredBy(parts, parent)) {
    const namespace = namespaceThatPasses(config.alerts, trigger, offer);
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
    const capped = `${target} has already had ${count(most, 'automatic fix', 'automatic fixes')} in ${formatDuration(perMs)}.`;
    fixes.push({
      target,
      most,
      perMs,
      run: await triggeredRun(parts, { ...firing, automatic: { target } }),
      capped: await triggeredRun(parts, { ...firing, automatic: { target, capped } }),
    });
  }
  await store.alerts.startFixes(entry, fixes);
}

/** The gate: an L3 environment, and then the alert's class, the skill and the namespace, each on its own list. */
function namespaceThatPasses(
  alerts: AlertsConfig,
  { environment, labels }: TriggerContext,
  { skill, inputs }: Offer,
): string | undefined {
  const { classes, skills, namespaces } = alerts.automatic;
  const { namespace } = inputs;
  const alertClass = labels.class ?? labels.alertname;
  // An alert about staging is no leave to act anywhere else.
  const staysPut = [inputs.environment, inputs.env].every(
    (aim) => !aim || (typeof aim === 'string' && aim.toLowerCase() === environment),
  );
  const passes =
    levelFor(alerts, environment ?? undefined) === 'L3' &&
    staysPut &&
    alertClass !== undefined &&
    classes.includes(alertClass) &&
    skills.includes(skill) &&
    typeof namespace === 'string' &&
    namespaces.includes(namespace);
  return passes ? namespace : undefined;
}
