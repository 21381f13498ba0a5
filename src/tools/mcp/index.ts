import type { Config } from '../../catalog/index.js';
import type { Fetch } from '../../core/ports.js';
import type { Tool } from '../../core/tool.js';
import { McpServer } from './server.js';
import { mcpTool } from './tool.js';

/** Creates the allowed tools of every server from their snapshots. */
export function mcpTools(config: Config, fetch: Fetch): { tools: Tool[]; close(): Promise<void> } {
  const servers = config.customTools.mcp.map((server) => new McpServer(server, config, fetch));
  return {
    tools: servers.flatMap((server) => server.config.tools.map((tool) => mcpTool(server, tool))),
    async close() {
      await Promise.all(servers.map((server) => server.close()));
    },
  };
}
