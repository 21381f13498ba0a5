import type { Config, Environment, McpServerConfig } from '../catalog/index.js';
import type { Tool, ToolSpec } from '../core/tool.js';
import { proxiedFetch, type Toolbox } from '../tools/index.js';
import { surveyMcpServer, type Survey } from '../tools/mcp/survey.js';
import { loadToolbox } from '../tools/toolbox.js';
import { defaultPorts, type Ports } from './ports.js';

export * from '../models/probes.js';
export * from '../tools/probes.js';

/** The config's tools, and those that the ports add. */
export async function openTools(config: Config, ports: Ports): Promise<Toolbox> {
  const toolbox = await loadToolbox(config, ports);
  return { tools: [...toolbox.tools, ...ports.tools], close: () => toolbox.close() };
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
