import type { Static } from 'typebox';
import { sha256 } from '../../core/hash.js';
import { toMicros } from '../../core/money.js';
import type { OpenFile } from '../files/skill-files.js';
import { needsOf } from '../needs.js';
import type { SkillRuleSchema } from '../schemas/policy.js';
import { SkillSchema, type ConstraintsSchema } from '../schemas/skill.js';
import {
  isWrite,
  stepsOf,
  toolOf,
  type Constraints,
  type Skill,
  type SkillRule,
} from '../skill.js';
import type { SourceFile } from '../source-file.js';
import { suggest } from '../suggest.js';
import { conform } from '../yaml/conform.js';
import { readDuration } from '../yaml/duration.js';
import type { YamlNode } from '../yaml/node.js';
import { parseYaml } from '../yaml/parse.js';
import { commandNameProblem } from './command-name.js';
import type { SkillContext } from './context.js';
import { compileFollowUp, type FollowUpNode } from './follow-ups.js';
import { compileInputs } from './inputs.js';
import { checkUnique, namesIn } from './names.js';
import { referencesOf, ScopedParser } from './parser.js';
import { planStages, type PlannedStage, type PlannedStep, type TrackErrors } from './plan.js';
import { compileRule } from './policies.js';
import { refuseReviewsInFinally } from './review.js';
import { SkillScope } from './skill-scope.js';
import type { WrittenSnippet } from './snippets.js';
import { compileStage } from './step.js';
import { compileTriggers, readChannel, warnOfUnnamedSenders } from './triggers.js';
import type { Vocabulary } from './vocabulary.js';

type SkillNode = YamlNode<Static<typeof SkillSchema>>;

/** A compiled skill and its nodes. The skill may run only if no error was reported. */
export interface CompiledSkill {
  skill: Skill;
  nameNode: YamlNode<unknown> | undefined;
  /** Where each step names its tool or action, by the step's id. */
  actionNodes: Map<string, YamlNode | undefined>;
  followUpNodes: FollowUpNode[];
  snippets: WrittenSnippet[];
}

export function compileSkill(
  file: SourceFile,
  openFile: OpenFile,
  vocabulary: Vocabulary,
  track: TrackErrors = (work) => work(),
): CompiledSkill | undefined {
  const parsed = parseYaml(file, vocabulary.config.limits);
  if (!parsed) return undefined;
  const root = conform(parsed, SkillSchema, 'A skill');
  const nameNode = root.get('name');
  const name = nameNode?.text ?? '';
  const nameProblem = commandNameProblem(name);
  if (nameProblem) nameNode?.error(nameProblem);

  const main = root.get('steps')?.items() ?? [];
  const cleanup = root.get('finally')?.items() ?? [];
  const plan = planStages([...main, ...cleanup], vocabulary, track);
  const planned = plan.flatMap(({ steps }) => steps);
  const most = vocabulary.config.limits.skill_steps;
  if (planned.length > most) {
    planned[most]?.node.error(
      `A skill may have ${most} steps, and this has ${planned.length}. Split it, or raise limits.skill_steps in the config.`,
    );
    return undefined;
  }

  const inputNodes = root.get('inputs')?.items() ?? [];
  const permissions = root.get('permissions');
  const roles = permissions
    ? namesIn(permissions, 'role').map((role) => vocabulary.readRole(role))
    : ['admin'];
  const { triggers, inputs } = track(() =>
    compileTriggers(
      root.get('trigger')?.items() ?? [],
      compileInputs(inputNodes),
      roles,
      vocabulary,
    ),
  );
  const areInputsKnown = !root.lost('inputs') && inputs.every((input) => input.name);
  const scope = new SkillScope(areInputsKnown ? inputs.map((i) => i.name) : undefined, planned);
  const files = new Map<string, string>();
  const context: SkillContext = {
    vocabulary,
    scope,
    inputs: inputs.filter((_, index) => !inputNodes[index]?.lost('type')),
    constraints: track(() => compileConstraints(root.get('constraints'), vocabulary)),
    snippets: [],
    open(fileName) {
      const opened = openFile(fileName);
      if (opened) files.set(fileName.text, opened.text);
      return opened;
    },
  };
  const stages = plan.map((stage) => compileStage(stage, context, track));
  refuseReviewsInFinally(plan.slice(main.length).flatMap(({ steps }) => steps));
  const rules = root.get('policies')?.items() ?? [];
  checkUnique(
    rules.map((rule) => rule.get('name')),
    'policy',
  );
  const followUpNodes = root.get('follow_ups')?.items() ?? [];
  const onFailure = root.get('on_failure');
  const key = root.get('concurrency')?.get('key');
  const source = { name, yaml: file.text, files: Object.fromEntries(files) };
  const writes = stepsOf(stages).some(
    (step) => isWrite(step) && !toolOf(step, vocabulary.tools)?.destination,
  );

  const skill: Skill = {
    name,
    description: root.get('description')?.text.trim() ?? name,
    version: root.get('version')?.text ?? '0',
    author: root.get('author')?.text,
    emoji: root.get('emoji')?.text,
    roles,
    inputs,
    outputs: compileOutputs(root, planned),
    steps: stages.slice(0, main.length),
    finally: stages.slice(main.length),
    shortNames: scope.shortNames,
    constraints: context.constraints,
    policies: rules.map((rule) => compileSkillRule(rule, plan.slice(0, main.length), context)),
    concurrencyKey: key && new ScopedParser(scope.at({ position: 0 })).template(key),
    triggers,
    followUps: followUpNodes.map((node) =>
      compileFollowUp(node, new ScopedParser(scope.at({ position: plan.length }))),
    ),
    onFailure: readChannel(
      onFailure?.isMap ? (onFailure.get('notify') ?? onFailure.get('channel')) : onFailure,
    ),
    writes,
    needs: needsOf(stages, vocabulary.tools),
    replyTo: root.get('reply_to')?.value ?? 'channel',
    userInvocable: root.get('user-invocable')?.value ?? true,
    modelInvocable: !(root.get('disable-model-invocation')?.value ?? writes),
    source,
    hash: sha256(JSON.stringify(source)),
  };
  warnOfUnnamedSenders(root.get('trigger')?.items() ?? [], skill.followUps, vocabulary);
  const actionNodes = new Map(
    planned.map(({ id, node }) => [id, node.at('tool') ?? node.at('action')]),
  );
  return { skill, nameNode, actionNodes, followUpNodes, snippets: context.snippets };
}

function compileOutputs(root: SkillNode, steps: PlannedStep[]): string[] {
  const outputs = namesIn(root.get('outputs'), 'name');
  checkUnique(outputs, 'output');
  const declared = steps.flatMap((step) => step.outputs);
  const isCertain = steps.length > 0 && !steps.some((step) => step.outputsUnknown);
  for (const output of outputs.filter(({ text }) => isCertain && !declared.includes(text))) {
    const hint = suggest(output.text, declared) || 'List it under a step\'s "outputs".';
    output.error(`No step declares the output "${output.text}". ${hint}`);
  }
  return outputs.map(({ text }) => text);
}

function compileConstraints(
  node: YamlNode<Static<typeof ConstraintsSchema>> | undefined,
  vocabulary: Vocabulary,
): Constraints {
  const { limits } = vocabulary.config;
  const allowed = node?.get('allowed_tools');
  return {
    timeMs: readDuration(node?.get('max_execution_time')) ?? limits.max_execution_time * 1000,
    cost: toMicros(node?.get('max_cost_usd')?.value ?? limits.max_cost_usd),
    calls: node?.get('max_api_calls')?.value ?? limits.max_api_calls,
    allowedTools: allowed && vocabulary.readTargets(allowed.items()),
    forbidden: vocabulary.readTargets(node?.get('forbidden_actions')?.items() ?? []),
    requiredApprovals: (node?.get('required_approvals')?.items() ?? []).flatMap((approval) => {
      const role = vocabulary.readApprover(approval.get('approver_role'));
      const tools = vocabulary.readTargets(approval.get('action')?.items() ?? []);
      return tools.map((tool) => ({ tool, role }));
    }),
  };
}

function compileSkillRule(
  node: YamlNode<Static<typeof SkillRuleSchema>>,
  stages: PlannedStage[],
  { scope, vocabulary }: SkillContext,
): SkillRule {
  const rule = compileRule(
    node,
    new ScopedParser(scope.at({ position: stages.length })),
    vocabulary,
  );
  const read = referencesOf(rule.condition).map(({ path }) => scope.inFull(path));
  const isJudged = (step: PlannedStep): boolean =>
    read.some(([root, id = step.id]) => root === 'steps' && id === step.id);
  return {
    ...rule,
    name: node.get('name')?.text ?? '',
    judges: stages.flatMap(({ steps }) => steps.filter(isJudged).map(({ id }) => id)),
    after: stages.findLast(({ steps }) => steps.some(isJudged))?.id,
  };
}
