import type { JsonObject } from './json.js';
import { formatUsd, type Micros } from './money.js';
import { count } from './wording.js';

export interface ModelRequest {
  /** Text that is the same from run to run. It goes first, where the provider can cache it. */
  system?: string;
  prompt: string;
  maxTokens: number;
  /** Sent only to models known to accept it. */
  temperature?: number;
  /** A JSON Schema for the provider's structured output. */
  schema?: JsonObject;
  tools?: ToolDefinition[];
  /** What has passed since the prompt. */
  rounds?: Round[];
  /** Last words, after which the model may ask for no tool. */
  closing?: string;
}

export type ToolDefinition = { name: string; description: string; parameters: JsonObject };

export type ToolRequest = { id: string; tool: string; arguments: JsonObject };

export type ToolReply = { id: string; text: string; isError: boolean };

/** A turn in which the model asked for tools, and what it was told. */
export type Round = { text: string; requests: ToolRequest[]; replies: ToolReply[] };

export interface Usage {
  /** Every input token, the cached ones included. */
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  /** The price of the tokens read from the cache and written to it. The gateway works it out. */
  cacheCost?: Micros;
}

export interface Completion {
  text: string;
  ending: 'finished' | 'cut_off' | 'refused';
  requests?: ToolRequest[];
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

export function totalUsage(usages: Usage[]): Required<Usage> {
  const sum = (key: keyof Usage): number =>
    usages.reduce((total, usage) => total + (usage[key] ?? 0), 0);
  return {
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
    cacheReadTokens: sum('cacheReadTokens'),
    cacheWriteTokens: sum('cacheWriteTokens'),
    cacheCost: sum('cacheCost'),
  };
}

/** `9,400 tokens`, or `9,400 tokens (8,000 cached for $0.0016)`. */
export function describeUsage(usages: Usage[]): string {
  const total = totalUsage(usages);
  const tokens = count(total.inputTokens + total.outputTokens, 'token');
  const cached = total.cacheReadTokens + total.cacheWriteTokens;
  if (cached === 0) return tokens;
  return `${tokens} (${cached.toLocaleString('en-US')} cached for ${formatUsd(total.cacheCost)})`;
}
