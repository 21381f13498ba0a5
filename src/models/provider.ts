import type { ModelConfig } from '../catalog/config.js';
import type { Model, Usage } from '../core/model.js';
import type { Fetch } from '../core/ports.js';

export type Complete = Model['complete'];

interface ClientOptions {
  apiKey: string;
  baseURL: string | null;
  fetch: Fetch;
  maxRetries: number;
  timeout: number;
  logLevel: 'off';
}

/** Both SDKs read the environment for any option that is left undefined. */
export function clientOptions(config: ModelConfig, fetch: Fetch): ClientOptions {
  return {
    // The SDKs insist on a key, and a local server ignores it.
    apiKey: config.apiKey || 'none',
    baseURL: config.baseUrl ?? null,
    fetch,
    // The gateway owns retries and timeouts, so that it can count every attempt.
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: 'off',
  };
}

/** Treats zero or missing token counts as unknown, not free: some servers do not count tokens. */
export function reportedUsage(usage: Usage): Usage | undefined {
  return usage.inputTokens + usage.outputTokens > 0 ? usage : undefined;
}
