import type { Signals, StoreContext, StoreOptions } from './context.js';
import { Cursors } from './delivery/cursors.js';
import { HeldRequests, type HeldKind } from './delivery/held-requests.js';
import { Notices } from './delivery/notices.js';
import { Outbox } from './delivery/outbox.js';
import { Leases } from './journal/leases.js';
import { Blobs } from './log/blobs.js';
import { SystemLog } from './log/system-log.js';
import { openContext } from './open-context.js';
import { readContext } from './read-context.js';
import { Backlog } from './runs/backlog.js';
import { PauseStore } from './runs/pause-store.js';
import { RequestStore } from './runs/request-store.js';
import { RetentionStore } from './runs/retention-store.js';
import { RunStore } from './runs/run-store.js';

export interface Store {
  /** What a feature needs to read and write tables of its own. */
  context: StoreContext;
  runs: RunStore;
  leases: Leases;
  requests: RequestStore;
  blobs: Blobs;
  cursors: Cursors;
  held<T>(kind: HeldKind): HeldRequests<T>;
  notices: Notices;
  outbox: Outbox;
  system: SystemLog;
  pauses: PauseStore;
  retention: RetentionStore;
  backlog: Backlog;
  signals: Signals;
  close(): Promise<void>;
}

export async function openStore(state: string, options: StoreOptions): Promise<Store> {
  return storeOver(await openContext(state, options));
}

/** Leaves the state as it is, whatever its format, and reads a missing one as empty. The key only verifies. */
export async function readStore(state: string, options: StoreOptions): Promise<Store> {
  return storeOver(await readContext(state, options));
}

function storeOver(context: StoreContext): Store {
  const { connection, signals } = context;
  return {
    context,
    runs: new RunStore(context),
    leases: new Leases(context),
    requests: new RequestStore(context),
    blobs: new Blobs(connection.db),
    cursors: new Cursors(context),
    held: (kind) => new HeldRequests(context, kind),
    notices: new Notices(context),
    outbox: new Outbox(context),
    system: new SystemLog(context),
    pauses: new PauseStore(context),
    retention: new RetentionStore(context),
    backlog: new Backlog(context),
    signals,
    close: () => context.indexes.close().finally(() => connection.close()),
  };
}
