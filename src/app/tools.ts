import type { Config, Environment, McpServerConfig } from '../catalog/index.js';
import type { Tool, ToolSpec } from '../core/tool.js';
import { proxiedFetch, type Toolbox } from '../tools/index.js';
import { surveyMcpServer, type Survey } from '../tools/mcp/survey.js';
import { loadToolbox } from '../tools/toolbox.js';
import { defaultPorts, type Ports } from './ports.js';

export * from '../models/probes.js';
export * from '../tools/probes.js';

export async function openTools(config: Config, ports: Ports): Promise<Toolbox> {
  const toolbox = await loadToolbox(config, ports);
  return { tools: [...toolbox.tools, ...ports.tools], close: () => toolbox.close() };
}

export async function loadToolSpecs(config: Config): Promise<ToolSpec[]> {
  return (await loadToolbox(config, defaultPorts)).tools;
}

/** Compares an MCP server's current tools with its snapshot. */
export function surveyMcp(
  config: Config,
  server: McpServerConfig,
  env: Environment,
): Promise<Survey> {
  return surveyMcpServer(config, server, proxiedFetch(env));
}

/** Tools that cannot run, for working out what a policy would see of a call. */
export interface Inspector {
  tools: Omit<Tool, 'run' | 'recover'>[];
  close(): Promise<void>;
}

export function openInspector(config: Config): Promise<Inspector> {
  return loadToolbox(config, defaultPorts);
}
