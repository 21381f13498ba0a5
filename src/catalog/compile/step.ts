import type { Static } from 'typebox';
import { isObject } from '../../core/json.js';
import { parseValue, type ValueTemplate } from '../../language/index.js';
import { readDuration } from '../yaml/duration.js';
import type * as schemas from '../schemas/step.js';
import type { ScriptStep, Stage, Step, StepBase } from '../skill.js';
import type { YamlNode } from '../yaml/node.js';
import { compileAgentCall } from '../../steps/agent/compile.js';
import { compileModelCall } from '../../steps/model/compile.js';
import { namesIn } from './names.js';
import { Phrases } from './phrases.js';
import type { PlannedStage, PlannedStep } from './plan.js';
import { compileRetry } from './retry.js';
import { checkReviewable, compileReview } from './review.js';
import { templateOrFile, type SkillContext, type StepContext } from './step-context.js';
import {
  checkOutputsAreFields,
  compileToolCall,
  forbiddenMessage,
} from '../../steps/tool/compile.js';
import type { Watch } from './watch.js';

type NodeOf<A extends schemas.Action> = YamlNode<Static<(typeof schemas.stepSchemas)[A]>>;

export function compileStage(stage: PlannedStage, skill: SkillContext, watch: Watch): Stage {
  const compile = (planned: PlannedStep): Step => {
    const step = compileStep(planned, skill);
    if (stage.parallel) checkReadOnly(planned, step, skill);
    return step;
  };
  const steps = stage.steps.map((planned) =>
    watch(
      () => compile(planned),
      ({ id }) => id,
    ),
  );
  const [only] = steps;
  if (only && !stage.parallel) return only;
  const condition = stage.parallel?.get('if');
  const phrases = new Phrases(skill.scope.at({ position: stage.position }));
  return { kind: 'parallel', id: stage.id, if: condition && phrases.expression(condition), steps };
}

function checkReadOnly({ node }: PlannedStep, step: Step, { vocabulary }: SkillContext): void {
  const isRefused =
    step.kind === 'wait' ||
    step.kind === 'stop' ||
    (step.kind === 'script' && step.effect === 'write') ||
    (step.kind === 'tool' && vocabulary.tools.get(step.tool)?.effect === 'write');
  if (!isRefused) return;
  const named = node.at('tool') ?? node.at('action');
  const why = step.kind === 'wait' || step.kind === 'stop' ? 'acts on the whole run' : 'writes';
  named?.error(`${named.text} ${why}, and "parallel" holds only reads. Move this step out of it.`);
}

function compileStep(planned: PlannedStep, skill: SkillContext): Step {
  const { node, position, action } = planned;
  const hasItem = !!node.get('for_each') || node.lost('for_each');
  const viewpoint = { position, step: planned, hasItem };
  const context = { ...skill, viewpoint, phrases: new Phrases(skill.scope.at(viewpoint)) };
  const step = compileAction(planned, compileBase(planned, context), context);
  if (step.kind !== 'tool' && skill.constraints.forbidden.includes(action)) {
    node.get('action')?.error(forbiddenMessage(action));
  }
  checkOutputs(planned, step, skill);
  checkReviewable(planned, step, skill.vocabulary);
  return step;
}

function compileBase(planned: PlannedStep, context: StepContext): StepBase {
  const { node, id, outputs } = planned;
  const { phrases, scope, viewpoint, vocabulary } = context;
  const beforeItems = new Phrases(scope.at({ ...viewpoint, hasItem: false }));
  const [condition, forEach] = [node.get('if'), node.get('for_each')];
  const [retry, approval] = [node.get('retry'), node.get('approval')];
  const summary = approval?.get('summary');
  return {
    id,
    description: node.get('description')?.text.trim() ?? id.replaceAll('_', ' '),
    outputs,
    if: condition && beforeItems.expression(condition),
    forEach: forEach && compileForEach(forEach, beforeItems),
    timeoutMs: readDuration(node.get('timeout')),
    ...(retry && compileRetry(retry)),
    continueOnError: node.get('on_error')?.value === 'continue',
    ...(node.get('on_doubt')?.value === 'fail' && { failsOnDoubt: true }),
    approval: approval && {
      role: vocabulary.readApprover(approval.get('approver_role')),
      quorum: approval.get('quorum')?.value ?? 1,
      expiresInMs: readDuration(approval.get('expires_in')),
      summary: summary && phrases.template(summary),
    },
    review: compileReview(planned, vocabulary),
  };
}

function compileForEach(node: YamlNode<unknown>, phrases: Phrases): ValueTemplate {
  if (node.isList || node.text.includes('{{')) return phrases.value(node);
  return phrases.bareValue(node);
}

function compileAction(planned: PlannedStep, base: StepBase, context: StepContext): Step {
  const { action } = planned;
  const { phrases } = context;
  // `planStep` has conformed the node to the schema of its action.
  const as = <A extends schemas.Action>(_action: A): NodeOf<A> =>
    planned.node as unknown as NodeOf<A>;
  switch (action) {
    case 'ai_generate':
    case 'ai_analyze':
    case 'ai_review':
      return { ...base, ...compileModelCall(as(action), action, context) };
    case 'run_agent':
      return { ...base, ...compileAgentCall(as(action), context) };
    case 'execute_code': {
      const language = as(action).get('language')?.value ?? 'python';
      const written = as(action).get('code');
      const code = phrases.code(written);
      if (written && !planned.node.lost('language'))
        context.snippets.push({ written, snippet: { kind: 'code', language, text: code.source } });
      return { ...base, kind: 'code', language, code };
    }
    case 'run_script':
      return { ...base, ...compileScript(as(action), context) };
    case 'render': {
      const template = templateOrFile(as(action).get('template'), context);
      return { ...base, kind: 'render', template };
    }
    case 'wait':
      return { ...base, kind: 'wait', duration: compilePause(as(action).get('for'), phrases) };
    case 'stop':
      return {
        ...base,
        kind: 'stop',
        message: phrases.template(as(action).get('message')),
        fails: as(action).get('status')?.value === 'failed',
        fix: as(action).get('fix')?.text,
      };
    default:
      return { ...base, ...compileToolCall(planned, context) };
  }
}

function compilePause(node: YamlNode<unknown> | undefined, phrases: Phrases): ValueTemplate {
  if (!node) return parseValue(0);
  if (!node.text.includes('{{')) readDuration(node, { allowZero: true });
  return phrases.value(node);
}

function compileScript(
  node: NodeOf<'run_script'>,
  { phrases, open, snippets }: StepContext,
): Omit<ScriptStep, keyof StepBase> {
  const script = node.get('script');
  const written = script && open(script);
  if (written)
    snippets.push({ written, snippet: { kind: 'script', name: script.text, text: written.text } });
  const args = node.get('args')?.items() ?? [];
  for (const arg of args) arg.replace(arg.text);

  const env = node.get('env');
  const inherited = env?.isList ? env.items() : [];
  const assigned = env?.isMap ? env.entries() : [];
  const isBadName = (name: string): boolean => !/^[A-Za-z_]\w*$/.test(name);
  const badName =
    'A variable\'s name is letters, digits and _. To give values, write "NAME: value".';
  for (const name of inherited) if (isBadName(name.text)) name.error(badName);
  for (const [name, value] of assigned) if (isBadName(name)) value.errorAtKey(badName);

  const exitCodes = node.get('exit_codes')?.entries() ?? [];
  for (const [code, meaning] of exitCodes) {
    if (!/^\d+$/.test(code) || Number(code) > 255) {
      meaning.errorAtKey('An exit code is a number from 0 to 255. Write "code: meaning".');
    }
  }
  return {
    kind: 'script',
    script: script?.text ?? '',
    args: args.map((arg) => phrases.value(arg)),
    env: Object.fromEntries(assigned.map(([name, value]) => [name, phrases.template(value)])),
    inheritEnv: inherited.map(({ text }) => text),
    effect: node.get('effect')?.value ?? 'write',
    exitCodes: Object.fromEntries(exitCodes.map(([code, { text }]) => [code, text])),
  };
}

function checkOutputs({ node }: PlannedStep, step: Step, { vocabulary }: SkillContext): void {
  const outputs = namesIn(node.get('outputs'), 'name');
  const tool = step.kind === 'tool' ? vocabulary.tools.get(step.tool) : undefined;
  const schema = step.kind === 'model' ? step.outputSchema : undefined;
  if (tool) {
    checkOutputsAreFields(outputs, Object.keys(tool.output.properties), tool.name);
  } else if (isObject(schema?.properties)) {
    checkOutputsAreFields(outputs, Object.keys(schema.properties), 'Its output_schema');
  } else if (step.kind === 'render') {
    outputs[1]?.error('"render" gives one text, so it can have only one output.');
  } else if (step.kind === 'model' && !schema && !node.lost('output_schema')) {
    outputs[1]?.error('A model gives one text. For several outputs, add an "output_schema".');
  }
}
