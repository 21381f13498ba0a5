import { isDeepStrictEqual } from 'node:util';
import { DiagnosticsError, type Config, type Environment } from '../catalog/index.js';
import { Isolation } from '../engine/isolation/index.js';
import type { Setup } from '../engine/isolation/protocol.js';
import type { Runner } from '../engine/runner.js';
import { Worker } from '../engine/worker.js';
import { restoreLastGood } from '../features/broken-files/last-good.js';
import { CodeSandbox } from '../sandbox/code/index.js';
import type { ServiceParts } from '../service/parts.js';
import { openStore } from '../store/index.js';
import type { Toolbox } from '../tools/index.js';
import { loadCheckedCatalog, reloadCatalog, vocabularyOf } from './catalog.js';
import { featureList } from './features.js';
import { createLoops, type Loops } from './loops.js';
import { createParts, processParts } from './parts.js';
import { completePorts, type Ports } from './ports.js';
import type { Reader } from './reader.js';
import { recordSettings } from './record-settings.js';
import { createRunner } from './runner.js';
import { createServices, type Services } from './services.js';
import { storeOptions } from './store-options.js';
import { openTools } from './tools.js';

export interface Settings {
  config: Config;
  env: Environment;
}

/** Who opens the app. A command records its config only if it has all of the bot's variables. */
export type Use = 'bot' | 'command';

/** Read the services, config and catalog at each use: a reload replaces them. */
export interface App extends Reader {
  /** The config's variables that are set for the bot but not in this command's shell. */
  missingVariables: string[];
  /** Idle until `serve` is called, or it is given one run. */
  worker: Worker;
  /** Idle until `start` is called. */
  loops: Loops;
  parts: ServiceParts;
  /** Reloads skills and policies. Not reentrant. If it throws, nothing has changed. */
  reload(settings: Settings): Promise<void>;
  /** Running steps get `graceMs` to finish. */
  close(graceMs?: number): Promise<void>;
}

/** Everything that is rebuilt when the config changes. */
interface Wiring {
  settings: Settings;
  toolbox: Toolbox;
  parts: ServiceParts;
  runner: Runner;
  services: Services;
}

export async function createApp(
  config: Config,
  overrides: Partial<Ports> = {},
  use: Use = 'bot',
): Promise<App> {
  const ports = completePorts(overrides);
  const { clock, log, env, checkSyntax } = ports;
  const isBot = use === 'bot';

  const toolbox = await openTools(config, ports);
  const onDisk = ports.catalog ?? (await loadCheckedCatalog(config, toolbox.tools, checkSyntax));
  if (onDisk.policiesBroken) throw new DiagnosticsError(onDisk.diagnostics);
  const store = await openStore(config.state, storeOptions(ports));
  // A command tests the files as they are, so only the bot falls back to the last good version.
  const catalog = isBot
    ? await restoreLastGood(store, onDisk, config, vocabularyOf(config, toolbox.tools))
    : onDisk;
  const missingVariables = await recordSettings(store, config, catalog, isBot);
  const loaded = { config, catalog, missingVariables };

  const shared = processParts(ports, store, () => loaded.catalog, isBot);
  const sandbox = new CodeSandbox();
  const setup = (): Setup => ({ ...current.settings, catalog: loaded.catalog });
  const isolation =
    ports.isolationEntry && new Isolation({ ...ports, entry: ports.isolationEntry, setup });
  let current = wire({ config, env }, toolbox);
  let retiring: Promise<unknown> = Promise.resolve();

  const worker = new Worker({
    store,
    holder: shared.holder,
    clock,
    log,
    runner: () => current.runner,
    capacity: () => ({
      slots: loaded.config.limits.active_runs + (isolation?.waiting ?? 0),
      hasTriggers: loaded.catalog.skills.some(({ triggers }) => triggers.length > 0),
    }),
  });
  const loops = createLoops(() => current.services, store.signals, log);
  const app: App = Object.assign(loaded, current.services, {
    ports,
    store,
    parts: current.parts,
    worker,
    loops,
    reload,
    close,
  });
  await runLoadHooks();
  await app.brokenFiles.reportConfigErrors([]);
  return app;

  function wire(settings: Settings, toolbox: Toolbox): Wiring {
    const { tools } = toolbox;
    const parts = createParts(shared, settings.config, tools);
    const runner = createRunner(parts, { ports, env: settings.env, tools, sandbox, isolation });
    return { settings, toolbox, parts, runner, services: createServices(parts) };
  }

  async function runLoadHooks(): Promise<void> {
    // With variables missing, skills may load differently than they do for the bot.
    if (app.missingVariables.length > 0) return;
    for (const [, feature] of featureList) await feature.onLoad?.(app.parts);
  }

  async function reload(edited: Settings): Promise<void> {
    const old = current;
    const settings = keepStateAndSecrets(old.settings, edited);
    const next = isDeepStrictEqual(settings, old.settings)
      ? old
      : wire(settings, await openTools(settings.config, ports));
    try {
      const { config } = next.settings;
      const [tools, oldTools] = [next.toolbox.tools, old.toolbox.tools];
      const catalog = await reloadCatalog(app.catalog, config, tools, checkSyntax, oldTools);
      const missingVariables = await recordSettings(store, config, catalog, isBot);
      current = next;
      Object.assign(app, next.services, { parts: next.parts, config, catalog, missingVariables });
    } finally {
      if (current !== old) retiring = Promise.all([retiring, retire(old)]);
      else if (next !== old) await next.toolbox.close();
    }
    await runLoadHooks();
  }

  /** Closes the old config's connections once the steps that use them have finished. */
  function retire(old: Wiring): Promise<void> {
    return worker
      .handBack()
      .then(() => old.toolbox.close())
      .catch((err: unknown) =>
        log.error({ err }, 'The connections of an old config did not close'),
      );
  }

  async function close(graceMs = 0): Promise<void> {
    await loops.stop();
    await worker.stop(graceMs);
    sandbox.close();
    await Promise.all([retiring, current.toolbox.close()]);
    await store.close();
  }
}

/** Keeps the open store, and the old secrets, which may still be valid and need redacting. */
function keepStateAndSecrets({ config: old }: Settings, { config, env }: Settings): Settings {
  const secrets = [...new Set([...old.secrets, ...config.secrets])];
  return { config: { ...config, state: old.state, secrets }, env };
}
