import { explain } from '../../core/errors.js';
import { plainMessage } from '../views/plain.js';
import type { File } from '../views/preview.js';
import { notice } from '../views/text.js';
import type { Deliveries, Outgoing } from './outgoing.js';

/** The file under a message or, if the file failed, a notice that says why. */
export function attachment(
  outgoing: Omit<Outgoing, 'body'>,
  file: File,
  deliveries: Deliveries,
): Outgoing {
  const error = deliveries.get(outgoing.key)?.error;
  if (!error) return { ...outgoing, body: { file } };
  const message = notice(`${file.name} could not be sent. ${explain(error)}`);
  return { ...outgoing, key: `${outgoing.key}/lost`, body: { message } };
}

/** Once Slack has refused a message's layout, replaces it with plain text and an overflow file. */
export function withPlainFallback(outgoing: Outgoing, deliveries: Deliveries): Outgoing[] {
  const { key, body, provisional, fallsBackToDm } = outgoing;
  const delivery = deliveries.get(key);
  if (!delivery?.plain || 'file' in body) return [outgoing];
  const { message, file } = plainMessage(body.message, !provisional);
  const plain = { ...outgoing, body: { ...body, message }, isPlain: true };
  if (!file || delivery.status !== 'sent' || !delivery.channel) return [plain];
  const address = { to: delivery.channel, thread: delivery.thread ?? delivery.id };
  return [plain, attachment({ key: `${key}/text`, address, fallsBackToDm }, file, deliveries)];
}
