import { SkillrailError } from '../../core/errors.js';
import type { Model, ModelRequest, Usage } from '../../core/model.js';
import type { Bill, Quote } from '../operation.js';

/** Providers add a few tokens around each message, and a preamble before tools. */
const FRAMING_TOKENS = 32;
const TOOL_PREAMBLE_TOKENS = 1024;

/** The worst case: one token per byte, all written to the cache, and the longest answer. */
export async function quoteFor(model: Model, name: string, request: ModelRequest): Promise<Quote> {
  const usage = { inputTokens: maxInputTokens(request), outputTokens: request.maxTokens };
  const plain = await model.price(usage);
  const caching = await model.price({ ...usage, cacheWriteTokens: usage.inputTokens });
  if (plain !== undefined) return { cost: Math.max(plain, caching ?? 0), model: model.id };
  throw new SkillrailError(
    'denied',
    `No price is known for the model ${model.id}, so no budget can bound it.`,
    {
      fix: `Set models.${name}.price in the config; for a local model, { input: 0, output: 0 }.`,
    },
  );
}

export async function billFor(model: Model, usage: Usage | undefined): Promise<Bill> {
  if (!usage) return {};
  const cost = await model.price(usage);
  const cached = (usage.cacheReadTokens ?? 0) + (usage.cacheWriteTokens ?? 0);
  if (cached === 0) return { cost, usage };
  const cacheCost = await model.price({ ...usage, inputTokens: cached, outputTokens: 0 });
  return { cost, usage: { ...usage, cacheCost } };
}

function maxInputTokens(request: ModelRequest): number {
  const { system, prompt, closing, schema, tools = [], rounds = [] } = request;
  const parts = [
    system,
    prompt,
    closing,
    ...tools.map((tool) => JSON.stringify(tool)),
    ...rounds.flatMap(({ text, requests, replies }) => [
      text,
      ...requests.map((asked) => JSON.stringify(asked)),
      ...replies.map((reply) => reply.id + reply.text),
    ]),
  ].filter((part) => part !== undefined);
  return (
    Buffer.byteLength(parts.join('') + (schema ? JSON.stringify(schema) : '')) +
    FRAMING_TOKENS * parts.length +
    (tools.length > 0 ? TOOL_PREAMBLE_TOKENS : 0)
  );
}
