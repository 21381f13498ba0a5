import { DiagnosticsError, type Catalog, type Config } from '../catalog/index.js';
import { readStore, type Store } from '../store/index.js';
import { loadCatalog } from './catalog.js';
import { createParts, processParts } from './parts.js';
import { completePorts, type Ports } from './ports.js';
import { createServices, type Services } from './services.js';
import { storeOptions } from './store-options.js';
import { openTools } from './tools.js';

/** The services and features over a project's state, without a worker. */
export interface Reader extends Services {
  config: Config;
  catalog: Catalog;
  ports: Ports;
  store: Store;
  close(): Promise<void>;
}

/** Opens the state read-only, without migrating it. Needs no signing key. */
export async function openReader(config: Config, overrides: Partial<Ports>): Promise<Reader> {
  const ports = completePorts(overrides);
  const toolbox = await openTools(config, ports);
  const catalog = loadCatalog(config, toolbox.tools);
  if (catalog.policiesBroken) throw new DiagnosticsError(catalog.diagnostics);
  const store = await readStore(config.state, storeOptions(ports));
  const parts = createParts(
    processParts(ports, store, () => catalog),
    config,
    toolbox.tools,
  );
  return {
    ...createServices(parts),
    config,
    catalog,
    ports,
    store,
    async close() {
      await toolbox.close();
      await store.close();
    },
  };
}
