import type { Step } from '../catalog/skill.js';
import { SkillrailError } from '../core/errors.js';
import { isObject, type Json, type JsonObject } from '../core/json.js';
import type { ToolSpec } from '../core/tool.js';
import { didYouMean, listOf } from '../core/wording.js';

/** A tool's rows or message id, and for any other step its whole result. */
export function mainValue(result: Json, tool: ToolSpec | undefined): Json {
  return tool && isObject(result) ? (result[tool.main] ?? null) : result;
}

/** A declared name takes the result's field of that name; a lone name that is none takes the main value. */
export function pickOutputs(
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
