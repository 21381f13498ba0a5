import { Type, type Static } from 'typebox';
import {
  checkUnique,
  derivedText,
  noSuch,
  suggest,
  type AgentTool,
  type CompileContext,
  type Written,
  type YamlNode,
} from '../../catalog/compile/index.js';
import { argumentSchema } from '../../catalog/json-schema/arguments.js';
import type { Json } from '../../core/json.js';
import type { ToolSpec } from '../../core/tool.js';
import { listOf } from '../../core/wording.js';
import { checkWrittenOut, compileArguments } from '../tool/compile.js';
import type { AgentToolSchema } from './schema.js';

type Entry = YamlNode<Static<typeof AgentToolSchema>>;

/** The tools of an agent's file that the skill allows too. `agent` is where the step names it. */
export function compileAgentTools(
  list: YamlNode<unknown> | undefined,
  agent: Written,
  context: CompileContext,
): AgentTool[] {
  const { vocabulary, constraints } = context;
  const entries = entriesOf(list);
  if (list?.isList) checkUnique(list.items().map(nameIn), 'tool');

  return entries.flatMap(({ name, entry }) => {
    const tool = vocabulary.tools.get(name.text);
    if (!tool) {
      name.error(noSuch('tool', name.text, vocabulary.tools.keys()));
      return [];
    }
    if (tool.effect === 'write') {
      name.error(`${tool.name} writes, and an agent only reads. Make the write a step of a skill.`);
      return [];
    }
    const granted = compileTool(tool, name, entry, context);
    const { allowedTools, forbidden } = constraints;
    if (!forbidden.includes(tool.name) && (allowedTools?.includes(tool.name) ?? true))
      return granted;
    agent.warn(`This skill does not allow ${tool.name}, so the agent goes without it.`);
    return [];
  });
}

/** A list, or names between commas, as Claude Code writes them. */
function entriesOf(list: YamlNode<unknown> | undefined): { name: Written; entry?: Entry }[] {
  if (list && !list.isList)
    return (list.text.match(/[^\s,]+/g) ?? []).map((name) => ({ name: derivedText(list, name) }));
  return (list?.items() ?? []).flatMap((item) => {
    const name = nameIn(item);
    return name ? { name, entry: item as Entry } : [];
  });
}

function nameIn(item: YamlNode<unknown>): YamlNode<unknown> | undefined {
  return item.isMap ? item.at('name') : item;
}

function compileTool(
  tool: ToolSpec,
  name: Written,
  entry: Entry | undefined,
  context: CompileContext,
): AgentTool {
  const known = Object.keys(argumentSchema(tool).properties ?? {});
  const pinned = new Map(entry?.get('with')?.entries() as [string, YamlNode][] | undefined);
  const limited = (entry?.get('one_of')?.entries() ?? []) as [string, YamlNode<Json[]>][];
  const authorsOwn = [...(tool.sqlArguments ?? []), ...(tool.authorArguments ?? [])];

  for (const [argument, node] of [...pinned, ...limited]) {
    if (!known.includes(argument))
      node.errorAtKey(`${tool.name} has no argument "${argument}". ${suggest(argument, known)}`);
  }
  checkWrittenOut(tool, pinned);
  for (const [argument, node] of limited) {
    if (pinned.has(argument)) node.errorAtKey(`"${argument}" is also under "with". Keep only one.`);
    else if (authorsOwn.includes(argument))
      node.errorAtKey(`A model never chooses "${argument}". Give it under "with".`);
  }
  checkSqlIsBounded(tool, pinned, name);

  const free = entry?.get('model_writes')?.items() ?? [];
  for (const argument of free.filter(({ text }) => !tool.patternArguments?.includes(text)))
    argument.error(`"${argument.text}" is not a query or a pattern of ${tool.name}. Remove it.`);
  const choices = Object.fromEntries(limited.map(([argument, { value }]) => [argument, value]));
  const modelWrites = free.map(({ text }) => text);
  const settled = [...pinned.keys(), ...Object.keys(choices), ...modelWrites];
  if (hasQueryLanguage(tool) && !settled.includes('query')) {
    name.error(
      `What a model gives is a value, and never a query. Write the "query" of ${tool.name} under "with" or "one_of", or let the agent read all that the tool can: { name: ${tool.name}, model_writes: [query] }.`,
    );
  }

  return {
    tool: tool.name,
    ...compileArguments(tool, pinned, context, !pinned.has('database')),
    withheld: [...new Set([...pinned.keys(), ...authorsOwn])],
    choices,
    modelWrites,
  };
}

/** Whether the tool's `query` is text such as PromQL, and not a structure. */
function hasQueryLanguage({ patternArguments = [], input }: ToolSpec): boolean {
  return patternArguments.includes('query') && Type.IsString(input.properties.query);
}

/** The author must write the SQL, or set every bound on the SQL that the model writes. */
function checkSqlIsBounded(tool: ToolSpec, pinned: Map<string, YamlNode>, name: Written): void {
  const ways = [tool.sqlArguments, tool.authorArguments].filter((way) => way !== undefined);
  if (!tool.sqlArguments || ways.some((way) => way.every((argument) => pinned.has(argument))))
    return;
  const named = ways.map((way) => listOf(way.map((argument) => `"${argument}"`)));
  name.error(`An agent's ${tool.name} needs bounds. Under "with", give ${named.join(', or ')}.`);
}
