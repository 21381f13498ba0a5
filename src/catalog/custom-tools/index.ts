import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Static, TObject } from 'typebox';
import type { JsonObject } from '../../core/json.js';
import type { Variables } from '../env/variables.js';
import type { customToolFields } from '../schemas/custom-tools.js';
import type { CustomToolsConfig, ToolModuleConfig } from '../settings/custom-tools.js';
import type { YamlNode } from '../yaml/node.js';
import { readHttpTool } from './read-http-tool.js';
import { readMcpServer } from './read-mcp-server.js';

export function readCustomTools(
  root: YamlNode<Partial<Static<TObject<typeof customToolFields>>>>,
  variables: Variables,
  folder: string,
): CustomToolsConfig {
  const [tools, servers] = [root.get('tools')?.entries(), root.get('mcp')?.entries()];
  const modules = root.get('tool_modules')?.items();
  return {
    http: tools?.map(([name, node]) => readHttpTool(name, node, variables)) ?? [],
    mcp: servers?.map(([name, node]) => readMcpServer(name, node, variables, folder)) ?? [],
    modules: modules?.map((node) => readModule(node, variables, folder)) ?? [],
  };
}

function readModule(
  node: YamlNode<unknown>,
  variables: Variables,
  folder: string,
): ToolModuleConfig {
  const path = node.at('path') ?? node;
  const file = resolve(folder, path.text);
  if (!existsSync(file)) path.error(`${file} does not exist. Create it, or correct the path.`);
  return {
    file,
    line: path.line,
    settings: (node.at('settings')?.value ?? {}) as JsonObject,
    missing: variables.missingIn(node),
  };
}
