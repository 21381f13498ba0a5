import { dirname } from 'node:path';
import { loadCheckedCatalog } from '../../app/catalog.js';
import { completePorts, type Ports } from '../../app/ports.js';
import { loadToolSpecs } from '../../app/tools.js';
import { checkDocs, loadConfig, readEnvironment } from '../../catalog/index.js';
import type { Catalog, Config, Diagnostic, Environment } from '../../catalog/index.js';
import { isSecretName } from '../../catalog/env/variables.js';
import type { Fetch } from '../../core/ports.js';
import type { ToolSpec } from '../../core/tool.js';
import { checkSyntax } from '../../sandbox/syntax.js';
import { readCredentials, type Credentials } from '../../slack/setup/credentials.js';
import { within, type TimeLimit } from './examiner.js';

/** What the checks need of the world outside. */
export interface Outside extends TimeLimit {
  env: Environment;
  fetch: Fetch;
  credentials: Credentials;
}

export interface Contents {
  config: Config;
  catalog: Catalog;
  tools: ToolSpec[];
}

/** A project, read as far as it can be. Each part needs those before it. */
export interface Reading {
  outside?: Outside;
  config?: Config;
  contents?: Contents;
  /** What kept the first absent part from being read. */
  error?: unknown;
  diagnostics: Diagnostic[];
  secrets: string[];
}

export async function readProject(
  file: string,
  variables: Environment,
  limit: TimeLimit,
  ports: Partial<Pick<Ports, 'fetch'>>,
): Promise<Reading> {
  const reading: Reading = { diagnostics: [], secrets: [] };
  try {
    const env = readEnvironment(dirname(file), variables);
    const credentials = readCredentials(env);
    // Until the config says which variables are secret, their names must.
    const { botToken, appToken, configToken, signingSecret } = credentials;
    // PWD is the shell's working folder.
    const named = Object.keys(env).filter((name) => name !== 'PWD' && isSecretName(name));
    reading.secrets = [
      botToken,
      appToken,
      configToken,
      signingSecret,
      ...named.map((name) => env[name]),
    ].flatMap((value) => value ?? []);
    const fetch = unredirected(completePorts({ ...ports, env }).fetch);
    reading.outside = { ...limit, env, fetch, credentials };

    const { config, diagnostics } = loadConfig(file, env);
    Object.assign(reading, { config, diagnostics, secrets: config.secrets });

    const tools = await within(limit, () => loadToolSpecs(config));
    const catalog = await loadCheckedCatalog(config, tools, checkSyntax);
    diagnostics.push(...catalog.diagnostics, ...checkDocs(config, tools, limit.clock.now()));
    return { ...reading, contents: { config, catalog, tools } };
  } catch (error) {
    return { ...reading, error };
  }
}

/** The models' SDKs would follow a redirect, key and all, to a host that the config does not name. */
function unredirected(fetch: Fetch): Fetch {
  return (target, init) => fetch(target, { ...init, redirect: 'manual' });
}
