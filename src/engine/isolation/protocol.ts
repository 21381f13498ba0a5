import type { Catalog, Config, Environment } from '../../catalog/index.js';
import type { Logged, RunEvent } from '../../core/events.js';
import type { Claim } from '../../store/journal/lease.js';

/** The parent's settings and catalog. The files on disk may have changed since. */
export interface Setup {
  config: Config;
  env: Environment;
  catalog: Catalog;
}

export type ToChild =
  | { type: 'open'; setup: Setup }
  | { type: 'run'; claim: Claim }
  | { type: 'cancel' }
  | { type: 'abandon' }
  | { type: 'hand_back' };

export type ToParent =
  { type: 'ready' } | { type: 'committed'; event: Logged<RunEvent> } | { type: 'let_go' };
