import { basename } from 'node:path';
import type { Config, Environment } from '../catalog/index.js';
import { known, notContacted, skipped, type Probe } from '../core/probe.js';
import { declaredProbe } from './declared/probe.js';
import type { ConnectorPorts } from './http/index.js';
import { environmentProbes } from './http/probe.js';
import { connectors } from './index.js';
import { mcpProbe } from './mcp/probe.js';

export { databaseProbes } from './database/probe.js';
export { serviceProbes } from './service-probes.js';

/** The `doctor` probes for the connectors and custom tools that the config names. */
export function connectorProbes(
  config: Config,
  ports: ConnectorPorts & { env: Environment },
): Probe[] {
  const { http, mcp, modules } = config.customTools;
  const ownCode = skipped('It is your own code, so none of its tools was called.');
  return [
    ...connectors.flatMap((connector) => environmentProbes(connector, config, ports)),
    ...mcp.map((server) => mcpProbe(server, config, ports.fetch)),
    ...http.map((tool) => declaredProbe(tool, config, ports)),
    ...modules.map(({ file, missing }) =>
      known(basename(file), missing.length > 0 ? notContacted(missing) : ownCode),
    ),
  ];
}
