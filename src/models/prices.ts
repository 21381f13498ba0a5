import type { ModelConfig } from '../catalog/config.js';
import type { Usage } from '../core/model.js';
import type { Micros } from '../core/money.js';

/** By the config's price, which has no rate for cached tokens, or else by the published one. */
export async function priceOf(config: ModelConfig, usage: Usage): Promise<Micros | undefined> {
  // Dollars a million tokens are micro-dollars a token.
  if (config.price) {
    return roundUp(
      usage.inputTokens * config.price.input + usage.outputTokens * config.price.output,
    );
  }
  const { calcPrice } = await import('@pydantic/genai-prices');
  const price = calcPrice(
    {
      input_tokens: usage.inputTokens,
      output_tokens: usage.outputTokens,
      cache_read_tokens: usage.cacheReadTokens,
      cache_write_tokens: usage.cacheWriteTokens,
    },
    config.model,
    { providerId: config.provider },
  );
  return price ? roundUp(price.total_price * 1e6) : undefined;
}

/** 3000.0000000000005 is floating-point noise, not a part of a micro-dollar. */
function roundUp(micros: number): Micros {
  return Math.ceil(Number(micros.toPrecision(13)));
}
