import { stepsOf, type ScriptStep, type Step, type ToolStep } from '../../catalog/skill.js';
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
import { itemsOf, markedList } from './for-each.js';
import { callKey, passKey, rendererFor, type StepContext } from './context.js';
import { scriptCall } from '../../steps/script/index.js';
import { toolCall } from '../../steps/tool/call.js';

type Write = ToolStep | ScriptStep;

export function isWrite(step: Step, tools: ReadonlyMap<string, ToolSpec>): step is Write {
  return step.kind === 'script'
    ? step.effect === 'write'
    : step.kind === 'tool' && tools.get(step.tool)?.effect === 'write';
}

/** The writes in `finally`, as far as they can be known at the run's first write. */
export async function plannedCleanup(context: StepContext): Promise<PlannedCall[]> {
  const { engine, run } = context;
  const planned: PlannedCall[] = [];
  for (const step of stepsOf(run.skill.finally))
    if (isWrite(step, engine.tools)) planned.push(...(await plannedCalls(step, context)));
  return planned.filter((call) => !isPlainPost(call, engine.tools));
}

async function plannedCalls(step: Write, context: StepContext): Promise<PlannedCall[]> {
  const { engine, scope } = context;
  const render = rendererFor(context, step);
  const isKnown = (phrases: (Expression | Template)[]): boolean =>
    phrases.every((phrase) => readsOnlyWhatIsIn(scope, phrase));
  if (step.if && isKnown([step.if]) && !(await render.holds(step.if, scope))) return [];

  const base = {
    step,
    tool: step.kind === 'tool' ? step.tool : 'run_script',
    written: asWritten(step),
  };
  const items =
    step.forEach && isKnown(templatesIn(step.forEach))
      ? itemsOf(await render.tree(step.forEach, scope), engine.limits)
      : undefined;
  if (step.forEach && !items) return [{ ...base, key: callKey(passKey(step, '*')) }];

  const markedItems = items && (await markedList(step, context, items));
  const passes = items?.map((item, index) => ({
    ...context,
    key: passKey(step, index),
    scope: { ...scope, item },
    marked: context.marked && { ...context.marked, item: markedItems?.[index] ?? null },
  })) ?? [{ ...context, key: passKey(step) }];
  const callFor = (pass: StepContext): Promise<PlannedCall['call']> =>
    step.kind === 'tool' ? toolCall(step, pass) : scriptCall(step, pass);
  const isExact = isKnown(templatesOf(step));
  const planned: PlannedCall[] = [];
  for (const pass of passes)
    planned.push({
      ...base,
      key: callKey(pass.key),
      call: isExact ? await callFor(pass) : undefined,
    });
  return planned;
}

/** Even a reference with a `default` counts: its value would change once its step has run. */
function readsOnlyWhatIsIn(scope: Scope, phrase: Expression | Template): boolean {
  return inspect(phrase).references.every(({ path: [root = '', step] }) => {
    if (root === 'steps')
      return step !== undefined && isObject(scope.steps) && Object.hasOwn(scope.steps, step);
    return root === 'item' || Object.hasOwn(scope, root);
  });
}

/** Whatever its text turns out to be, a post to a channel that the author wrote out needs no leave. */
function isPlainPost(
  { step, written }: PlannedCall,
  tools: ReadonlyMap<string, ToolSpec>,
): boolean {
  const destination = step.kind === 'tool' && !step.approval && tools.get(step.tool)?.destination;
  return !!destination && !JSON.stringify(written[destination] ?? null).includes('{{');
}

export function asWritten(step: Write): JsonObject {
  const sources = (templates: Record<string, Template>): JsonObject =>
    Object.fromEntries(Object.entries(templates).map(([name, { source }]) => [name, source]));
  const args: JsonObject =
    step.kind === 'script'
      ? { script: step.script, args: step.args.map(sourceOf), env: sources(step.env) }
      : { ...fieldSources(Object.entries(step.arguments)), ...sources(step.sql) };
  return step.forEach ? { for_each: sourceOf(step.forEach), ...args } : args;
}

function sourceOf(value: ValueTemplate): Json {
  if (value.kind === 'scalar') return value.value;
  if (value.kind === 'template') return value.template.source;
  return value.kind === 'list' ? value.items.map(sourceOf) : fieldSources(value.fields);
}

function fieldSources(fields: [string, ValueTemplate][]): JsonObject {
  return Object.fromEntries(fields.map(([name, value]) => [name, sourceOf(value)]));
}
