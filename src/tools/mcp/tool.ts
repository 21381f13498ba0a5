import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { Type, type TObject } from 'typebox';
import type { McpToolConfig, SavedTool } from '../../catalog/index.js';
import { SkillrailError } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import type { Tool } from '../../core/tool.js';
import { count, listOf } from '../../core/wording.js';
import { needsOf } from '../shared/unconfigured.js';
import { schemaChanges } from './changes.js';
import { structuredContentOf } from './exact-results.js';
import type { McpServer } from './server.js';

/** Stands in for a missing snapshot, so that skills load whatever arguments they pass. */
const NO_SNAPSHOT: SavedTool = { description: '', input: { additionalProperties: true } };

export function mcpTool(server: McpServer, allowed: McpToolConfig): Tool {
  const { name, remoteName, effect, saved } = allowed;
  const { description, input, output } = saved ?? NO_SNAPSHOT;
  const { setting, config } = server;
  const text = Type.String({ description: "The answer's text." });
  const data = Type.Unsafe({ description: 'Its structured content.', ...output });
  return {
    name,
    description: description || `${remoteName} of the MCP server "${config.name}".`,
    effect,
    input: { type: 'object', properties: {}, ...input } as TObject,
    output: Type.Object({
      ...(output ? { data, text: Type.Optional(text) } : { text, data: Type.Optional(data) }),
      omitted: Type.Optional(Type.Integer({ description: 'How many parts were not text.' })),
    }),
    main: output ? 'data' : 'text',
    examples: [],
    needs: needsOf(setting, config.missing) ?? (saved ? undefined : `a snapshot of ${setting}`),
    async run(args, { signal }) {
      await assertUnchanged(server, allowed, signal);
      const result = await server.call(remoteName, args as JsonObject, effect, signal);
      const texts = result.content.flatMap(textOf);
      if (result.isError) {
        throw new SkillrailError('failed', `${name} failed: ${server.quote(texts.join(' '))}.`);
      }
      return {
        text: texts.join('\n'),
        data: structuredContentOf(result),
        omitted: result.content.length - texts.length,
      };
    },
    fact: ({ omitted }) =>
      omitted ? `answered; ${count(Number(omitted), 'part')} omitted (not text)` : 'answered',
  };
}

/** Runs before every call, because a server may change its tools while connected. */
async function assertUnchanged(
  server: McpServer,
  { remoteName, saved }: McpToolConfig,
  signal: AbortSignal,
): Promise<void> {
  const subject = `"${remoteName}" of ${server.setting}`;
  const fix = 'Run "skillrail tools snapshot", review the file that it writes, and restart.';
  if (!saved) throw new SkillrailError('not_configured', `${subject} has no snapshot.`, { fix });
  const live = (await server.list(signal)).get(remoteName);
  if (!live) {
    throw new SkillrailError('not_found', `${subject} is no longer offered by its server.`, {
      fix: `Remove it from ${server.setting}.tools, or restore it on the server.`,
    });
  }
  const changes = server.quote(listOf(schemaChanges(saved, live)));
  if (!changes) return;
  throw new SkillrailError('denied', `${subject} has changed since its snapshot: ${changes}.`, {
    fix,
  });
}

function textOf(part: CallToolResult['content'][number]): string[] {
  if (part.type === 'text') return [part.text];
  return part.type === 'resource' && 'text' in part.resource ? [part.resource.text] : [];
}
