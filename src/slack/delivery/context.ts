import type { Clock, Log } from '../../core/ports.js';
import type { Outbox } from '../../store/delivery/outbox.js';
import type { Courier } from './courier.js';
import type { Outgoing } from './outgoing.js';

/** What a loop needs to send messages, while this process holds the right to deliver. */
export interface DeliveryContext {
  outbox: Outbox;
  /** A courier keeps one message in step with `latest`. Its delivery is in the outbox, under `id`. */
  courierFor: (id: string, latest: () => Outgoing) => Courier;
  clock: Clock;
  log: Log;
  signal: AbortSignal;
}
