import type { Catalog, Config } from '../catalog/index.js';
import { Secrets } from '../core/secrets/index.js';
import type { Store } from '../store/index.js';

/** Gives the variables that a command lacks. With any, its config is not the bot's, and goes unrecorded. */
export async function recordSettings(
  store: Store,
  config: Config,
  catalog: Catalog,
  isBot: boolean,
): Promise<string[]> {
  const { roles, secrets, ...rest } = config;
  const lacked = isBot ? [] : await variablesLacked(store, config);
  await store.system.recordSettings({
    ...(lacked.length === 0 && { config: new Secrets(secrets).redact(rest) }),
    roles,
    policies: catalog.policySources,
  });
  return lacked;
}

/** The config's variables that are unset here, and were set when the config was last recorded. */
async function variablesLacked(store: Store, { missing }: Config): Promise<string[]> {
  const hash = missing.length > 0 && (await store.system.settings()).get('config');
  if (!hash) return [];
  const recorded = await store.blobs.json<Partial<Config>>(hash);
  const unsetThen = missingIn(recorded);
  return missing.filter((name) => recorded.variables?.includes(name) && !unsetThen.includes(name));
}

/** A config recorded in format 1 or 2 lists them only under each database, model and tool. */
function missingIn(part: unknown): unknown[] {
  if (typeof part !== 'object' || part === null) return [];
  return Object.entries(part).flatMap(([key, value]: [string, unknown]) =>
    key === 'missing' ? value : missingIn(value),
  );
}
