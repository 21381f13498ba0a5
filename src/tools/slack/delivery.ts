import { Type } from 'typebox';

/** The arguments that say where a post goes. */
export const destination = {
  channel: Type.Optional(
    Type.String({
      minLength: 1,
      description:
        "A #name, a channel id, a user id or an email. Without it, the run's own thread.",
    }),
  ),
  thread_ts: Type.Optional(
    Type.String({ minLength: 1, description: 'The message_id of a message to reply under.' }),
  ),
};

/** The fields of a result that say where a post went. */
export const delivery = {
  channel: Type.String({ description: 'Where it went.' }),
  sent: Type.Boolean({
    description: 'False when there is no Slack token, and it was only printed.',
  }),
};

export function describeDelivery(
  { sent, queued, channel: reached }: { sent: boolean; queued?: boolean; channel: string },
  { channel }: { channel?: string },
): string {
  if (!sent && !queued) return 'not sent: no Slack token';
  // A post for the run's thread goes to a DM instead if it is private or the thread rejects it.
  const place = channel ?? (reached.startsWith('D') ? 'the requester by DM' : "the run's thread");
  return `${queued ? 'queued for' : 'sent to'} ${place}`;
}
