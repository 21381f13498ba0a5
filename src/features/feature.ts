import type { Command } from 'commander';
import type { RunHooks } from '../gateway/run-hooks.js';
import type { Gauge } from '../http/metrics.js';
import type { Route } from '../http/server.js';
import type { ServiceParts } from '../service/parts.js';
import type { DeliveryContext } from '../slack/delivery/context.js';
import type { SlackFeature } from '../slack/listeners/interaction.js';
import type { Store } from '../store/index.js';
import type { Indexer } from '../store/indexes/batch.js';
import type { Cli } from '../terminal/cli.js';

/** One capability, as `app/features.ts` lists it. Every part is optional. */
export interface Feature<Api extends object = object> {
  /** Builds the feature's API, an object of methods. Called again for each new config. */
  create?(parts: ServiceParts): Api;
  /** Work inside each run's transactions. */
  hooks?(parts: ServiceParts): RunHooks;
  /** Builds tables from the log, after its commits. Read them through `store.context.indexes.caughtUp()`. */
  index?: Indexer;
  /** Called when the skills have been loaded: at start, and after each reload. */
  onLoad?(parts: ServiceParts): Promise<void>;
  /** Background work. Every bot process does it, so it must be safe to do twice at once. */
  loop?: Loop<Api>;
  /** Gauges for `/metrics`. They are created once, so they must not depend on the config. */
  gauges?(store: Store): Gauge[];
  /** HTTP routes. Import them lazily, so that commands do not load the HTTP code. */
  routes?(api: Api, parts: ServiceParts): Promise<Route[]>;
  /** Slack listeners and views. Import them lazily, so that commands do not load Slack. */
  slack?(api: Api, store: Store): Promise<SlackFeature>;
  /** Sends messages outside any run until aborted, in one process at a time. Must not reject. */
  deliver?(parts: ServiceParts, context: DeliveryContext): Promise<void>;
  commands?(program: Command, cli: Cli<Api>): void;
}

interface Loop<Api> {
  everyMs: number;
  /** A signal of the store that starts a pass early. */
  wakeOn?: 'arrival';
  /** One pass. Passes do not overlap, and an error is logged. The signal aborts when the bot stops. */
  run(api: Api, signal: AbortSignal): Promise<void>;
}
