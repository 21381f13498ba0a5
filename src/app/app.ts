import { isDeepStrictEqual } from 'node:util';
import { defaultPorts, type Ports } from './ports.js';
import {
  compileForRun,
  loadCatalog,
  loadCheckedCatalog,
  reloadCatalog,
  vocabularyOf,
} from './catalog.js';
import {
  DiagnosticsError,
  readVariable,
  type Catalog,
  type Config,
  type Diagnostic,
  type Environment,
  type McpServerConfig,
  type SkillSource,
} from '../catalog/index.js';
import { Secrets } from '../core/secrets.js';
import type { Tool, ToolSpec } from '../core/tool.js';
import { Isolation } from '../engine/isolation/index.js';
import type { Setup } from '../engine/isolation/protocol.js';
import type { RunHost } from '../engine/isolation/serve.js';
import { Runner } from '../engine/runner.js';
import { LEASE_MS, Worker } from '../engine/worker.js';
import { Gateway } from '../gateway/gateway.js';
import { Masker } from '../gateway/masking/masker.js';
import { Screen } from '../gateway/masking/screen.js';
import { Roles } from '../gateway/roles.js';
import { createModels } from '../models/index.js';
import { CodeSandbox } from '../sandbox/code.js';
import { createAudit } from '../service/audit.js';
import { createAutonomy, demoteChangedSteps } from '../service/autonomy.js';
import { reportBrokenFiles, reportRefusedConfig } from '../service/breakages.js';
import { createHeldStarts } from '../service/held-starts.js';
import { createHome } from '../service/home.js';
import { createInsights, recordSkills } from '../service/insights.js';
import { recordLastGood, restoreLastGood } from '../service/last-good.js';
import { pastRuns } from '../service/past-runs.js';
import { createPauses } from '../service/pauses.js';
import { createRetention } from '../service/retention.js';
import { createRuns } from '../service/runs.js';
import type { Service } from '../service/service.js';
import { recordSettings } from '../service/settings.js';
import { createSkills } from '../service/skills.js';
import { outboxChat } from '../slack/delivery/chat.js';
import { openStore, readStore, type Store } from '../store/index.js';
import type { Holder } from '../store/leases.js';
import { proxiedFetch, type Toolbox } from '../tools/index.js';
import { surveyMcpServer, type Survey } from '../tools/mcp/survey.js';
import { loadToolbox } from '../tools/toolbox.js';
import type { TriggerParts } from '../triggers/alerts.js';
import { Triggers } from '../triggers/triggers.js';
import { runHooks } from './run-hooks.js';
import { stepKinds } from './step-kinds.js';

export * from '../models/probes.js';
export * from '../tools/probes.js';

export type { Ports };

export interface Settings {
  config: Config;
  env: Environment;
}

/**
 * What a process does with the state. The bot's settings are the ones in force. A command's are too,
 * unless its shell lacks variables that the bot has. A reader changes nothing.
 */
export type Use = 'bot' | 'command' | 'reader';

/** Read its service, config and catalog at each use: a reload replaces them. */
export interface App extends Service {
  config: Config;
  catalog: Catalog;
  ports: Ports;
  store: Store;
  /** For a command, the config's variables that the bot has and this shell does not. */
  lackedVariables: string[];
  /** Idle until told to `serve`, or to `settle` one run. */
  worker: Worker;
  /** Stores what it receives at once, and acts on it once told to `serve` or to `work`. */
  triggers: Triggers;
  /** Reads the skills and policies again, under these settings. One call at a time. If it throws, nothing has changed. */
  reload(settings: Settings): Promise<void>;
  /** Has a bot's admins told of the errors that kept an edited config out. With none, that is over. */
  reportConfigErrors(errors: Diagnostic[]): Promise<void>;
  /** Gives running steps this long to finish. */
  close(graceMs?: number): Promise<void>;
}

export function completePorts(overrides: Partial<Ports>): Ports {
  const fetch = overrides.fetch ?? proxiedFetch(overrides.env ?? {});
  return { ...defaultPorts, ...overrides, fetch };
}

/** Descriptions of the tools, for reading skills without running them. */
export async function loadToolSpecs(config: Config): Promise<ToolSpec[]> {
  return (await loadToolbox(config, defaultPorts)).tools;
}

/** What an MCP server offers now, against its snapshot. */
export function surveyMcp(
  config: Config,
  server: McpServerConfig,
  env: Environment,
): Promise<Survey> {
  return surveyMcpServer(config, server, proxiedFetch(env));
}

/** The tools without their means to act: enough to learn what a policy would see of a call. */
export interface Inspector {
  tools: Omit<Tool, 'run' | 'recover'>[];
  close(): Promise<void>;
}

export function openInspector(config: Config): Promise<Inspector> {
  return loadToolbox(config, defaultPorts);
}

/** All that depends on the config, and so is built again when it changes. */
interface Assembly {
  settings: Settings;
  tools: Tool[];
  parts: TriggerParts;
  runner: Runner;
  service: Service;
  close: () => Promise<void>;
}

/** What outlasts a reload. */
interface Foundation {
  ports: Ports;
  store: Store;
  sandbox: CodeSandbox;
  holder: Holder;
  catalog: () => Catalog;
  isolation?: Isolation;
}

export async function createApp(
  config: Config,
  overrides: Partial<Ports> = {},
  use: Use = 'bot',
): Promise<App> {
  const ports = completePorts(overrides);
  const { clock, ids, log, env } = ports;

  const toolbox = await openTools(config, ports);
  let catalog =
    use === 'reader'
      ? loadCatalog(config, toolbox.tools)
      : await loadCheckedCatalog(config, toolbox.tools, ports.checkSyntax);
  if (catalog.policiesBroken) throw new DiagnosticsError(catalog.diagnostics);
  const open = use === 'reader' ? readStore : openStore;
  const store = await open(config.state, clock, readVariable(env, 'SKILLRAIL_AUDIT_KEY'));
  // A command is run to try the files as they are, so it gets their errors and no old version.
  if (use === 'bot')
    catalog = await restoreLastGood(store, catalog, config, vocabularyOf(config, toolbox.tools));
  let lackedVariables =
    use === 'reader' ? [] : await recordSettings(store, config, catalog, use === 'bot');

  const holder = { owner: ids.next(), forMs: LEASE_MS };
  const sandbox = new CodeSandbox();
  const setup = (): Setup => ({ ...current.settings, catalog });
  const isolation =
    ports.isolationEntry && new Isolation({ ...ports, entry: ports.isolationEntry, setup });
  const foundation = { ports, store, sandbox, holder, catalog: () => catalog, isolation };
  let current = assemble(foundation, { config, env }, toolbox);
  const noteSkills = async (): Promise<void> => {
    if (use === 'reader' || lackedVariables.length > 0) return;
    await demoteChangedSteps(current.parts);
    await recordSkills(current.parts);
    if (use !== 'bot') return;
    await recordLastGood(current.parts);
    await reportBrokenFiles(current.parts);
  };
  const reportConfigErrors = async (errors: Diagnostic[]): Promise<void> => {
    if (use === 'bot') await reportRefusedConfig(current.parts, errors);
  };
  await noteSkills();
  await reportConfigErrors([]);
  const worker = new Worker({
    store,
    holder,
    clock,
    log,
    runner: () => current.runner,
    capacity: () => ({
      places: current.settings.config.limits.active_runs + (isolation?.waiting ?? 0),
      hasTriggers: current.parts.catalog().skills.some(({ triggers }) => triggers.length > 0),
    }),
  });
  const triggers = new Triggers(() => current.parts, log);
  let retiring: Promise<unknown> = Promise.resolve();

  /** The steps under way keep the connections that they began with. */
  const retire = (old: Assembly): Promise<void> =>
    worker
      .handBack()
      .then(old.close)
      .catch((err: unknown) =>
        log.error({ err }, 'The connections of an old config did not close'),
      );

  async function reload(edited: Settings): Promise<void> {
    const old = current;
    const settings = carriedOver(old.settings, edited);
    const next = isDeepStrictEqual(settings, old.settings)
      ? old
      : assemble(foundation, settings, await openTools(settings.config, ports));
    try {
      const reloaded = await reloadCatalog(
        catalog,
        settings.config,
        next.tools,
        ports.checkSyntax,
        old.tools,
      );
      lackedVariables = await recordSettings(store, settings.config, reloaded, use === 'bot');
      [current, catalog] = [next, reloaded];
    } finally {
      if (current !== old) retiring = Promise.all([retiring, retire(old)]);
      else if (next !== old) await next.close();
    }
    await noteSkills();
  }

  return {
    get skills() {
      return current.service.skills;
    },
    get runs() {
      return current.service.runs;
    },
    get held() {
      return current.service.held;
    },
    get audit() {
      return current.service.audit;
    },
    get autonomy() {
      return current.service.autonomy;
    },
    get insights() {
      return current.service.insights;
    },
    get pauses() {
      return current.service.pauses;
    },
    get home() {
      return current.service.home;
    },
    get retention() {
      return current.service.retention;
    },
    get config() {
      return current.settings.config;
    },
    get catalog() {
      return catalog;
    },
    get lackedVariables() {
      return lackedVariables;
    },
    ports,
    store,
    worker,
    triggers,
    reload,
    reportConfigErrors,
    async close(graceMs = 0) {
      await triggers.stop();
      await worker.stop(graceMs);
      sandbox.close();
      await Promise.all([retiring, current.close()]);
      await store.close();
    },
  };
}

/** What a child process needs to work on its parent's runs. It reads no skill or policy from disk. */
export async function openRunHost(
  { config, env, catalog }: Setup,
  overrides: Partial<Ports>,
): Promise<RunHost> {
  const ports = completePorts(overrides);
  const store = await openStore(
    config.state,
    ports.clock,
    readVariable(env, 'SKILLRAIL_AUDIT_KEY'),
  );
  const holder = { owner: ports.ids.next(), forMs: LEASE_MS };
  const foundation = { ports, store, sandbox: new CodeSandbox(), holder, catalog: () => catalog };
  const { runner } = assemble(foundation, { config, env }, await openTools(config, ports));
  return { runner, store, log: ports.log };
}

async function openTools(config: Config, ports: Ports): Promise<Toolbox> {
  const toolbox = await loadToolbox(config, ports);
  return { tools: [...toolbox.tools, ...ports.tools], close: () => toolbox.close() };
}

/** The store stays open, and a secret that was replaced may still be good. */
function carriedOver({ config: old }: Settings, { config, env }: Settings): Settings {
  const secrets = [...new Set([...old.secrets, ...config.secrets])];
  return { config: { ...config, state: old.state, secrets }, env };
}

function assemble(foundation: Foundation, settings: Settings, toolbox: Toolbox): Assembly {
  const { ports, store, sandbox, holder, catalog, isolation } = foundation;
  const { clock, ids, directory, observe, revise = (skill) => skill } = ports;
  const { config, env } = settings;
  const { limits, timezone } = config;
  const tools = new Map(toolbox.tools.map((tool) => [tool.name, tool]));
  const secrets = new Secrets(config.secrets);
  const roles = new Roles(config.roles, directory, ports.log);
  const hasStandIns = !!ports.intercept;
  const parts = {
    config,
    catalog,
    store,
    roles,
    secrets,
    clock,
    ids,
    holder,
    tools: toolbox.tools,
    compile: (source: SkillSource) => compileForRun(source, config, toolbox.tools),
    hasStandIns,
    directory,
    conversations: ports.conversations,
  };

  const hooks = runHooks(store);
  const gateway = new Gateway({
    tools,
    models: ports.models ?? createModels(config.models, ports.fetch, config.limits),
    modelConfigs: config.models,
    masker: new Masker(config.masking, secrets),
    screen: new Screen(config.masking.block, secrets),
    sandbox,
    chat: ports.chat(outboxChat(store.outbox), store),
    pastRuns: (asking, reader, skills) => pastRuns(parts, asking, reader, skills),
    readThread: ports.readThread,
    conversations: ports.conversations,
    policies: () => catalog().policies,
    runs: store.runs,
    hooks,
    intercept: ports.intercept,
    hindsight: ports.hindsight,
    roles,
    secrets,
    limits,
    timezone,
    clock,
    env,
  });
  const runner = new Runner({
    gateway,
    stepKinds,
    hooks,
    tools,
    store,
    roles,
    secrets,
    limits,
    clock,
    observe,
    isolation,
    compile: (source) => revise(parts.compile(source)),
  });
  const service = {
    skills: createSkills(parts),
    runs: createRuns(parts),
    held: createHeldStarts(parts),
    audit: createAudit(parts),
    autonomy: createAutonomy(parts),
    insights: createInsights(parts),
    pauses: createPauses(parts),
    home: createHome(parts),
    retention: createRetention(parts),
  };
  return { ...toolbox, settings, parts, runner, service };
}
