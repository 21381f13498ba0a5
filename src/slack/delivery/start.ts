import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { Conversations } from '../../core/conversations.js';
import { messageOf } from '../../core/errors.js';
import type { Person } from '../../core/people.js';
import type { Clock, Directory, Fetch, Log } from '../../core/ports.js';
import type { Secrets } from '../../core/secrets/index.js';
import type { Service } from '../../service/service.js';
import type { Notices } from '../../store/delivery/notices.js';
import type { Outbox } from '../../store/delivery/outbox.js';
import { webClient, type SlackSettings } from '../client.js';
import { AddressResolver } from './addresses.js';
import type { DeliveryContext } from './context.js';
import { Dispatcher } from './dispatcher.js';
import { MessageSender } from './message-sender.js';
import { deliverNotices } from './notices.js';
import type { Outgoing } from './outgoing.js';
import { Pacer } from './pacer.js';
import { SlackApi } from './slack-api.js';

interface DeliveryOptions {
  settings: SlackSettings;
  service: Service;
  outbox: Outbox;
  notices: Notices;
  /** Sends the features' own messages, for as long as this process delivers. */
  deliverOthers: (context: DeliveryContext) => Promise<unknown>;
  admins: () => Promise<Person[]>;
  directory: Directory;
  conversations: Conversations;
  clock: Clock;
  fetch: Fetch;
  log: Log;
  secrets: Secrets;
  allowExternalChannels: boolean;
}

const TIMEOUT_MS = 10_000;
// After a kill, the next process delivers nothing until this has run out.
const LEASE_MS = 6000;
const RENEW_MS = 1500;

/** Keeps Slack in step with the log. Of the processes that share a store, one delivers at a time. */
export function startDelivery(options: DeliveryOptions): { stop(): Promise<void> } {
  const stopping = new AbortController();
  const finished = deliverWhileLeading(options, stopping.signal);
  return {
    stop() {
      stopping.abort();
      return finished;
    },
  };
}

async function deliverWhileLeading(options: DeliveryOptions, stopping: AbortSignal): Promise<void> {
  const { outbox, clock, log } = options;
  const failed = (error: unknown): undefined => {
    log.error({ error: messageOf(error) }, 'The Slack delivery lease could not be renewed');
  };
  const pause = (signal: AbortSignal): Promise<void> =>
    clock.sleep(RENEW_MS, signal).catch(() => {});

  while (!stopping.aborted) {
    const leader = { owner: randomUUID(), forMs: LEASE_MS };
    const led = await outbox.lead(leader).catch(failed);
    if (!led) {
      await pause(stopping);
      continue;
    }
    const term = new AbortController();
    const drained = new AbortController();
    const endTerm = (): void => term.abort();
    stopping.addEventListener('abort', endTerm);
    if (stopping.aborted) endTerm();
    const dispatching = dispatch({ ...options, outbox: led }, term.signal).finally(() =>
      drained.abort(),
    );
    // The lease is kept until the last call is answered, or a successor could repeat that call.
    while (!drained.signal.aborted) {
      await pause(drained.signal);
      if (!(await outbox.keepLeading(leader).catch(failed))) endTerm();
    }
    await dispatching;
    stopping.removeEventListener('abort', endTerm);
    await outbox.keepLeading({ ...leader, forMs: 0 }).catch(failed);
  }
}

async function dispatch(options: DeliveryOptions, signal: AbortSignal): Promise<void> {
  const { settings, service, fetch, log, clock } = options;
  // Every waiting message listens to this signal.
  setMaxListeners(0, signal);
  const shared = {
    ...options,
    signal,
    runs: service.runs,
    client: webClient(settings, { fetch, log, timeoutMs: TIMEOUT_MS }),
    pacer: new Pacer(clock, signal),
  };
  const api = new SlackApi(shared);
  const addresses = new AddressResolver(shared);
  const senderFor = (id: string, latest: () => Outgoing): MessageSender =>
    new MessageSender({ ...shared, api, addresses }, id, latest);
  await Promise.all([
    new Dispatcher({ ...shared, senderFor }).run(),
    deliverNotices({ ...shared, senderFor }),
    options.deliverOthers({ ...shared, senderFor }),
  ]);
}
