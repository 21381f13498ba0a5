import type { Clock, Log } from '../../core/ports.js';
import type { Outbox } from '../../store/delivery/outbox.js';
import type { MessageSender } from './message-sender.js';
import type { Outgoing } from './outgoing.js';

/** What a delivery loop needs, while this process holds the delivery lease. */
export interface DeliveryContext {
  outbox: Outbox;
  /** A sender keeps one message equal to `latest`, and records it in the outbox under `id`. */
  senderFor: (id: string, latest: () => Outgoing) => MessageSender;
  clock: Clock;
  log: Log;
  signal: AbortSignal;
}
