import { resolve } from 'node:path';
import type { Static } from 'typebox';
import type { Variables } from '../env/variables.js';
import type { McpServerSchema } from '../schemas/custom-tools.js';
import type { McpServerConfig, McpToolConfig, Program } from '../settings/custom-tools.js';
import type { YamlNode } from '../yaml/node.js';
import { schemaProblem, toolNameProblem } from './definition.js';
import { readEndpoint } from './endpoint.js';
import { readSnapshot, type Snapshot } from './snapshot.js';

type ServerNode = YamlNode<Static<typeof McpServerSchema>>;

// A bad snapshot is only a warning, since the command that repairs it must load this config.
const TAKE_ONE = 'Run "skillrail tools snapshot".';

export function readMcpServer(
  name: string,
  node: ServerNode,
  variables: Variables,
  folder: string,
): McpServerConfig {
  checkOneTransport(node);
  const transport = node.get('url') ? readEndpoint(node, variables) : readProgram(node, folder);
  const missing = variables.missingIn(node);
  const snapshotFile = resolve(folder, node.get('snapshot')?.text ?? `mcp/${name}.json`);
  const snapshot = readSnapshot(snapshotFile);
  if (typeof snapshot === 'string') node.warnAtKey(`${snapshot} ${TAKE_ONE}`);

  const allowed = node.at('tools');
  const entries = allowed?.isMap
    ? allowed.entries()
    : (allowed?.items() ?? []).map((item) => [item.text, item] as const);
  const tools = entries.map(([remoteName, entry]): McpToolConfig => {
    const localName = entry.at('as')?.text ?? `${name}_${remoteName}`.replace(/\W/g, '_');
    const problem = toolNameProblem(localName);
    if (problem) entry.errorAtKey(`${problem} "as" gives it another name.`);
    return {
      name: localName,
      line: entry.line,
      remoteName,
      effect: entry.at('effect')?.text === 'read' ? 'read' : 'write',
      saved: typeof snapshot === 'string' ? undefined : savedIn(snapshot, remoteName, entry),
    };
  });
  return { name, ...(missing.length === 0 && { transport }), missing, snapshotFile, tools };
}

function savedIn(
  snapshot: Snapshot,
  name: string,
  entry: YamlNode<unknown>,
): McpToolConfig['saved'] {
  const saved = snapshot.get(name);
  const problem = saved && (schemaProblem(saved.input) ?? schemaProblem(saved.output ?? {}));
  if (!saved) entry.warnAtKey(`The snapshot has no tool "${name}". ${TAKE_ONE}`);
  if (problem) entry.warnAtKey(`"${name}" cannot be used, since what was saved of it ${problem}`);
  return problem ? undefined : saved;
}

function checkOneTransport(node: ServerNode): void {
  if (node.lost('url') || node.lost('command')) return;
  if (!node.get('url') === !node.get('command')) {
    return node.errorAtKey('An MCP server takes one of "command" and "url".');
  }
  const [keys, owner] = node.get('url')
    ? [['args', 'env'], 'command']
    : [['auth', 'headers'], 'url'];
  for (const key of keys)
    node.at(key)?.errorAtKey(`"${key}" goes only with "${owner}". Remove it.`);
}

function readProgram(node: ServerNode, cwd: string): Program {
  const env = node.get('env')?.entries() ?? [];
  return {
    command: node.get('command')?.text ?? '',
    args: node.get('args')?.texts() ?? [],
    env: Object.fromEntries(env.map(([name, { text }]) => [name, text])),
    cwd,
  };
}
