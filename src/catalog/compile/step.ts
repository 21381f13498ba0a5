import type { Static } from 'typebox';
import type { ValueTemplate } from '../../language/index.js';
import type { RetrySchema } from '../schemas/step.js';
import { isWrite, type Stage, type Step, type StepBase } from '../skill.js';
import { readDuration } from '../yaml/duration.js';
import type { YamlNode } from '../yaml/node.js';
import type { CompileContext, SkillContext } from './context.js';
import { ScopedParser } from './parser.js';
import type { PlannedStage, PlannedStep, TrackErrors } from './plan.js';
import { checkReviewable, compileReview } from './review.js';

export function compileStage(stage: PlannedStage, skill: SkillContext, track: TrackErrors): Stage {
  const compile = (planned: PlannedStep): Step => {
    const step = compileStep(planned, skill);
    if (stage.parallel) checkReadOnly(planned, step);
    return step;
  };
  const steps = stage.steps.map((planned) => track(() => compile(planned)));
  const [only] = steps;
  if (only && !stage.parallel) return only;
  const condition = stage.parallel?.get('if');
  const parser = new ScopedParser(skill.scope.at({ position: stage.position }));
  return { kind: 'parallel', id: stage.id, if: condition && parser.expression(condition), steps };
}

function checkReadOnly({ node }: PlannedStep, step: Step): void {
  const why = step.traits.flow ? 'acts on the whole run' : isWrite(step) && 'writes';
  const named = node.at('tool') ?? node.at('action');
  if (!why) return;
  named?.error(`${named.text} ${why}, and "parallel" holds only reads. Move this step out of it.`);
}

function compileStep(planned: PlannedStep, skill: SkillContext): Step {
  const { node, position, action, kind } = planned;
  const hasItem = !!node.get('for_each') || node.lost('for_each');
  const location = { position, step: planned, hasItem };
  const parser = new ScopedParser(skill.scope.at(location));
  const context = { ...skill, action, location, parser };
  const base = compileBase(planned, context);
  const { traits, ...own } = kind.compile(node, context);
  const defaults = { action, effect: 'read', arguments: {}, call: kind.gated && action };
  const step = { ...base, ...own, traits: { ...defaults, ...traits } } as Step;
  // A step that names a tool is checked by that name, in its own kind.
  if (!kind.shorthand && skill.constraints.forbidden.includes(action))
    node.get('action')?.error(forbiddenMessage(action));
  checkReviewable(planned, step);
  return step;
}

function compileBase(planned: PlannedStep, context: CompileContext): Omit<StepBase, 'traits'> {
  const { node, id, outputs } = planned;
  const { parser, scope, location, vocabulary } = context;
  const beforeItems = new ScopedParser(scope.at({ ...location, hasItem: false }));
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
      summary: summary && parser.template(summary),
    },
    review: compileReview(planned, vocabulary),
  };
}

function compileForEach(node: YamlNode<unknown>, parser: ScopedParser): ValueTemplate {
  if (node.isList || node.text.includes('{{')) return parser.value(node);
  return parser.bareValue(node);
}

export function forbiddenMessage(name: string): string {
  return `This skill's forbidden_actions rule out ${name}. Remove the step, or that constraint.`;
}

function compileRetry(
  node: YamlNode<Static<typeof RetrySchema>>,
): Pick<Step, 'retry' | 'retryWithinMs'> {
  const [attempts, delay, within] = [node.get('attempts'), node.get('delay'), node.get('within')];
  if (within) {
    (attempts ?? delay)?.errorAtKey(
      '"retry" takes "within", or else "attempts" and "delay". Remove one.',
    );
    return { retryWithinMs: readDuration(within) };
  }
  if (!attempts && !node.lost('attempts') && !node.lost('within'))
    node.error('"retry" needs "attempts" or "within".');
  const delayMs = readDuration(delay, { allowZero: true }) ?? 1000;
  return { retry: { attempts: attempts?.value ?? 1, delayMs } };
}
