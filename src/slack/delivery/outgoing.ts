import { sha256 } from '../../core/hash.js';
import type { Delivery } from '../../store/delivery/outbox.js';
import type { File } from '../views/preview.js';
import type { Message } from '../views/text.js';

export interface Address {
  /** `#name`, a channel id, a user id or an email. */
  to: string;
  thread?: string;
  /** It is for a full member of the workspace, and is refused for anyone else. */
  membersOnly?: boolean;
  /** `to` is a service's name, which has no DM and must not be taken for a channel. It is refused. */
  isService?: boolean;
}

export type Body = { message: Message; overflows?: boolean } | { file: File };

/** A message or file that Slack should have. */
export interface Outgoing {
  key: string;
  address: Address;
  body: Body;
  /** If its address refuses it, it goes to the requester's DM instead of failing. */
  mayDetour?: boolean;
  /** A newer version will follow, so it can wait behind cards and results. */
  provisional?: boolean;
  /** A message above it is out of date and would contradict it, so it waits a moment for that. */
  isAhead?: boolean;
  /** It has no layout left for Slack to refuse. */
  isPlain?: boolean;
  /** It is too late to send it. A copy that Slack already has is still kept up to date. */
  lapsed?: boolean;
}

export type Deliveries = ReadonlyMap<string, Delivery>;

export function isDue({ body, lapsed }: Outgoing, delivery: Delivery | undefined): boolean {
  if (!delivery || delivery.status === 'queued') return !lapsed;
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
