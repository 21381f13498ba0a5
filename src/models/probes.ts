import type { Config, ModelConfig } from '../catalog/config.js';
import { formatUsd } from '../core/money.js';
import type { Fetch } from '../core/ports.js';
import { failed, notContacted, ok, skipped, type Diagnosis, type Probe } from '../core/probe.js';
import { didYouMean, listOf } from '../core/wording.js';
import { describeFailure } from './failures.js';
import { assertHasKey, providers } from './index.js';
import { priceOf } from './prices.js';

const MAX_NAMES_SHOWN = 10;

/** Checks that each model has a price and is available. The checks spend no tokens. */
export function modelProbes({ models }: Config, fetch: Fetch): Probe[] {
  return Object.entries(models).flatMap(([name, config]): Probe[] => [
    { subject: `models.${name}.price`, run: () => checkPrice(name, config) },
    { subject: `models.${name}`, run: (signal) => checkAvailable(name, config, fetch, signal) },
  ]);
}

async function checkPrice(name: string, config: ModelConfig): Promise<Diagnosis> {
  if (config.missing.some((variable) => config.model.includes(`\${${variable}}`)))
    return skipped("The model's name is a variable that is not set.");
  const cost = await priceOf(config, { inputTokens: 1000, outputTokens: 1000 });
  if (cost !== undefined) return ok(`1,000 tokens in and 1,000 out cost ${formatUsd(cost)}.`);
  return failed(
    `No price is known for ${config.model}, so every call to it is denied.`,
    `Set models.${name}.price in the config; for a local model, { input: 0, output: 0 }.`,
  );
}

async function checkAvailable(
  name: string,
  config: ModelConfig,
  fetch: Fetch,
  signal: AbortSignal,
): Promise<Diagnosis> {
  const { model, provider, missing } = config;
  if (missing.length > 0) return notContacted(missing);
  assertHasKey(name, config);
  let available: string[];
  try {
    available = await (await providers[provider]()).listModels(config, fetch, signal);
  } catch (error) {
    return diagnoseListError(error, name, config);
  }
  // Ollama lists `name:latest`, and also accepts the bare name.
  if (available.includes(model) || available.includes(`${model}:latest`))
    return ok(`The provider offers ${model}.`);
  if (available.length === 0)
    return failed(
      'The server lists no model.',
      `Check models.${name}.base_url, and load ${model}.`,
    );
  const choices = `Set models.${name}.model to one that it does, such as ${listOf(available.slice(0, MAX_NAMES_SHOWN), 'or')}.`;
  return failed(`The provider does not offer ${model}.`, didYouMean(model, available) ?? choices);
}

function diagnoseListError(error: unknown, name: string, config: ModelConfig): Diagnosis {
  const { status = 0 } = error as { status?: number };
  const failure = describeFailure(error, name, config);
  if (status === 429) return skipped(failure.message, failure.fix);
  if (status < 300 || status >= 500 || [401, 403, 408].includes(status)) throw failure;
  const message = `The server answered ${status} when asked for its models.`;
  const setting = `models.${name}.base_url`;
  // Proxies for Anthropic's API often implement only the messages endpoint.
  if (config.provider === 'anthropic' && status === 404)
    return skipped(message, `If its calls fail too, check ${setting}, which has no /v1.`);
  return failed(message, `Check ${setting}. For the provider openai, it usually ends in /v1.`);
}
