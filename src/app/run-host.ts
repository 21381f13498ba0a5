import type { Setup } from '../engine/isolation/protocol.js';
import type { RunHost } from '../engine/isolation/serve.js';
import { CodeSandbox } from '../sandbox/code/index.js';
import { openStore } from '../store/index.js';
import { createParts, newHolder } from './parts.js';
import { completePorts, type Ports } from './ports.js';
import { createRunner } from './runner.js';
import { storeOptions } from './store-options.js';
import { openTools } from './tools.js';

/** What a child process needs to work on its parent's runs. It reads no skill or policy from disk. */
export async function openRunHost(
  { config, env, catalog }: Setup,
  overrides: Partial<Ports>,
): Promise<RunHost> {
  const ports = completePorts(overrides);
  const store = await openStore(config.state, storeOptions(ports));
  const { tools } = await openTools(config, ports);
  const foundation = {
    ports,
    store,
    holder: newHolder(ports),
    catalog: () => catalog,
    isBot: false,
  };
  const parts = createParts(foundation, config, tools);
  const runner = createRunner(parts, { ports, env, tools, sandbox: new CodeSandbox() });
  return { runner, store, log: ports.log };
}
