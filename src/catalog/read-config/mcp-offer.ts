import type { Static } from 'typebox';
import type { Config } from '../config.js';
import type { ConfigSchema } from '../schemas/config.js';
import type { Variables } from '../env/variables.js';
import type { YamlNode } from '../yaml/node.js';

export function readMcpOffer(
  root: YamlNode<Static<typeof ConfigSchema>>,
  variables: Variables,
): Pick<Config, 'mcpServer'> {
  const runAs = variables.ifSet(root.get('mcp_server')?.get('run_as'));
  return runAs ? { mcpServer: { runAs: runAs.text } } : {};
}
