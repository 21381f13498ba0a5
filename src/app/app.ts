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
import { createParts, newHolder } from './parts.js';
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

/** The bot records its settings as the ones in force. A command does too, unless its shell lacks variables that the bot has. */
export type Use = 'bot' | 'command';

/** Read its services, config and catalog at each use: a reload replaces them. */
export interface App extends Reader {
  /** For a command, the config's variables that the bot has and this shell does not. */
  lackedVariables: string[];
  /** Idle until told to `serve`, or to `settle` one run. */
  worker: Worker;
  /** Idle until told to `start`. */
  loops: Loops;
  /** What the current services were made from. */
  parts: ServiceParts;
  /** Reads the skills and policies again, under these settings. One call at a time. If it throws, nothing has changed. */
  reload(settings: Settings): Promise<void>;
  /** Gives running steps this long to finish. */
  close(graceMs?: number): Promise<void>;
}

/** All that depends on the config, and so is built again when it changes. */
interface Assembly {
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
  // A command is run to try the files as they are, so it gets their errors and no old version.
  const catalog = isBot
    ? await restoreLastGood(store, onDisk, config, vocabularyOf(config, toolbox.tools))
    : onDisk;
  const lackedVariables = await recordSettings(store, config, catalog, isBot);
  const loaded = { config, catalog, lackedVariables };

  const holder = newHolder(ports);
  const foundation = { ports, store, holder, catalog: () => loaded.catalog, isBot };
  const sandbox = new CodeSandbox();
  const setup = (): Setup => ({ ...current.settings, catalog: loaded.catalog });
  const isolation =
    ports.isolationEntry && new Isolation({ ...ports, entry: ports.isolationEntry, setup });
  let current = assemble({ config, env }, toolbox);
  let retiring: Promise<unknown> = Promise.resolve();

  const worker = new Worker({
    store,
    holder,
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
  await announceLoad();
  await app.brokenFiles.reportConfigErrors([]);
  return app;

  function assemble(settings: Settings, toolbox: Toolbox): Assembly {
    const { tools } = toolbox;
    const parts = createParts(foundation, settings.config, tools);
    const runner = createRunner(parts, { ports, env: settings.env, tools, sandbox, isolation });
    return { settings, toolbox, parts, runner, services: createServices(parts) };
  }

  async function announceLoad(): Promise<void> {
    // A shell that lacks variables does not see the skills as the bot does.
    if (app.lackedVariables.length > 0) return;
    for (const [, feature] of featureList) await feature.onLoad?.(app.parts);
  }

  async function reload(edited: Settings): Promise<void> {
    const old = current;
    const settings = carriedOver(old.settings, edited);
    const next = isDeepStrictEqual(settings, old.settings)
      ? old
      : assemble(settings, await openTools(settings.config, ports));
    try {
      const { config } = next.settings;
      const [tools, oldTools] = [next.toolbox.tools, old.toolbox.tools];
      const catalog = await reloadCatalog(app.catalog, config, tools, checkSyntax, oldTools);
      const lackedVariables = await recordSettings(store, config, catalog, isBot);
      current = next;
      Object.assign(app, next.services, { parts: next.parts, config, catalog, lackedVariables });
    } finally {
      if (current !== old) retiring = Promise.all([retiring, retire(old)]);
      else if (next !== old) await next.toolbox.close();
    }
    await announceLoad();
  }

  /** The steps under way keep the connections that they began with. */
  function retire(old: Assembly): Promise<void> {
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

/** The store stays open, and a secret that was replaced may still be good. */
function carriedOver({ config: old }: Settings, { config, env }: Settings): Settings {
  const secrets = [...new Set([...old.secrets, ...config.secrets])];
  return { config: { ...config, state: old.state, secrets }, env };
}
