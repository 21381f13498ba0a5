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
  /** The tool-use rounds since the prompt. */
  rounds?: Round[];
  /** A final instruction. When it is set, the model may not call tools. */
  closing?: string;
}

export type ToolDefinition = { name: string; description: string; parameters: JsonObject };

export type ToolRequest = { id: string; tool: string; arguments: JsonObject };

export type ToolReply = { id: string; text: string; isError: boolean };

/** A turn in which the model called tools, with their replies. */
export type Round = { text: string; requests: ToolRequest[]; replies: ToolReply[] };

export interface Usage {
  /** Every input token, the cached ones included. */
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  /** The cost of cache reads and writes, computed by the gateway. */
  cacheCost?: Micros;
}

export interface Completion {
  text: string;
  ending: 'finished' | 'cut_off' | 'refused';
  requests?: ToolRequest[];
  /** Absent if the provider reported no usage. */
  usage?: Usage;
}

export interface Model {
  /** The provider's name for the model. */
  id: string;
  /** The cost, rounded up. Undefined means that the price is unknown, never that it is free. */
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
