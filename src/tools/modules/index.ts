import { pathToFileURL } from 'node:url';
import { errorAtLine, type Config, type ToolModuleConfig } from '../../catalog/index.js';
import { messageOf } from '../../core/errors.js';
import type { Fetch } from '../../core/ports.js';
import { Secrets } from '../../core/secrets/index.js';
import type { Tool } from '../../core/tool.js';
import { TOOL_MARK, type ToolDefinition } from '../../core/tool-definition.js';
import { adapt } from './adapt.js';
import { definitionProblems } from './check.js';

export interface ModuleTool {
  tool: Tool;
  /** The config line that names the tool's module. */
  line: number;
}

/** Imports the config's `tool_modules`. Throws `DiagnosticsError`. */
export async function loadToolModules(config: Config, fetch: Fetch): Promise<ModuleTool[]> {
  const tools: ModuleTool[] = [];
  for (const module of config.customTools.modules) {
    for (const definition of await definitionsIn(module, config)) {
      tools.push({ tool: adapt(definition, module, fetch), line: module.line });
    }
  }
  return tools;
}

async function definitionsIn(
  { file, line }: ToolModuleConfig,
  config: Config,
): Promise<ToolDefinition[]> {
  const fault = (problem: string): Error =>
    errorAtLine(config.file, line, new Secrets(config.secrets).redactText(problem));
  const exported = (await import(pathToFileURL(file).href).catch((error: unknown) => {
    throw fault(`${file} cannot be imported: ${messageOf(error)}`);
  })) as Record<string, unknown>;

  const definitions = [...new Set(Object.values(exported).flat())].filter(isMarked);
  if (definitions.length === 0) {
    throw fault(`${file} exports no tool. Export defineTool({ … }), imported from "skillrail".`);
  }
  for (const definition of definitions) {
    const problems = definitionProblems(definition);
    const subject =
      typeof definition.name === 'string' ? `The tool "${definition.name}"` : 'A tool';
    if (problems.length > 0) throw fault(`${subject} in ${file} is invalid. ${problems.join(' ')}`);
  }
  return definitions as unknown as ToolDefinition[];
}

function isMarked(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && TOOL_MARK in value;
}
