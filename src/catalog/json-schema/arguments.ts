import { SkillrailError } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import type { ToolSpec } from '../../core/tool.js';
import { coerce } from './coerce.js';
import { describeFault, findFaults } from './faults.js';
import type { JsonSchema } from './types.js';

const MOST_FAULTS_LISTED = 5;
const closedSchemas = new WeakMap<ToolSpec, JsonSchema>();

/** A tool's input schema. Unless it says otherwise, an argument that it does not name is a fault. */
export function argumentSchema(tool: ToolSpec): JsonSchema {
  const schema = closedSchemas.get(tool) ?? { additionalProperties: false, ...tool.input };
  closedSchemas.set(tool, schema as JsonSchema);
  return schema as JsonSchema;
}

/** The arguments as the tool will get them, with defaults. Throws `invalid_input`. */
export function checkArguments(tool: ToolSpec, args: JsonObject): JsonObject {
  const schema = argumentSchema(tool);
  const checked = coerce(schema, args) as JsonObject;
  const faults = findFaults(schema, checked);
  const mismatch = tool.combinationProblem?.(Object.keys(checked));
  if (faults.length === 0 && !mismatch) return checked;

  const told = faults.slice(0, MOST_FAULTS_LISTED).map(describeFault);
  if (faults.length > told.length) told.push(`There are ${faults.length - told.length} more.`);
  if (mismatch) told.push(`It ${mismatch}`);
  throw new SkillrailError(
    'invalid_input',
    `The arguments do not fit ${tool.name}: ${told.join(' ')}`,
    { fix: "Correct the step's inputs, or the values that it takes from earlier steps." },
  );
}
