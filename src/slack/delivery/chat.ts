import { SkillrailError } from '../../core/errors.js';
import { Deferred, type Chat } from '../../core/ports.js';
import type { RunView } from '../../service/run-view.js';
import { postKey, type Delivery, type Outbox } from '../../store/delivery/outbox.js';

/** A skill's posts go through the delivery loop, and its run waits for each. */
export function outboxChat(outbox: Outbox): Chat {
  return {
    async send(runId, callKey, post) {
      const key = postKey(callKey);
      const delivery = await outbox.queuePost(runId, key, post);
      if (delivery.referred) {
        await outbox.save(runId, { key, post, status: 'queued' });
        throw new Deferred();
      }
      const { status, channel, id, error } = delivery;
      if (error) {
        const uncertain = isInDoubt(delivery);
        throw new SkillrailError(error.code, error.message, { fix: error.fix, uncertain });
      }
      if (status !== 'sent' || !channel || !id) throw new Deferred();
      return { channel, id, sent: true };
    },
  };
}

/**
 * The posts in doubt that a person has just been asked about. Until then the gateway may retry
 * `send` by itself, which must not post again.
 */
export function newlyReferred(run: RunView, deliveries: Delivery[]): Delivery[] {
  const keys = run.requests
    .filter(({ kind, status }) => kind === 'attention' && status === 'open')
    .map(({ key }) => postKey(key.replace(/#\d+$/, '')));
  return deliveries
    .filter((delivery) => keys.includes(delivery.key) && isInDoubt(delivery) && !delivery.referred)
    .map((delivery) => ({ ...delivery, referred: true }));
}

function isInDoubt({ error }: Delivery): boolean {
  return error?.code === 'timeout';
}
