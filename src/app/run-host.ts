import type { Setup } from '../engine/isolation/protocol.js';
import type { RunHost } from '../engine/isolation/serve.js';
import { CodeSandbox } from '../sandbox/code/index.js';
import { openStore } from '../store/index.js';
import { createParts, processParts } from './parts.js';
import { completePorts, type Ports } from './ports.js';
import { createRunner } from './runner.js';
import { storeOptions } from './store-options.js';
import { openTools } from './tools.js';

/** Sets up a child process to work on its parent's runs, with the parent's skills and policies. */
export async function openRunHost(
  { config, env, catalog }: Setup,
  overrides: Partial<Ports>,
): Promise<RunHost> {
  const ports = completePorts(overrides);
  const store = await openStore(config.state, storeOptions(ports));
  const { tools } = await openTools(config, ports);
  const parts = createParts(
    processParts(ports, store, () => catalog),
    config,
    tools,
  );
  const runner = createRunner(parts, { ports, env, tools, sandbox: new CodeSandbox() });
  return { runner, store, log: ports.log };
}
