import {
  asArguments,
  checkOutputsAreFields,
  commonStepFields,
  forbiddenMessage,
  likelyMeant,
  noSuch,
  suggest,
  type CompileContext,
  type OwnFields,
  type ToolStep,
  type YamlNode,
} from '../../catalog/compile/index.js';
import type { Config } from '../../catalog/config.js';
import { dialectOf, sqlDialects, type SqlDialect } from '../../core/sql.js';
import type { ToolSpec } from '../../core/tool.js';
import { checkSql, type Template } from '../../language/index.js';
import { checkArgumentsFit, isTemplate, type Arguments } from './argument-fit.js';

export function compileToolCall(
  node: YamlNode<unknown>,
  context: CompileContext,
): OwnFields<ToolStep> {
  const { vocabulary, action } = context;
  const named = node.at(action === 'call_tool' ? 'tool' : 'action');
  const name = named?.text ?? '';
  const tool = vocabulary.tools.get(name);
  if (!tool && action === 'call_tool') named?.error(noSuch('tool', name, vocabulary.tools.keys()));
  const given = gatherArguments(node, action);
  if (named && tool) {
    checkAllowed(named, context);
    checkArgumentsFit(node, tool, given, context.inputs);
    checkCombination(node, tool, given);
    checkWrittenOut(tool, given);
    checkDatabase(tool, given, context);
  }
  const compiled = compileArguments(tool, given, context);
  if (tool) checkOutputsAreFields(node, Object.keys(tool.output.properties), name);
  return {
    kind: 'tool',
    tool: name,
    ...compiled,
    traits: {
      action: 'call_tool',
      effect: tool?.effect ?? 'unknown',
      call: name,
      tools: [name],
      arguments: { ...compiled.arguments, ...asArguments(compiled.sql) },
    },
  };
}

export function compileArguments(
  tool: ToolSpec | undefined,
  given: Arguments,
  context: CompileContext,
  isDatabaseChosen = false,
): Pick<ToolStep, 'arguments' | 'sql'> {
  const { parser, snippets, vocabulary } = context;
  const isSql = ([name, node]: [string, YamlNode]): boolean =>
    !!tool?.sqlArguments?.includes(name) && typeof node.value === 'string';
  const [sql, plain] = [[...given].filter(isSql), [...given].filter((entry) => !isSql(entry))];
  const compileSql = (name: string, written: YamlNode): Template => {
    const template = parser.sql(written);
    const kind = name === 'where' ? 'condition' : 'query';
    const dialects = dialectsOf(given.get('database'), vocabulary.config, isDatabaseChosen);
    // What `checkSql` finds is reported already.
    if (checkSql(template).length === 0)
      snippets.push({ written, snippet: { kind, dialects, text: template.source } });
    return template;
  };
  return {
    arguments: Object.fromEntries(plain.map(([name, node]) => [name, parser.value(node)])),
    sql: Object.fromEntries(sql.map(([name, node]) => [name, compileSql(name, node)])),
  };
}

/** The SQL dialects that the step may meet. A `{{ }}`, or an agent's model, may name any database. */
function dialectsOf(
  named: YamlNode | undefined,
  { databases }: Config,
  isChosen: boolean,
): SqlDialect[] {
  const all = Object.entries(databases);
  const meant = all.filter(([name, database]) =>
    named ? name === named.text : database.default && !isChosen,
  );
  const found = (meant.length > 0 ? meant : all).map(([, { url }]) => dialectOf(url));
  const isKnown = found.length > 0 && !found.includes(undefined);
  return sqlDialects.filter((dialect) => !isKnown || found.includes(dialect));
}

function gatherArguments(node: YamlNode<unknown>, action: string): Arguments {
  const given = new Map(node.at('inputs')?.entries() as [string, YamlNode][] | undefined);
  if (action === 'call_tool') return given;
  for (const [name, beside] of node.entries()) {
    if (name === 'inputs' || Object.hasOwn(commonStepFields, name)) continue;
    if (given.has(name)) beside.errorAtKey(`"${name}" is also under "inputs". Keep only one.`);
    else given.set(name, beside as YamlNode);
  }
  return given;
}

function checkAllowed(named: YamlNode, { constraints }: CompileContext): void {
  const { allowedTools, forbidden } = constraints;
  if (forbidden.includes(named.text)) {
    named.error(forbiddenMessage(named.text));
  } else if (allowedTools && !allowedTools.includes(named.text)) {
    named.error(`${named.text} is not in this skill's allowed_tools. Add it, or use another tool.`);
  }
}

function checkCombination(node: YamlNode<unknown>, tool: ToolSpec, given: Arguments): void {
  if (node.lost('inputs')) return;
  const known = Object.keys(tool.input.properties);
  // A misspelt name has its own error, so here it counts as the name that was meant.
  const meant = [...given.keys()].map((name) =>
    known.includes(name) ? name : (likelyMeant(name, known) ?? name),
  );
  const problem = tool.combinationProblem?.(meant);
  if (problem) (node.at('inputs') ?? node).errorAtKey(`${tool.name} ${problem}`);
}

export function checkWrittenOut({ authorArguments = [] }: ToolSpec, given: Arguments): void {
  for (const name of authorArguments) {
    const leaves = given.get(name)?.leaves() ?? [];
    for (const { node } of leaves.filter((leaf) => isTemplate(leaf.node)))
      node.error(`"${name}" bounds the call, so it cannot hold a {{ }}. Write it out.`);
  }
}

function checkDatabase(tool: ToolSpec, given: Arguments, { vocabulary }: CompileContext): void {
  const node = tool.name.startsWith('database_') ? given.get('database') : undefined;
  const known = Object.keys(vocabulary.config.databases);
  if (!node?.text || isTemplate(node) || known.includes(node.text)) return;
  const hint = suggest(node.text, known) || 'Add it under "databases" there.';
  node.error(`The config has no database "${node.text}". ${hint}`);
}
