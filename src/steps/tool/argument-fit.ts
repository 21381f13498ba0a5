import {
  likelyMeant,
  referencesOf,
  suggest,
  type Input,
  type InputType,
  type YamlNode,
} from '../../catalog/compile/index.js';
import { argumentSchema } from '../../catalog/json-schema/arguments.js';
import { coerce } from '../../catalog/json-schema/coerce.js';
import { findFaults, type Fault } from '../../catalog/json-schema/faults.js';
import { surelyFits } from '../../catalog/json-schema/quick-check.js';
import { admits, typesOf, type JsonSchema } from '../../catalog/json-schema/types.js';
import type { Json } from '../../core/json.js';
import { isNumber } from '../../core/numbers.js';
import type { ToolSpec } from '../../core/tool.js';
import {
  isLiteral,
  LanguageError,
  parseTemplate,
  soleExpression,
  type Template,
} from '../../language/index.js';

export type Arguments = Map<string, YamlNode>;

const templates = new WeakMap<YamlNode, Template | undefined>();

/** Runs the gateway's own check, with a stand-in for each value that only a run can tell. */
export function checkArgumentsFit(
  step: YamlNode<unknown>,
  tool: ToolSpec,
  given: Arguments,
  inputs: Input[],
): void {
  const schema = argumentSchema(tool);
  const known = Object.keys(schema.properties ?? {});
  for (const [name, node] of given) {
    const types = typesOf(schema.properties?.[name] ?? {});
    // YAML would make 1.1 of 1.10, and round a message id.
    if (isNumber(node.value) && types?.join() === 'string') node.replace(node.text);
  }
  const probe = coerce(
    schema,
    Object.fromEntries([...given].map(([name, node]) => [name, probeOf(node, inputs)])),
  );
  if (surelyFits(withoutRunTimeRules(schema, given, inputs), probe)) return;
  const misspelt = [...given.keys()].map((name) => likelyMeant(name, known));

  for (const fault of findFaults(schema, probe)) {
    const [name = '', ...rest] = fault.path;
    const label = `"${fault.path.join('.')}"`;
    const node = given.get(name)?.at(...rest);
    if (fault.kind === 'missing') {
      if (rest.length === 0 && (misspelt.includes(name) || step.lost('inputs'))) continue;
      const holder = given.get(name)?.at(...rest.slice(0, -1)) ?? step.at('inputs');
      (holder ?? step).errorAtKey(`${tool.name} needs the argument ${label}.`);
    } else if (fault.kind === 'unknown') {
      const hint = suggest(rest.at(-1) ?? name, Object.keys(fault.schema.properties ?? {}));
      node?.errorAtKey(`${tool.name} has no argument ${label}. ${hint}`.trim());
    } else if (node && isCertain(fault, node, inputs)) {
      node.error(`The argument ${label} of ${tool.name} ${fault.problem}`);
    }
  }
}

/** Drops the rules that a template's value can break only in a run, so stand-ins do not fail them. */
function withoutRunTimeRules(schema: JsonSchema, given: Arguments, inputs: Input[]): JsonSchema {
  const properties = Object.entries(schema.properties ?? {}).map(([name, rules]) => {
    const node = given.get(name);
    if (!node || node.isList || node.isMap || !isTemplate(node)) return [name, rules] as const;
    const sample = sampleValue(node, inputs);
    return [name, sample === undefined || admits(rules, sample) ? {} : rules] as const;
  });
  return { ...schema, properties: Object.fromEntries(properties) };
}

/** Whether the fault is in what the author wrote, and not in a stand-in. */
function isCertain(fault: Fault, node: YamlNode, inputs: Input[]): boolean {
  if (isTemplate(node)) return fault.kind === 'type' && sampleValue(node, inputs) !== undefined;
  return fault.kind === 'type' || !node.leaves().some((leaf) => isTemplate(leaf.node));
}

export function isTemplate(node: YamlNode): boolean {
  const template = templateOf(node);
  return !template || !isLiteral(template);
}

/** Parses a node once, since several checks ask about each argument. */
function templateOf(node: YamlNode): Template | undefined {
  if (!templates.has(node)) templates.set(node, tryParse(node.text));
  return templates.get(node);
}

/** Undefined for a template that does not parse. The parser reports that. */
function tryParse(text: string): Template | undefined {
  try {
    return parseTemplate(text);
  } catch (error) {
    if (error instanceof LanguageError) return undefined;
    throw error;
  }
}

function probeOf(node: YamlNode, inputs: Input[]): Json {
  if (node.isList) return node.items().map((item) => probeOf(item, inputs));
  if (!node.isMap) return isTemplate(node) ? (sampleValue(node, inputs) ?? 'text') : node.value;
  return Object.fromEntries(node.entries().map(([key, child]) => [key, probeOf(child, inputs)]));
}

const sampleOfType: Partial<Record<InputType, Json>> = {
  integer: 1,
  number: 1,
  boolean: true,
  list: [],
};

/** A value of the type that a template will have. Undefined when that could be any. */
function sampleValue(node: YamlNode, inputs: Input[]): Json | undefined {
  const template = templateOf(node);
  if (!template) return undefined;
  if (!soleExpression(template)) return 'text';
  const path = referencesOf(template).find(({ printedWhole }) => printedWhole)?.path;
  const input = inputs.find(({ name }) => path?.join('.') === `inputs.${name}`);
  return input && (sampleOfType[input.type] ?? 'text');
}
