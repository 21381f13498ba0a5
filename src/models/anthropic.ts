import { Anthropic, type ClientOptions } from '@anthropic-ai/sdk';
import { transformJSONSchema } from '@anthropic-ai/sdk/lib/transform-json-schema';
import type { ModelConfig } from '../catalog/config.js';
import { messageOf, SkillrailError } from '../core/errors.js';
import { isObject, type Json, type JsonObject } from '../core/json.js';
import { parseJson } from '../core/json-text.js';
import type { Completion, ModelRequest, Usage } from '../core/model.js';
import type { Fetch } from '../core/ports.js';
import { clientOptions, reportedUsage, type Complete } from './provider.js';

const ENDINGS: Partial<Record<Anthropic.StopReason, Completion['ending']>> = {
  max_tokens: 'cut_off',
  model_context_window_exceeded: 'cut_off',
  refusal: 'refused',
  schema_enforcement_failed: 'refused',
};

/** Marks the end of a prefix to cache. */
const CACHED = { cache_control: { type: 'ephemeral' } } as const;

const ANSWER_IN_JSON = 'Answer with bare JSON in this schema:';

class Client extends Anthropic {
  declare private readonly _options: ClientOptions;

  constructor(options: ClientOptions) {
    super(options);
    // The SDK fills this from ANTHROPIC_CUSTOM_HEADERS, and no option disables that.
    this._options.defaultHeaders = undefined;
  }
}

export function connect(config: ModelConfig, fetch: Fetch): Complete {
  const client = new Client(clientOptions(config, fetch));
  return async (request, signal) => {
    const { maxTokens, temperature, schema } = request;
    // Structured output forbids extra properties, so an open object would come back empty.
    const isOpen = !!schema && hasOpenObject(schema);
    const system = [request.system, isOpen && `${ANSWER_IN_JSON}\n${JSON.stringify(schema)}`]
      .filter(Boolean)
      .join('\n\n');
    const answer = client.messages.create(
      {
        model: config.model,
        max_tokens: maxTokens,
        ...(system && { system: [{ type: 'text', text: system, ...CACHED }] }),
        ...toolsOf(request),
        messages: messagesOf(request),
        ...(temperature !== undefined && { temperature }),
        ...(schema && !isOpen && { output_config: { format: outputFormat(schema) } }),
      },
      { signal },
    );
    // The SDK's JSON parser would round a long id in a tool's input.
    const body = await (await answer.asResponse()).text();
    const message = parseJson(body) as object as Anthropic.Message;
    const requests = message.content
      .filter((block) => block.type === 'tool_use')
      .map(({ id, name, input }) => ({ id, tool: name, arguments: input as JsonObject }));
    return {
      text: message.content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
      ending: ENDINGS[message.stop_reason ?? 'end_turn'] ?? 'finished',
      ...(requests.length > 0 && { requests }),
      usage: message.usage ? usageOf(message.usage) : undefined,
    };
  };
}

/** Looks the model up by name first, because the list of models omits aliases. */
export async function listModels(
  config: ModelConfig,
  fetch: Fetch,
  signal: AbortSignal,
): Promise<string[]> {
  const { models } = new Client(clientOptions(config, fetch));
  try {
    return (await models.retrieve(config.model, null, { signal })).id ? [config.model] : [];
  } catch (error) {
    if (!(error instanceof Anthropic.NotFoundError)) throw error;
    return (await models.list({ limit: 1000 }, { signal })).data.map(({ id }) => id);
  }
}

function toolsOf({
  tools = [],
  closing,
}: ModelRequest): Pick<Anthropic.MessageCreateParams, 'tools' | 'tool_choice'> {
  if (tools.length === 0) return {};
  return {
    tools: tools.map(({ name, description, parameters }) => ({
      name,
      description,
      input_schema: { ...parameters, type: 'object' },
    })),
    ...(closing && { tool_choice: { type: 'none' } }),
  };
}

function messagesOf({ prompt, rounds, closing }: ModelRequest): Anthropic.MessageParam[] {
  if (!rounds) return [{ role: 'user', content: prompt }];
  const messages: Anthropic.MessageParam[] = [];
  let userContent: (Anthropic.TextBlockParam | Anthropic.ToolResultBlockParam)[] =
    textBlocks(prompt);
  for (const { text, requests, replies } of rounds) {
    const uses = requests.map(
      ({ id, tool: name, arguments: input }) => ({ type: 'tool_use', id, name, input }) as const,
    );
    messages.push(
      { role: 'user', content: userContent },
      { role: 'assistant', content: [...textBlocks(text), ...uses] },
    );
    userContent = replies.map(({ id, text: content, isError }) => ({
      type: 'tool_result',
      tool_use_id: id,
      content,
      is_error: isError,
    }));
  }
  // Cache the conversation for the next turn, unless this turn is the last.
  const last = closing
    ? [...userContent, ...textBlocks(closing)]
    : userContent.map((block) => (block === userContent.at(-1) ? { ...block, ...CACHED } : block));
  return [...messages, { role: 'user', content: last }];
}

/** The API rejects a blank text block. */
function textBlocks(text: string): Anthropic.TextBlockParam[] {
  return text.trim() ? [{ type: 'text', text }] : [];
}

/** Whether some object in the schema is meant to hold fields that the schema does not name. */
function hasOpenObject(schema: Json): boolean {
  if (Array.isArray(schema)) return schema.some(hasOpenObject);
  if (!isObject(schema)) return false;
  const { type, properties, patternProperties, additionalProperties: others } = schema;
  const isOpen = patternProperties || others || (!properties && others !== false);
  return (
    ([type].flat().includes('object') && !!isOpen) || Object.values(schema).some(hasOpenObject)
  );
}

/** The API takes a subset of JSON Schema; the SDK moves the rest into descriptions. */
function outputFormat(schema: JsonObject): Anthropic.JSONOutputFormat {
  try {
    return { type: 'json_schema', schema: transformJSONSchema(schema) };
  } catch (error) {
    throw new SkillrailError('failed', `Anthropic cannot use this schema: ${messageOf(error)}.`, {
      fix: 'Give every part of output_schema a type.',
    });
  }
}

function usageOf(usage: Anthropic.Usage): Usage | undefined {
  const cacheReadTokens = usage.cache_read_input_tokens ?? 0;
  const cacheWriteTokens = usage.cache_creation_input_tokens ?? 0;
  return reportedUsage({
    inputTokens: usage.input_tokens + cacheReadTokens + cacheWriteTokens,
    outputTokens: usage.output_tokens,
    ...(cacheReadTokens > 0 && { cacheReadTokens }),
    ...(cacheWriteTokens > 0 && { cacheWriteTokens }),
  });
}
