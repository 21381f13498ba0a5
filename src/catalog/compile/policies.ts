import type { Static } from 'typebox';
import type { ToolSpec } from '../../core/tool.js';
import { listOf } from '../../core/wording.js';
import type { Policy, Rule } from '../policy.js';
import { PolicyFileSchema, type PolicySchema, type RuleSchema } from '../schemas/policy.js';
import type { SourceFile, Written } from '../source-file.js';
import { conform } from '../yaml/conform.js';
import { readDuration } from '../yaml/duration.js';
import type { YamlNode } from '../yaml/node.js';
import { parseYaml } from '../yaml/parse.js';
import { referencesOf, ScopedParser } from './parser.js';
import { policyUser, problemIn, shapeWith, type Shape } from './shape.js';
import type { Vocabulary } from './vocabulary.js';

/** The policies are fit to use only if no error was reported. */
export function compilePolicies(files: SourceFile[], vocabulary: Vocabulary): Policy[] {
  const places = new Map<string, string>();
  return files.flatMap((file) => {
    const parsed = parseYaml(file, vocabulary.config.limits);
    const root = parsed && conform(parsed, PolicyFileSchema, 'A policy file');
    return (root?.get('policies')?.items() ?? []).map((node) => {
      const name = node.get('name');
      const first = name && places.get(name.text);
      if (first) name.error(`Duplicate policy "${name.text}": ${first} has it too. Rename one.`);
      else if (name) places.set(name.text, `${file.path}:${name.line}`);
      return compilePolicy(node, vocabulary);
    });
  });
}

function compilePolicy(
  node: YamlNode<Static<typeof PolicySchema>>,
  vocabulary: Vocabulary,
): Policy {
  const targets = node.get('applies_to');
  const appliesTo = vocabulary.readTargets(targets?.items() ?? [], ['*']);
  const tools = appliesTo.flatMap((name) => vocabulary.tools.get(name) ?? []);
  const areAllKnown = tools.length > 0 && tools.length === appliesTo.length;
  const shape = ruleShape(areAllKnown ? shapeWith(tools.flatMap(argumentNames)) : 'any');
  const parser = new ScopedParser((path) => problemIn(shape, path));

  const rules = (node.get('rules')?.items() ?? []).map((written) => {
    const rule = compileRule(written, parser, vocabulary);
    warnOfAbsentArguments(written.get('condition'), rule, tools);
    return rule;
  });
  const roles = node.get('requires_role')?.items();
  if (appliesTo.length === 0) targets?.warn('This policy applies to nothing.');
  if (rules.length === 0 && !roles && !node.lost('rules') && !node.lost('requires_role')) {
    node.error('This policy does nothing. Give it "rules" or "requires_role".');
  }
  return {
    name: node.get('name')?.text ?? '',
    description: node.get('description')?.text,
    appliesTo,
    requiresRole: roles?.map((role) => vocabulary.readRole(role)),
    rules,
  };
}

function ruleShape(args: Shape): Shape {
  return {
    arguments: args,
    tool: 'any',
    skill: 'any',
    step: shapeWith(['id', 'action', 'has_fallback', 'in_finally']),
    sql: shapeWith(['kind', 'tables', 'columns']),
    context: {
      user: policyUser,
      now: 'any',
      timezone: 'any',
      cost_tracker: shapeWith(['spent', 'budget']),
      api_calls_last_minute: 'any',
    },
  };
}

function argumentNames(tool: ToolSpec): string[] {
  return Object.keys(tool.input.properties);
}

/** Warns of an argument that only some of the tools have: for the others the rule errors and denies. */
function warnOfAbsentArguments(written: Written | undefined, rule: Rule, tools: ToolSpec[]): void {
  const references = referencesOf(rule.condition);
  if (references.some(({ path }) => path[0] === 'tool')) return;
  for (const { path, offset, optional } of references) {
    const [root, name] = path;
    if (root !== 'arguments' || !name || optional) continue;
    const lacking = tools.filter((tool) => !argumentNames(tool).includes(name));
    if (lacking.length === 0 || lacking.length === tools.length) continue;
    written?.warn(
      `"${name}" is no argument of ${listOf(lacking.map((tool) => tool.name))}, and a rule that cannot be evaluated denies. Add "| default(…)", or split the policy.`,
      offset,
    );
  }
}

export function compileRule(
  node: YamlNode<Static<typeof RuleSchema>>,
  parser: ScopedParser,
  vocabulary: Vocabulary,
): Rule {
  const condition = node.get('condition');
  return {
    condition: parser.expression(condition),
    action: node.get('action')?.value ?? 'DENY',
    reason: node.get('reason')?.text.trim() ?? `The rule "${condition?.text.trim()}" matched.`,
    approverRole: vocabulary.readApprover(node.get('approver_role')),
    quorum: node.get('quorum')?.value ?? 1,
    expiresInMs: readDuration(node.get('expires_in')),
    maxDelayMs: readDuration(node.get('max_delay')),
  };
}
