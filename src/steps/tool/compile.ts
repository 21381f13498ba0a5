import { dialectOf, sqlDialects, type SqlDialect } from '../../core/sql.js';
import type { ToolSpec } from '../../core/tool.js';
import { listOf } from '../../core/wording.js';
import { checkSql, type Template } from '../../language/index.js';
import type { Config } from '../../catalog/config.js';
import { commonStepFields } from '../../catalog/schemas/step.js';
import type { ToolStep } from '../../catalog/skill.js';
import { likelyMeant, noSuch, suggest } from '../../catalog/suggest.js';
import type { YamlNode } from '../../catalog/yaml/node.js';
import { checkArgumentsFit, isTemplate, type Arguments } from './argument-fit.js';
import type { PlannedStep } from '../../catalog/compile/plan.js';
import type { StepContext } from '../../catalog/compile/step-context.js';

export function compileToolCall(
  step: PlannedStep,
  context: StepContext,
): Pick<ToolStep, 'kind' | 'tool' | 'arguments' | 'sql'> {
  const { vocabulary } = context;
  const named = step.node.at(step.action === 'call_tool' ? 'tool' : 'action');
  const tool = vocabulary.tools.get(named?.text ?? '');
  if (named && !tool && step.action === 'call_tool') {
    named.error(noSuch('tool', named.text, vocabulary.tools.keys()));
  }
  const given = gatherArguments(step);
  if (named && tool) {
    checkAllowed(named, context);
    checkArgumentsFit(step, tool, given, context.inputs);
    checkCombination(step, tool, given);
    checkWrittenOut(tool, given);
    checkDatabase(tool, given, context);
  }
  return { kind: 'tool', tool: named?.text ?? '', ...compileArguments(tool, given, context) };
}

export function compileArguments(
  tool: ToolSpec | undefined,
  given: Arguments,
  context: StepContext,
  isDatabaseChosen = false,
): Pick<ToolStep, 'arguments' | 'sql'> {
  const { phrases, snippets, vocabulary } = context;
  const isSql = ([name, node]: [string, YamlNode]): boolean =>
    !!tool?.sqlArguments?.includes(name) && typeof node.value === 'string';
  const [sql, plain] = [[...given].filter(isSql), [...given].filter((entry) => !isSql(entry))];
  const compileSql = (name: string, written: YamlNode): Template => {
    const template = phrases.sql(written);
    const kind = name === 'where' ? 'condition' : 'query';
    const dialects = dialectsOf(given.get('database'), vocabulary.config, isDatabaseChosen);
    // What `checkSql` finds is reported already.
    if (checkSql(template).length === 0)
      snippets.push({ written, snippet: { kind, dialects, text: template.source } });
    return template;
  };
  return {
    arguments: Object.fromEntries(plain.map(([name, node]) => [name, phrases.value(node)])),
    sql: Object.fromEntries(sql.map(([name, node]) => [name, compileSql(name, node)])),
  };
}

/** Those that a step's database may speak. A `{{ }}`, or an agent's model, may name any database. */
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

function gatherArguments({ node, action }: PlannedStep): Arguments {
  const given = new Map(node.at('inputs')?.entries() as [string, YamlNode][] | undefined);
  if (action === 'call_tool') return given;
  for (const [name, beside] of node.entries()) {
    if (name === 'inputs' || Object.hasOwn(commonStepFields, name)) continue;
    if (given.has(name)) beside.errorAtKey(`"${name}" is also under "inputs". Keep only one.`);
    else given.set(name, beside as YamlNode);
  }
  return given;
}

function checkAllowed(named: YamlNode, { constraints }: StepContext): void {
  const { allowedTools, forbidden } = constraints;
  if (forbidden.includes(named.text)) {
    named.error(forbiddenMessage(named.text));
  } else if (allowedTools && !allowedTools.includes(named.text)) {
    named.error(`${named.text} is not in this skill's allowed_tools. Add it, or use another tool.`);
  }
}

export function forbiddenMessage(name: string): string {
  return `This skill's forbidden_actions rule out ${name}. Remove the step, or that constraint.`;
}

function checkCombination({ node }: PlannedStep, tool: ToolSpec, given: Arguments): void {
  if (node.lost('inputs')) return;
  const known = Object.keys(tool.input.properties);
  // A misspelt name is reported once, as that.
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

function checkDatabase(tool: ToolSpec, given: Arguments, { vocabulary }: StepContext): void {
  const node = tool.name.startsWith('database_') ? given.get('database') : undefined;
  const known = Object.keys(vocabulary.config.databases);
  if (!node?.text || isTemplate(node) || known.includes(node.text)) return;
  const hint = suggest(node.text, known) || 'Add it under "databases" there.';
  node.error(`The config has no database "${node.text}". ${hint}`);
}

/** A lone output may have any name. Several must each be a field of the result. */
export function checkOutputsAreFields(
  outputs: YamlNode<unknown>[],
  known: string[],
  producer: string,
): void {
  if (outputs.length < 2) return;
  for (const output of outputs.filter(({ text }) => !known.includes(text))) {
    const meant = likelyMeant(output.text, known);
    output.error(
      `${producer} gives no "${output.text}". ${meant ? `Did you mean "${meant}"?` : `Several outputs must each be one of its fields: ${listOf(known, 'or')}.`}`,
    );
  }
}
