import { messageOf } from '../../../core/errors.js';
import type { DeliveryContext } from '../../../slack/delivery/context.js';
import { isDue, type Outgoing } from '../../../slack/delivery/outgoing.js';
import type { Storm, Storms } from '../store/storms.js';
import { stormMessage } from './storm-message.js';

type Dependencies = DeliveryContext & { storms: Storms };

/** Summaries are polled: a backlog changes with every alert, and updates share Slack's rate limit. */
const POLL_MS = 5000;

/** Posts one summary of each storm's backlog and keeps it up to date, until the signal aborts. */
export async function deliverStorms(dependencies: Dependencies): Promise<void> {
  const { storms, clock, log, signal } = dependencies;
  const delayed = (error: unknown): void => {
    if (!signal.aborted)
      log.warn({ error: messageOf(error) }, 'The summary of an alert storm is delayed');
  };
  while (!signal.aborted) {
    for (const storm of (await storms.outdated().catch(delayed)) ?? [])
      await show(dependencies, storm).catch(delayed);
    await clock.sleep(POLL_MS, signal).catch(() => {});
  }
}

async function show({ storms, outbox, senderFor }: Dependencies, storm: Storm): Promise<void> {
  const summary: Outgoing = {
    key: 'summary',
    address: { to: storm.channel },
    body: { message: stormMessage(storm) },
    isPlain: true,
  };
  await senderFor(storm.id, () => summary).deliver();
  if (!isDue(summary, await outbox.delivery(storm.id, summary.key))) await storms.markShown(storm);
}
