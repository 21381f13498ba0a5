import { stepsOf, type ScriptStep, type Step, type ToolStep } from '../catalog/skill.js';
import type { Json, JsonObject } from '../core/json.js';
import type { ToolSpec } from '../core/tool.js';
import type { Call, PlannedCall } from '../gateway/call.js';
import {
  isLiteralTree,
  LanguageError,
  type Scope,
  type Template,
  type ValueTemplate,
} from '../language/index.js';
import type { StepContext } from './step-context.js';
import { scriptCall } from './steps/script.js';
import { toolCall } from './steps/tool.js';

export function isWrite(
  step: Step,
  tools: ReadonlyMap<string, ToolSpec>,
): step is ToolStep | ScriptStep {
  return step.kind === 'script'
    ? step.effect === 'write'
    : step.kind === 'tool' && tools.get(step.tool)?.effect === 'write';
}

/** The writes in `finally`, as far as they can be known at the run's first write. */
export function plannedCleanup({ engine: { tools }, run, scope }: StepContext): PlannedCall[] {
  return stepsOf(run.skill.finally)
    .filter((step) => isWrite(step, tools))
    .filter((step) => !postsToNamedPlace(step, tools))
    .map((step) => ({
      step,
      tool: step.kind === 'tool' ? step.tool : 'run_script',
      call: step.forEach ? undefined : renderedIfKnown(step, scope),
      written: asWritten(step),
    }));
}

function postsToNamedPlace(
  step: ToolStep | ScriptStep,
  tools: ReadonlyMap<string, ToolSpec>,
): boolean {
  const destination = step.kind === 'tool' && tools.get(step.tool)?.destination;
  if (!destination || step.approval) return false;
  const place = step.arguments[destination];
  return !place || isLiteralTree(place);
}

function renderedIfKnown(step: ToolStep | ScriptStep, scope: Scope): Call | undefined {
  try {
    return step.kind === 'tool' ? toolCall(step, scope) : scriptCall(step, scope);
  } catch (error) {
    if (error instanceof LanguageError) return undefined;
    throw error;
  }
}

function asWritten(step: ToolStep | ScriptStep): JsonObject {
  const sources = (templates: Record<string, Template>): JsonObject =>
    Object.fromEntries(Object.entries(templates).map(([name, { source }]) => [name, source]));
  if (step.kind === 'script')
    return { script: step.script, args: step.args.map(sourceOf), env: sources(step.env) };
  return { ...fieldSources(Object.entries(step.arguments)), ...sources(step.sql) };
}

function sourceOf(value: ValueTemplate): Json {
  if (value.kind === 'scalar') return value.value;
  if (value.kind === 'template') return value.template.source;
  return value.kind === 'list' ? value.items.map(sourceOf) : fieldSources(value.fields);
}

function fieldSources(fields: [string, ValueTemplate][]): JsonObject {
  return Object.fromEntries(fields.map(([name, value]) => [name, sourceOf(value)]));
}
