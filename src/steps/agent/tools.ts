import type { AgentStep } from '../../catalog/compile/index.js';
import { explain } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import { stringifyJson, textOrJson } from '../../core/json-text.js';
import type { ToolReply, ToolRequest } from '../../core/model.js';
import { startOf } from '../../core/text.js';
import { count } from '../../core/wording.js';
import type { Engine, StepContext } from '../../engine/step/index.js';
import type { Done, Stopped, ToolCall } from '../../gateway/call.js';
import { parseJsonStart } from '../../language/index.js';
import { cutTo, keptOf } from '../model/prompt/index.js';
import { toolCall } from '../tool/call.js';

/** A requested tool name is model output that enters the audit trail, so it is cut to this. */
const LONGEST_NAME = 64;

/** The tool call that the model requested, unchecked: the gateway refuses what is not allowed. */
export async function requestedCall(
  step: AgentStep,
  request: ToolRequest,
  context: StepContext,
): Promise<ToolCall> {
  const tool = startOf(request.tool, LONGEST_NAME);
  const grant = step.agent.tools.find((granted) => granted.tool === tool);
  const pinned = await toolCall({ ...step, tool, arguments: {}, sql: {}, ...grant }, context);
  const chosen = request.arguments;
  return {
    ...pinned,
    step,
    chosen,
    arguments: { ...pinned.arguments, ...chosen },
    apart(name) {
      if (!Object.hasOwn(chosen, name)) return pinned.apart(name);
      const isPermitted = grant?.modelWrites.includes(name) || grant?.choices[name];
      const value = chosen[name];
      const text = textOrJson(value ?? null);
      return isPermitted ? { parts: [text], values: [] } : { parts: ['', ''], values: [text] };
    },
  };
}

export function replyTo({ id }: ToolRequest, outcome: Done | Stopped, engine: Engine): ToolReply {
  const isError = outcome.kind === 'stopped';
  const text = isError ? engine.secrets.redactText(explain(outcome.error)) : textOf(outcome);
  return { id, text: cutTo(text, engine.limits.agent_result_bytes, cutNote(text)), isError };
}

/** The part of a tool's result that fits in the reply to the model. */
export function resultShown(outcome: Done, { limits }: Engine): Json {
  const text = textOf(outcome);
  const kept = keptOf(text, limits.agent_result_bytes, cutNote(text));
  if (kept === undefined) return outcome.value;
  return parseJsonStart(kept.slice(labelOf(outcome).length)) ?? kept;
}

function textOf(outcome: Done): string {
  return labelOf(outcome) + stringifyJson(outcome.value);
}

function labelOf({ origin }: Done): string {
  return origin === 'sample' ? 'Sample data: ' : '';
}

function cutNote(text: string): string {
  return ` […cut here, of ${count(Buffer.byteLength(text), 'byte')}: ask for less]`;
}
