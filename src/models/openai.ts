import { OpenAI, type ClientOptions } from 'openai';
import type { ModelConfig } from '../catalog/config.js';
import type { Completion, Usage } from '../core/model.js';
import type { Fetch } from '../core/ports.js';
import { clientOptions, knownUsage, type Complete } from './provider.js';

const OPENAI_MODEL = /^(ft:|openai\/)?(gpt-\d|o\d|chatgpt)/;

class Client extends OpenAI {
  constructor(options: ClientOptions) {
    super({ ...options, adminAPIKey: null, organization: null, project: null });
    // Read from OPENAI_CUSTOM_HEADERS, which no option turns off.
    this._options.defaultHeaders = undefined;
  }
}

export function connect(config: ModelConfig, fetch: Fetch): Complete {
  const client = new Client(clientOptions(config, fetch));
  // OpenAI's newer models refuse `max_tokens`, even behind a proxy. Other servers may know no other.
  const isOpenAI = !config.baseUrl || OPENAI_MODEL.test(config.model);
  return async ({ prompt, maxTokens, temperature, schema }, signal) => {
    const { choices, usage } = await client.chat.completions.create(
      {
        model: config.model,
        messages: [{ role: 'user', content: prompt }],
        temperature,
        ...(isOpenAI
          ? { max_completion_tokens: maxTokens, store: false }
          : { max_tokens: maxTokens }),
        // Not `strict`, which refuses any schema that has an optional field.
        response_format: schema && { type: 'json_schema', json_schema: { name: 'result', schema } },
      },
      { signal },
    );
    const [choice] = choices;
    if (!choice) throw new Error('The answer has no choices');
    return {
      text: choice.message.refusal || (choice.message.content ?? ''),
      ending: endingOf(choice),
      usage: usage ? usageOf(usage) : undefined,
    };
  };
}

function endingOf({ message, finish_reason }: OpenAI.ChatCompletion.Choice): Completion['ending'] {
  if (message.refusal || finish_reason === 'content_filter') return 'refused';
  return finish_reason === 'length' ? 'cut_off' : 'finished';
}

function usageOf(usage: OpenAI.CompletionUsage): Usage | undefined {
  const { cached_tokens = 0, cache_write_tokens = 0 } = usage.prompt_tokens_details ?? {};
  return knownUsage({
    inputTokens: usage.prompt_tokens,
    outputTokens: usage.completion_tokens,
    ...(cached_tokens > 0 && { cacheReadTokens: cached_tokens }),
    ...(cache_write_tokens > 0 && { cacheWriteTokens: cache_write_tokens }),
  });
}
