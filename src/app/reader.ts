import { DiagnosticsError, type Catalog, type Config } from '../catalog/index.js';
import { readStore, type Store } from '../store/index.js';
import { loadCatalog } from './catalog.js';
import { createParts, newHolder } from './parts.js';
import { completePorts, type Ports } from './ports.js';
import { createServices, type Services } from './services.js';
import { storeOptions } from './store-options.js';
import { openTools } from './tools.js';

/** The service and the features over a project's state, with nothing that works on runs. */
export interface Reader extends Services {
  config: Config;
  catalog: Catalog;
  ports: Ports;
  store: Store;
  close(): Promise<void>;
}

/** Creates and migrates nothing, and any write fails. It needs no signing key. */
export async function openReader(config: Config, overrides: Partial<Ports>): Promise<Reader> {
  const ports = completePorts(overrides);
  const toolbox = await openTools(config, ports);
  const catalog = loadCatalog(config, toolbox.tools);
  if (catalog.policiesBroken) throw new DiagnosticsError(catalog.diagnostics);
  const store = await readStore(config.state, storeOptions(ports));
  const foundation = {
    ports,
    store,
    holder: newHolder(ports),
    catalog: () => catalog,
    isBot: false,
  };
  const parts = createParts(foundation, config, toolbox.tools);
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
