import type { ModelConfig } from '../catalog/config.js';
import { answerTooLarge, boundedFetch } from '../core/bounded-fetch.js';
import { SkillrailError } from '../core/errors.js';
import type { Limits } from '../core/limits.js';
import type { Model } from '../core/model.js';
import type { Fetch } from '../core/ports.js';
import { describeFailure } from './failures.js';
import { priceOf } from './prices.js';
import type { Complete } from './provider.js';
import { acceptsTemperature } from './temperature.js';

export const providers = {
  anthropic: () => import('./anthropic.js'),
  openai: () => import('./openai.js'),
};

/** An SDK is loaded on its model's first call, to keep start-up fast. */
export function createModels(
  configs: Record<string, ModelConfig>,
  fetch: Fetch,
  limits: Limits,
): Map<string, Model> {
  return new Map(
    Object.entries(configs)
      .filter(([, config]) => config.missing.length === 0)
      .map(([name, config]) => [name, createModel(name, config, fetch, limits)]),
  );
}

export function assertHasKey(name: string, { model, apiKey, baseUrl }: ModelConfig): void {
  if (apiKey || baseUrl) return;
  throw new SkillrailError('not_configured', `The model ${model} has no API key.`, {
    fix: `Set models.${name}.api_key in the config, or base_url for a local server.`,
  });
}

function createModel(name: string, config: ModelConfig, fetch: Fetch, limits: Limits): Model {
  // An oversized response is marked uncertain, because the provider still bills for it.
  const bounded = boundedFetch(fetch, limits, () => answerTooLarge(config.model, limits, true));
  let complete: Complete | undefined;
  return {
    id: config.model,
    price: (usage) => priceOf(config, usage),
    async complete(request, signal) {
      assertHasKey(name, config);
      complete ??= (await providers[config.provider]()).connect(config, bounded);
      const temperature = acceptsTemperature(config.model) ? request.temperature : undefined;
      try {
        return await complete({ ...request, temperature }, signal);
      } catch (error) {
        signal.throwIfAborted();
        throw error instanceof SkillrailError ? error : describeFailure(error, name, config);
      }
    },
  };
}
