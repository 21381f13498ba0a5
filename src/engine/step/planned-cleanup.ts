import { isWrite, stepsOf, toolOf, type Step } from '../../catalog/skill.js';
import { templatesOf } from '../../catalog/step-reads.js';
import { isObject, type Json, type JsonObject } from '../../core/json.js';
import type { ToolSpec } from '../../core/tool.js';
import type { PlannedCall } from '../../gateway/call.js';
import {
  inspect,
  templatesIn,
  type Expression,
  type Scope,
  type Template,
  type ValueTemplate,
} from '../../language/index.js';
import { callKey, itemKey, rendererFor, type StepContext } from './context.js';
import { itemContexts, itemsOf } from './for-each.js';
import { kindOf } from './kind.js';

/** The writes in `finally`, as far as they can be known at the run's first write. */
export async function plannedCleanup(context: StepContext): Promise<PlannedCall[]> {
  const { engine, run } = context;
  const planned: PlannedCall[] = [];
  for (const step of stepsOf(run.skill.finally))
    if (isWrite(step)) planned.push(...(await plannedCalls(step, context)));
  return planned.filter((call) => !isPlainPost(call, engine.tools));
}

async function plannedCalls(step: Step, context: StepContext): Promise<PlannedCall[]> {
  const { engine, scope } = context;
  const render = rendererFor(context, step);
  const isKnown = (sources: (Expression | Template)[]): boolean =>
    sources.every((source) => isInScope(scope, source));
  if (step.if && isKnown([step.if]) && !(await render.holds(step.if, scope))) return [];

  const base = { step, tool: step.traits.call ?? step.traits.action, written: asWritten(step) };
  const items =
    step.forEach && isKnown(templatesIn(step.forEach))
      ? itemsOf(await render.tree(step.forEach, scope), engine.limits)
      : undefined;
  if (step.forEach && !items) return [{ ...base, key: callKey(itemKey(step.id, '*')) }];

  const whole = { ...context, key: step.id };
  const contextOf = await itemContexts(step, whole, items ?? []);
  const iterations = items?.map((_, index) => contextOf(index)) ?? [whole];
  const kind = kindOf(engine, step);
  const isExact = 'call' in kind && isKnown(templatesOf(step));
  const planned: PlannedCall[] = [];
  for (const iteration of iterations) {
    const call = isExact ? await kind.call(step, iteration) : undefined;
    planned.push({ ...base, key: callKey(iteration.key), call });
  }
  return planned;
}

/** Whether all references are in scope. One with a `default` must be too, as it may yet change. */
function isInScope(scope: Scope, source: Expression | Template): boolean {
  return inspect(source).references.every(({ path: [root = '', step] }) => {
    if (root === 'steps')
      return step !== undefined && isObject(scope.steps) && Object.hasOwn(scope.steps, step);
    return root === 'item' || Object.hasOwn(scope, root);
  });
}

/** A Slack post to a fixed channel needs no approval, whatever its text. */
function isPlainPost(
  { step, written }: PlannedCall,
  tools: ReadonlyMap<string, ToolSpec>,
): boolean {
  const destination = !step.approval && toolOf(step, tools)?.destination;
  return !!destination && !JSON.stringify(written[destination] ?? null).includes('{{');
}

/** A step's arguments with their `{{ }}` left in. */
export function asWritten({ traits, forEach }: Step): JsonObject {
  const args = fieldSources(Object.entries(traits.arguments));
  return forEach ? { for_each: sourceOf(forEach), ...args } : args;
}

function sourceOf(value: ValueTemplate): Json {
  if (value.kind === 'scalar') return value.value;
  if (value.kind === 'template') return value.template.source;
  return value.kind === 'list' ? value.items.map(sourceOf) : fieldSources(value.fields);
}

function fieldSources(fields: [string, ValueTemplate][]): JsonObject {
  return Object.fromEntries(fields.map(([name, value]) => [name, sourceOf(value)]));
}
