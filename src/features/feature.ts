import type { Command } from 'commander';
import type { RunHooks } from '../gateway/run-hooks.js';
import type { Gauge } from '../http/metrics.js';
import type { Route } from '../http/server.js';
import type { ServiceParts } from '../service/parts.js';
import type { DeliveryContext } from '../slack/delivery/context.js';
import type { SlackFeature } from '../slack/listeners/interaction.js';
import type { Indexer } from '../store/indexes/batch.js';
import type { Store } from '../store/index.js';
import type { Cli } from '../terminal/cli.js';

/** One capability, as `app/features.ts` lists it. Every part is optional. */
export interface Feature<Api extends object = object> {
  /** The feature's operations: an object of methods, which its other parts call. Called again for each new config. */
  create?(parts: ServiceParts): Api;
  /** Work inside each run's transactions. */
  hooks?(parts: ServiceParts): RunHooks;
  /** Builds tables from the log, after its commits. Read them through `store.context.indexes.caughtUp()`. */
  index?: Indexer;
  /** Called when the skills have been loaded: at start, and after each reload. */
  onLoad?(parts: ServiceParts): Promise<void>;
  /** Background work. Every bot process does it, so it must be safe to do twice at once. */
  loop?: Loop<Api>;
  /** Read at each scrape of `/metrics`. They are made once, so they must not depend on the config. */
  gauges?(store: Store): Gauge[];
  /** Import the handlers here, and not at the top of the file, so that commands do not load HTTP. */
  routes?(api: Api, parts: ServiceParts): Promise<Route[]>;
  /** Import the listeners here, and not at the top of the file, so that commands do not load Slack. */
  slack?(api: Api, store: Store): Promise<SlackFeature>;
  /** Sends messages that belong to no run, until the context's signal aborts. One process does so at a time. It must not reject. */
  deliver?(parts: ServiceParts, context: DeliveryContext): Promise<void>;
  commands?(program: Command, cli: Cli<Api>): void;
}

export interface Loop<Api> {
  everyMs: number;
  /** A signal of the store that starts a pass early. */
  wakeOn?: 'arrival';
  /** One pass. Passes do not overlap, and an error is logged. The signal aborts when the bot stops. */
  run(api: Api, signal: AbortSignal): Promise<void>;
}
