import type { Environment } from '../catalog/index.js';
import type { Tool } from '../core/tool.js';
import type { Isolation } from '../engine/isolation/index.js';
import { Runner } from '../engine/runner.js';
import { Gateway } from '../gateway/gateway.js';
import { Masker } from '../gateway/masking/masker.js';
import { Screen } from '../gateway/masking/screen.js';
import { createModels } from '../models/index.js';
import type { CodeSandbox } from '../sandbox/code/index.js';
import type { ServiceParts } from '../service/parts.js';
import { pastRuns } from '../service/past-runs.js';
import { outboxChat } from '../slack/delivery/chat.js';
import { featureList } from './features.js';
import type { Ports } from './ports.js';
import { stepKinds } from './step-kinds.js';

interface RunnerOptions {
  ports: Ports;
  env: Environment;
  tools: Tool[];
  sandbox: CodeSandbox;
  isolation?: Isolation;
}

export function createRunner(parts: ServiceParts, options: RunnerOptions): Runner {
  const { config, catalog, store, roles, secrets, clock } = parts;
  const { ports, env, sandbox, isolation } = options;
  const { observe, revise = (skill) => skill } = ports;
  const { limits, timezone } = config;
  const tools = new Map(options.tools.map((tool) => [tool.name, tool]));
  const hooks = featureList.flatMap(([, feature]) => feature.hooks?.(parts) ?? []);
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
    replayLog: ports.replayLog,
    roles,
    secrets,
    limits,
    timezone,
    clock,
    env,
  });
  return new Runner({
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
}
