import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type {
  Config,
  CustomToolsConfig,
  DatabaseConfig,
  ModelConfig,
} from '../../catalog/index.js';
import { mapValues } from '../../core/collections.js';

/** The default model of a project that has none yet. */
const STAND_IN_MODEL: ModelConfig = {
  provider: 'openai',
  model: 'stand-in',
  price: { input: 0, output: 0 },
  missing: [],
};

/**
 * Gives `work` the project's config with every outside service removed. Names, dialects, prices and limits
 * stay; addresses and keys go, so that not even a bug could reach a real service.
 */
export async function withOfflineConfig<T>(
  config: Config,
  database: Buffer | undefined,
  work: (offline: Config) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'skillrail-test-'));
  try {
    const schemaFile = database && join(folder, 'schema.db');
    if (schemaFile) await writeFile(schemaFile, database);
    return await work({
      ...config,
      state: ':memory:',
      files: join(folder, 'files'),
      databases: mapValues(config.databases, (real) => offlineDatabase(real, schemaFile)),
      models: { default: STAND_IN_MODEL, ...mapValues(config.models, offlineModel) },
      connectors: {},
      customTools: offlineTools(config.customTools),
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Without a schema, the database is marked as unset: it is never opened, and only its SQL's text is analysed. */
function offlineDatabase(real: DatabaseConfig, schemaFile: string | undefined): DatabaseConfig {
  if (schemaFile) return { ...real, url: `sqlite:${schemaFile}`, missing: [] };
  return { ...real, url: real.url.replace(/:.*/s, ':'), missing: ['its URL'] };
}

function offlineTools({ http, mcp, modules }: CustomToolsConfig): CustomToolsConfig {
  const missing = ['its address'];
  return {
    http: http.map((tool) => ({ ...tool, endpoint: undefined, missing })),
    mcp: mcp.map((server) => ({ ...server, transport: undefined, missing })),
    modules: modules.map((module) => ({ ...module, settings: {}, missing })),
  };
}

function offlineModel({ provider, model, price }: ModelConfig): ModelConfig {
  return { provider, model, price, missing: [] };
}
