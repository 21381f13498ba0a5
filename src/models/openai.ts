import { OpenAI, type ClientOptions } from 'openai';
import type { ModelConfig } from '../catalog/config.js';
import { sha256 } from '../core/hash.js';
import { isObject, type JsonObject } from '../core/json.js';
import { parseJson, stringifyJson } from '../core/json-text.js';
import type { Completion, ModelRequest, Usage } from '../core/model.js';
import type { Fetch } from '../core/ports.js';
import { clientOptions, reportedUsage, type Complete } from './provider.js';

type Message = OpenAI.ChatCompletionMessageParam;

const OPENAI_MODEL = /^(ft:|openai\/)?(gpt-\d|o\d|chatgpt)/;

class Client extends OpenAI {
  constructor(options: ClientOptions) {
    super({ ...options, adminAPIKey: null, organization: null, project: null });
    // The SDK fills this from OPENAI_CUSTOM_HEADERS, and no option disables that.
    this._options.defaultHeaders = undefined;
  }
}

export function connect(config: ModelConfig, fetch: Fetch): Complete {
  const client = new Client(clientOptions(config, fetch));
  // Newer OpenAI models reject `max_tokens`, even behind a proxy. Other servers may require it.
  const isOpenAI = !config.baseUrl || OPENAI_MODEL.test(config.model);
  return async (request, signal) => {
    const { system, maxTokens, temperature, schema } = request;
    const { choices, usage } = await client.chat.completions.create(
      {
        model: config.model,
        messages: messagesOf(request),
        ...toolsOf(request),
        temperature,
        ...(isOpenAI
          ? {
              max_completion_tokens: maxTokens,
              store: false,
              prompt_cache_key: system && sha256(system),
            }
          : { max_tokens: maxTokens }),
        // `strict` is left off, because it rejects any schema with an optional field.
        response_format: schema && { type: 'json_schema', json_schema: { name: 'result', schema } },
      },
      { signal },
    );
    const [choice] = choices;
    if (!choice) throw new Error('The answer has no choices');
    const requests = (choice.message.tool_calls ?? [])
      .filter((call) => call.type !== 'custom')
      .map(({ id, function: asked }) => ({
        id,
        tool: asked.name,
        arguments: argumentsOf(asked.arguments),
      }));
    return {
      text: choice.message.refusal || (choice.message.content ?? ''),
      ending: endingOf(choice),
      ...(requests.length > 0 && { requests }),
      usage: usage ? usageOf(usage) : undefined,
    };
  };
}

export async function listModels(
  config: ModelConfig,
  fetch: Fetch,
  signal: AbortSignal,
): Promise<string[]> {
  const { data } = await new Client(clientOptions(config, fetch)).models.list({ signal });
  return data.map(({ id }) => id);
}

function toolsOf({
  tools = [],
  closing,
}: ModelRequest): Pick<OpenAI.ChatCompletionCreateParams, 'tools' | 'tool_choice'> {
  if (tools.length === 0) return {};
  return {
    tools: tools.map((tool) => ({ type: 'function', function: tool })),
    ...(closing && { tool_choice: 'none' }),
  };
}

function messagesOf({ system, prompt, rounds = [], closing }: ModelRequest): Message[] {
  const optionalMessage = (role: 'system' | 'user', content?: string): Message[] =>
    content ? [{ role, content }] : [];
  return [
    ...optionalMessage('system', system),
    { role: 'user', content: prompt },
    ...rounds.flatMap(({ text, requests, replies }): Message[] => [
      {
        role: 'assistant',
        content: text || null,
        tool_calls: requests.map(({ id, tool: name, arguments: args }) => ({
          id,
          type: 'function',
          function: { name, arguments: stringifyJson(args) },
        })),
      },
      ...replies.map(({ id, text: content }): Message => ({
        role: 'tool',
        tool_call_id: id,
        content,
      })),
    ]),
    ...optionalMessage('user', closing),
  ];
}

/** Wraps malformed arguments in an unknown key, so that validation reports them to the model. */
function argumentsOf(text: string): JsonObject {
  try {
    const parsed = parseJson(text || '{}');
    return isObject(parsed) ? parsed : { not_an_object: text };
  } catch {
    return { not_json: text };
  }
}

function endingOf({ message, finish_reason }: OpenAI.ChatCompletion.Choice): Completion['ending'] {
  if (message.refusal || finish_reason === 'content_filter') return 'refused';
  return finish_reason === 'length' ? 'cut_off' : 'finished';
}

function usageOf(usage: OpenAI.CompletionUsage): Usage | undefined {
  const { cached_tokens = 0, cache_write_tokens = 0 } = usage.prompt_tokens_details ?? {};
  return reportedUsage({
    inputTokens: usage.prompt_tokens,
    outputTokens: usage.completion_tokens,
    ...(cached_tokens > 0 && { cacheReadTokens: cached_tokens }),
    ...(cache_write_tokens > 0 && { cacheWriteTokens: cache_write_tokens }),
  });
}
