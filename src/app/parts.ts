import type { Catalog, Config } from '../catalog/index.js';
import { Secrets } from '../core/secrets/index.js';
import type { ToolSpec } from '../core/tool.js';
import { LEASE_MS } from '../engine/worker.js';
import { Roles } from '../gateway/roles.js';
import type { ServiceParts } from '../service/parts.js';
import type { Holder } from '../store/db/fence.js';
import type { Store } from '../store/index.js';
import { compileForRun } from './catalog.js';
import type { Ports } from './ports.js';

/** The parts that outlive a config reload. */
interface ProcessParts {
  ports: Ports;
  store: Store;
  holder: Holder;
  catalog: () => Catalog;
  isBot: boolean;
}

export function processParts(
  ports: Ports,
  store: Store,
  catalog: () => Catalog,
  isBot = false,
): ProcessParts {
  return { ports, store, catalog, isBot, holder: { owner: ports.ids.next(), forMs: LEASE_MS } };
}

export function createParts(
  { ports, store, holder, catalog, isBot }: ProcessParts,
  config: Config,
  tools: ToolSpec[],
): ServiceParts {
  const { clock, ids, log, directory, conversations } = ports;
  return {
    config,
    catalog,
    tools,
    compile: (source) => compileForRun(source, config, tools),
    store,
    roles: new Roles(config.roles, directory, log),
    directory,
    conversations,
    secrets: new Secrets(config.secrets),
    clock,
    ids,
    log,
    holder,
    isBot,
    isIntercepted: !!ports.intercept,
  };
}
