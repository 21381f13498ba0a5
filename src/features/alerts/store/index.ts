import type { Generated } from 'kysely';
import type { Store } from '../../../store/index.js';
import { AlertStore } from './alert-store.js';
import { Inbox } from './inbox.js';
import { KeptAlerts } from './kept-alerts.js';
import { Pages } from './pages.js';
import { AlertQueue } from './queue.js';

// `alerts` and `pages` are in store/schema.ts, because every run's view reads them.
declare module '../../../store/db/schema.js' {
  interface Tables {
    inbox: { number: Generated<number>; id: string; received_at: number; arrival: string | null };
    /** Each Slack alert's latest resolve, in case an earlier firing arrives late. */
    resolves: { key: string; level: number; posted: number; received_at: number };
    storms: {
      id: string;
      channel: string | null;
      changed_at: number;
      started: number;
      resolved: number;
      version: number;
      /** The version that the storm's summary shows. */
      shown: number;
    };
    automatic_fixes: { run_id: string; target: string; at: number };
    kept_alerts: {
      file: string;
      key: string;
      skill: string;
      source: string;
      received_at: number;
      arrival: string;
    };
  }
}

export interface StoreWithAlerts extends Store {
  inbox: Inbox;
  alerts: AlertStore;
  alertQueue: AlertQueue;
  pages: Pages;
  keptAlerts: KeptAlerts;
}

export function withAlerts(store: Store): StoreWithAlerts {
  const { context } = store;
  return {
    ...store,
    inbox: new Inbox(context),
    alerts: new AlertStore(context),
    alertQueue: new AlertQueue(context),
    pages: new Pages(context),
    keptAlerts: new KeptAlerts(context),
  };
}
