import type {
  Config,
  McpServerConfig,
  McpToolConfig,
  SavedTool,
  Snapshot,
} from '../../catalog/index.js';
import { SkillrailError } from '../../core/errors.js';
import type { Fetch } from '../../core/ports.js';
import { didYouMean, listOf } from '../../core/wording.js';
import { schemaChanges } from './changes.js';
import { McpServer } from './server.js';

export interface Survey {
  snapshot: Snapshot;
  /** One sentence for each difference from the saved snapshot. */
  changes: string[];
}

/** Fetches the current definitions of a server's allowed tools, without calling any. */
export async function surveyMcpServer(
  project: Config,
  config: McpServerConfig,
  fetch: Fetch,
  signal = AbortSignal.timeout(project.limits.tool_timeout * 1000),
): Promise<Survey> {
  const offered = await listWithinLimit(new McpServer(config, project, fetch), signal);
  const survey: Survey = { snapshot: new Map(), changes: [] };
  for (const allowed of config.tools) {
    const { remoteName } = allowed;
    const live = offered.get(remoteName);
    if (!live) {
      const names = [...offered.keys()];
      throw new SkillrailError('not_found', `mcp.${config.name} has no tool "${remoteName}".`, {
        fix: didYouMean(remoteName, names) ?? `It offers ${listOf(names) || 'none'}.`,
      });
    }
    survey.snapshot.set(remoteName, live);
    survey.changes.push(...describeChange(allowed, live));
  }
  return survey;
}

async function listWithinLimit(server: McpServer, signal: AbortSignal): Promise<Snapshot> {
  try {
    return await server.list(signal);
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new SkillrailError('timeout', `${server.setting} did not list its tools in time.`, {
      fix: 'Check that it speaks MCP, or raise limits.tool_timeout.',
    });
  } finally {
    await server.close();
  }
}

function describeChange({ remoteName, saved }: McpToolConfig, live: SavedTool): string[] {
  if (!saved) return [`${remoteName} is new.`];
  const reworded = saved.description === live.description ? [] : ['description'];
  const changes = [...reworded, ...schemaChanges(saved, live)];
  return changes.length > 0 ? [`${remoteName} has changed: ${listOf(changes)}.`] : [];
}
