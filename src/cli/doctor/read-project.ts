import { dirname } from 'node:path';
import { loadCheckedCatalog } from '../../app/catalog.js';
import { completePorts, type Ports } from '../../app/ports.js';
import { loadToolSpecs } from '../../app/tools.js';
import { isSecretName } from '../../catalog/env/variables.js';
import {
  checkDocs,
  loadConfig,
  readEnvironment,
  type Catalog,
  type Config,
  type Diagnostic,
  type Environment,
} from '../../catalog/index.js';
import type { Fetch } from '../../core/ports.js';
import type { ToolSpec } from '../../core/tool.js';
import { checkSyntax } from '../../sandbox/syntax.js';
import { readCredentials, type Credentials } from '../../slack/setup/credentials.js';
import { within, type TimeLimit } from './probe-runner.js';

export interface ProbeContext extends TimeLimit {
  env: Environment;
  fetch: Fetch;
  credentials: Credentials;
}

export interface Contents {
  config: Config;
  catalog: Catalog;
  tools: ToolSpec[];
}

/** As much of a project as could be loaded. Each part needs those before it. */
export interface LoadedProject {
  context?: ProbeContext;
  config?: Config;
  contents?: Contents;
  /** Why the first absent part could not be loaded. */
  error?: unknown;
  diagnostics: Diagnostic[];
  secrets: string[];
}

export async function readProject(
  file: string,
  variables: Environment,
  limit: TimeLimit,
  ports: Partial<Pick<Ports, 'fetch'>>,
): Promise<LoadedProject> {
  const project: LoadedProject = { diagnostics: [], secrets: [] };
  try {
    const env = readEnvironment(dirname(file), variables);
    const credentials = readCredentials(env);
    // Until the config has loaded, secrets are recognised by their variables' names.
    const { botToken, appToken, configToken, signingSecret } = credentials;
    // PWD looks like a password's name, but is the working directory.
    const named = Object.keys(env).filter((name) => name !== 'PWD' && isSecretName(name));
    project.secrets = [
      botToken,
      appToken,
      configToken,
      signingSecret,
      ...named.map((name) => env[name]),
    ].flatMap((value) => value ?? []);
    const fetch = unredirected(completePorts({ ...ports, env }).fetch);
    project.context = { ...limit, env, fetch, credentials };

    const { config, diagnostics } = loadConfig(file, env);
    Object.assign(project, { config, diagnostics, secrets: config.secrets });

    const tools = await within(limit, () => loadToolSpecs(config));
    const catalog = await loadCheckedCatalog(config, tools, checkSyntax);
    diagnostics.push(...catalog.diagnostics, ...checkDocs(config, tools, limit.clock.now()));
    return { ...project, contents: { config, catalog, tools } };
  } catch (error) {
    return { ...project, error };
  }
}

/** The model SDKs would follow a redirect and send the API key to an unconfigured host. */
function unredirected(fetch: Fetch): Fetch {
  return (target, init) => fetch(target, { ...init, redirect: 'manual' });
}
