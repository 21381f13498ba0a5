import { Anthropic, type ClientOptions } from '@anthropic-ai/sdk';
import { transformJSONSchema } from '@anthropic-ai/sdk/lib/transform-json-schema';
import type { ModelConfig } from '../catalog/config.js';
import { messageOf, SkillrailError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { Completion, Usage } from '../core/model.js';
import type { Fetch } from '../core/ports.js';
import { clientOptions, knownUsage, type Complete } from './provider.js';

const ENDINGS: Partial<Record<Anthropic.StopReason, Completion['ending']>> = {
  max_tokens: 'cut_off',
  model_context_window_exceeded: 'cut_off',
  refusal: 'refused',
  schema_enforcement_failed: 'refused',
};

class Client extends Anthropic {
  declare private readonly _options: ClientOptions;

  constructor(options: ClientOptions) {
    super(options);
    // Read from ANTHROPIC_CUSTOM_HEADERS, which no option turns off.
    this._options.defaultHeaders = undefined;
  }
}

export function connect(config: ModelConfig, fetch: Fetch): Complete {
  const client = new Client(clientOptions(config, fetch));
  return async ({ prompt, maxTokens, temperature, schema }, signal) => {
    const message = await client.messages.create(
      {
        model: config.model,
        max_tokens: maxTokens,
        messages: [{ role: 'user', content: prompt }],
        ...(temperature !== undefined && { temperature }),
        ...(schema && { output_config: { format: outputFormat(schema) } }),
      },
      { signal },
    );
    return {
      text: message.content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
      ending: ENDINGS[message.stop_reason ?? 'end_turn'] ?? 'finished',
      usage: message.usage ? usageOf(message.usage) : undefined,
    };
  };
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
  return knownUsage({
    inputTokens: usage.input_tokens + cacheReadTokens + cacheWriteTokens,
    outputTokens: usage.output_tokens,
    ...(cacheReadTokens > 0 && { cacheReadTokens }),
    ...(cacheWriteTokens > 0 && { cacheWriteTokens }),
  });
}
