import { errorAtLine, type Config } from '../catalog/index.js';
import { declaredTool } from './declared/index.js';
import type { ConnectorPorts } from './http/index.js';
import { builtInTools, type Toolbox } from './index.js';
import { mcpTools } from './mcp/index.js';
import { loadToolModules, type ModuleTool } from './modules/index.js';

/** Loads every tool of a project. Imports the tool modules, but opens no connection. */
export async function loadToolbox(config: Config, ports: ConnectorPorts): Promise<Toolbox> {
  return openToolbox(config, ports, await loadToolModules(config, ports.fetch));
}

/** Combines the built-in tools, the config's HTTP and MCP tools, and the modules' tools. */
export function openToolbox(
  config: Config,
  ports: ConnectorPorts,
  fromModules: ModuleTool[] = [],
): Toolbox {
  const { http, mcp } = config.customTools;
  const builtIn = builtInTools(config, ports);
  assertDistinct(config, builtIn, [
    ...http,
    ...mcp.flatMap(({ tools }) => tools),
    ...fromModules.map(({ tool, line }) => ({ name: tool.name, line })),
  ]);
  const servers = mcpTools(config, ports.fetch);
  return {
    tools: [
      ...builtIn.tools,
      ...http.map((declared) => declaredTool(declared, config.secrets, ports)),
      ...servers.tools,
      ...fromModules.map(({ tool }) => tool),
    ],
    async close() {
      await Promise.all([builtIn.close(), servers.close()]);
    },
  };
}

/** Policies match tools by name, so a duplicate would inherit the first one's permissions. */
function assertDistinct(
  { file }: Config,
  builtIn: Toolbox,
  added: { name: string; line: number }[],
): void {
  const owners = new Map(builtIn.tools.map(({ name }) => [name, 'a built-in tool']));
  for (const { name, line } of added) {
    const owner = owners.get(name);
    if (owner) throw errorAtLine(file, line, `"${name}" already names ${owner}. Rename this one.`);
    owners.set(name, `the tool from line ${line}`);
  }
}
