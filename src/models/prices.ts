import type { ModelConfig } from '../catalog/config.js';
import type { Usage } from '../core/model.js';
import type { Micros } from '../core/money.js';

/** By the config's price, or else by the published one. */
export async function priceOf(config: ModelConfig, usage: Usage): Promise<Micros | undefined> {
  // Dollars a million tokens are micro-dollars a token.
  if (config.price) {
    const { input, output, cache_read: read = input, cache_write: write = input } = config.price;
    const { cacheReadTokens = 0, cacheWriteTokens = 0 } = usage;
    const uncached = usage.inputTokens - cacheReadTokens - cacheWriteTokens;
    return roundUp(
      uncached * input +
        cacheReadTokens * read +
        cacheWriteTokens * write +
        usage.outputTokens * output,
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
