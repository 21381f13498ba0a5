import { toolOf, type Step } from '../../catalog/skill.js';
import { SkillrailError, type RunError } from '../../core/errors.js';
import { isObject, type Json, type JsonObject } from '../../core/json.js';
import type { Origin } from '../../core/run.js';
import type { ToolSpec } from '../../core/tool.js';
import { didYouMean, listOf } from '../../core/wording.js';
import type { Done } from '../../gateway/call.js';
import type { Engine } from './context.js';
import { nullOutputs } from './scope.js';

export interface StepValues {
  outputs: JsonObject;
  value: Json;
  /** For a loop, `steps.<id>.items`. */
  items?: Json[];
}

export interface StepResult extends StepValues {
  kind: 'result';
  /** The marked copies of the values, if they hold an untraced figure. */
  marked?: StepValues;
  origin: Origin;
  fact?: string;
  /** Set for a loop that was stopped, or in which an item failed. */
  error?: RunError;
}

/** The result of a step that was skipped, or that failed with no result. */
export function emptyResult({ outputs, forEach }: Step): StepResult {
  return {
    kind: 'result',
    outputs: nullOutputs(outputs),
    value: null,
    origin: 'live',
    items: forEach && [],
  };
}

export function toResult(
  { tools }: Engine,
  step: Step,
  { value, origin, fact }: Omit<Done, 'kind'>,
): StepResult {
  const tool = toolOf(step, tools);
  return {
    kind: 'result',
    outputs: pickOutputs(step, value, tool),
    value: mainValue(value, tool),
    origin,
    fact,
  };
}

/** A tool's rows or message id, and for any other step its whole result. */
function mainValue(result: Json, tool: ToolSpec | undefined): Json {
  return tool && isObject(result) ? (result[tool.main] ?? null) : result;
}

/** A declared name takes the result's field of that name; a lone name that is none takes the main value. */
function pickOutputs(
  { outputs: names }: Step,
  result: Json,
  tool: ToolSpec | undefined,
): JsonObject {
  const fields = isObject(result) ? result : {};
  const pick = (name: string): Json => {
    if (Object.hasOwn(fields, name) || (tool && Object.hasOwn(tool.output.properties, name)))
      return fields[name] ?? null;
    if (names.length === 1 || result === null) return mainValue(result, tool);
    const present = Object.keys(fields);
    throw new SkillrailError(
      'failed',
      `The step declares the output "${name}", and its result has no such field.`,
      {
        fix: didYouMean(name, present) ?? `Return an object with the fields ${listOf(names)}.`,
      },
    );
  };
  return Object.fromEntries(names.map((name) => [name, pick(name)]));
}
