import type { ModelConfig } from '../catalog/config.js';
import type { Usage } from '../core/model.js';
import type { Micros } from '../core/money.js';

/** Prices a call from the config, or else from the published price list. */
export async function priceOf(config: ModelConfig, usage: Usage): Promise<Micros | undefined> {
  // Dollars per million tokens equal micro-dollars per token.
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

/** Drops floating-point noise first, so that 3000.0000000000005 does not become 3001. */
function roundUp(micros: number): Micros {
  return Math.ceil(Number(micros.toPrecision(13)));
}
