import { messageOf } from '../../core/errors.js';
import type { Person } from '../../core/people.js';
import type { Notices } from '../../store/delivery/notices.js';
import { withoutCards } from '../card-numbers.js';
import { notice } from '../views/text.js';
import type { DeliveryContext } from './context.js';
import { isSettled } from './outgoing.js';

interface Dependencies extends DeliveryContext {
  notices: Notices;
  admins: () => Promise<Person[]>;
}

const POLL_MS = 1000;
const LONGEST_BACKOFF_MS = 15_000;

/** Sends each notice to every admin's DM, once, until the signal aborts. */
export async function deliverNotices(dependencies: Dependencies): Promise<void> {
  const { clock, log, signal } = dependencies;
  let waitMs = POLL_MS;
  while (!signal.aborted) {
    try {
      if (await sendNext(dependencies)) continue;
      waitMs = POLL_MS;
    } catch (error) {
      if (signal.aborted) return;
      waitMs = Math.min(waitMs * 2, LONGEST_BACKOFF_MS);
      log.warn({ error: messageOf(error), waitMs }, 'A message to the admins is delayed');
    }
    await clock.sleep(waitMs, signal).catch(() => {});
  }
}

/** False if no notice is waiting. */
async function sendNext({ notices, admins, outbox, senderFor }: Dependencies): Promise<boolean> {
  const next = await notices.next();
  if (!next) return false;
  const body = { message: notice(withoutCards(next.text)) };
  for (const { id: to } of await admins()) {
    const sender = senderFor(next.id, () => ({
      key: to,
      address: { to, membersOnly: true },
      body,
    }));
    while (!isSettled(await outbox.delivery(next.id, to))) await sender.deliver();
  }
  await notices.markSent(next.id);
  return true;
}
