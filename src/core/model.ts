import type { JsonObject } from './json.js';
import type { Micros } from './money.js';

export interface ModelRequest {
  prompt: string;
  maxTokens: number;
  /** Sent only to models known to accept it. */
  temperature?: number;
  /** A JSON Schema for the provider's structured output. */
  schema?: JsonObject;
}

export interface Usage {
  /** Every input token, the cached ones included. */
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
}

export interface Completion {
  text: string;
  ending: 'finished' | 'cut_off' | 'refused';
  /** Absent when the provider reported none. */
  usage?: Usage;
}

export interface Model {
  /** The provider's name for it. */
  id: string;
  /** Rounded up. Undefined when no price is known, which never means free. */
  price(usage: Usage): Promise<Micros | undefined>;
  /** One request, never retried. Throws `SkillrailError`, `uncertain` if it may have been billed. */
  complete(request: ModelRequest, signal: AbortSignal): Promise<Completion>;
}
