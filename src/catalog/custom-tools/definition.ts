import { messageOf } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import { validatorFor } from '../json-schema/faults.js';

/** Never add to these: a config may already have a tool with a new action's name, and keeps it. */
const RESERVED = `call_tool execute_code run_script ai_generate ai_analyze ai_review run_agent
  render wait stop database_write`.split(/\s+/);

/** Why a tool cannot have this name, which skills, policies and every model provider must accept. */
export function toolNameProblem(name: string): string | undefined {
  if (RESERVED.includes(name)) return `"${name}" is the name of an action. Choose another.`;
  if (/^[a-z]\w{0,63}$/i.test(name)) return undefined;
  return `"${name}" cannot name a tool. Use up to 64 letters, digits and _, starting with a letter.`;
}

/** The rest of a sentence that starts with the schema's name. */
export function schemaProblem(schema: JsonObject): string | undefined {
  try {
    validatorFor(schema);
    return undefined;
  } catch (error) {
    return `is not a JSON Schema: ${messageOf(error)}.`;
  }
}
