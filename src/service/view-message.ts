import { SkillrailError } from '../core/errors.js';
import { isSamePerson, type Actor } from '../core/people.js';
import type { RunId } from '../core/run.js';
import type { Delivery } from '../store/delivery/outbox.js';
import type { ServiceParts } from './parts.js';
import { toViewForOthers } from './privacy.js';
import type { RunView } from './run-view.js';

export interface MessageView {
  run: RunView;
  message: Pick<Delivery, 'channel' | 'post'>;
  byRequester: boolean;
}

/** Checks the actor's access to the message's channel, since a message can be forwarded. */
export async function viewMessage(
  parts: ServiceParts,
  id: RunId,
  key: string,
  actor: Actor,
): Promise<MessageView> {
  const { store, roles, conversations } = parts;
  const run = await store.runs.load(id);
  await store.retention.assertKept(id);
  const reader = await roles.identify(actor.id);
  const { channel, post } = (await store.outbox.delivery(id, key)) ?? {};
  const byRequester =
    reader.standing !== 'deactivated' && isSamePerson(reader, run.requested.requester);
  if (!byRequester) {
    const refusal = new SkillrailError(
      'denied',
      'Only those who can see that message where it was posted can see its sources.',
    );
    if (!channel) throw refusal;
    // Anyone who can post in a conversation can read it.
    await conversations.assertMayWrite(reader, channel).catch((error: unknown) => {
      throw error instanceof SkillrailError && error.code === 'denied' ? refusal : error;
    });
  }
  return { run: await toViewForOthers(parts, run), message: { channel, post }, byRequester };
}
