import { SkillrailError } from '../../core/errors.js';
import { Deferred, type Chat } from '../../core/ports.js';
import type { Outbox } from '../../store/outbox.js';

/** A skill's posts go through the delivery loop, and its run waits for each. */
export function outboxChat(outbox: Outbox): Chat {
  return {
    async send(runId, key, post) {
      const { status, channel, id, error } = await outbox.queuePost(runId, `post/${key}`, post);
      if (error) throw new SkillrailError(error.code, error.message, { fix: error.fix });
      if (status !== 'sent' || !channel || !id) throw new Deferred();
      return { channel, id, sent: true };
    },
  };
}
