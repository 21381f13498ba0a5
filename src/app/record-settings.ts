import type { Catalog, Config } from '../catalog/index.js';
import { Secrets } from '../core/secrets/index.js';
import type { Store } from '../store/index.js';

/** Returns the variables that a command lacks. If there are any, its config is not recorded. */
export async function recordSettings(
  store: Store,
  config: Config,
  catalog: Catalog,
  isBot: boolean,
): Promise<string[]> {
  const { roles, secrets, ...rest } = config;
  const missing = isBot ? [] : await variablesOnlyBotHas(store, config);
  await store.system.recordSettings({
    ...(missing.length === 0 && { config: new Secrets(secrets).redact(rest) }),
    roles,
    policies: catalog.policySources,
  });
  return missing;
}

/** The config's variables that are unset here, and were set when the config was last recorded. */
async function variablesOnlyBotHas(store: Store, { missing }: Config): Promise<string[]> {
  const hash = missing.length > 0 && (await store.system.settings()).get('config');
  if (!hash) return [];
  const recorded = await store.blobs.json<Partial<Config>>(hash);
  const unsetThen = missingIn(recorded);
  return missing.filter((name) => recorded.variables?.includes(name) && !unsetThen.includes(name));
}

/** Formats 1 and 2 list missing variables only under each database, model and tool. */
function missingIn(part: unknown): unknown[] {
  if (typeof part !== 'object' || part === null) return [];
  return Object.entries(part).flatMap(([key, value]: [string, unknown]) =>
    key === 'missing' ? value : missingIn(value),
  );
}
