import { sha256 } from '../../core/hash.js';
import type { Delivery } from '../../store/delivery/outbox.js';
import type { File } from '../views/preview.js';
import type { Message } from '../views/text.js';

export interface Address {
  /** `#name`, a channel id, a user id or an email. */
  to: string;
  thread?: string;
  /** Refuses delivery unless the recipient is a full member of the workspace. */
  membersOnly?: boolean;
  /** Refuses delivery: `to` names a service, which has no DM and is not a channel. */
  isService?: boolean;
}

export type Body = { message: Message; overflows?: boolean } | { file: File };

/** A message or file that Slack should have. */
export interface Outgoing {
  key: string;
  address: Address;
  body: Body;
  /** If the address is refused, the message goes to the requester's DM instead of failing. */
  fallsBackToDm?: boolean;
  /** A newer version will follow, so cards and results may go first. */
  provisional?: boolean;
  /** Waits briefly for an outdated message above, which would contradict this one. */
  waitsForStatus?: boolean;
  /** Already plain text, so there is no simpler layout to fall back to. */
  isPlain?: boolean;
  /** Too late to send. A copy that Slack already has is still updated. */
  obsolete?: boolean;
}

export type Deliveries = ReadonlyMap<string, Delivery>;

export function isDue({ body, obsolete }: Outgoing, delivery: Delivery | undefined): boolean {
  if (!delivery || delivery.status === 'queued') return !obsolete;
  if (delivery.status === 'sending') return true;
  if (delivery.status === 'failed' || delivery.post || 'file' in body) return false;
  return delivery.fingerprint !== fingerprint(body.message);
}

export function isSettled(delivery: Delivery | undefined): boolean {
  return delivery?.status === 'sent' || delivery?.status === 'failed';
}

export function fingerprint(content: Message): string {
  return sha256(JSON.stringify(content));
}
