import type { Json } from '../../core/json.js';
import { describeUsage, type ModelRequest, type ToolRequest } from '../../core/model.js';
import { toolDefinitions } from '../agent-scope.js';
import type { TurnCall } from '../call.js';
import { Placeholders } from '../masking/placeholders.js';
import { UnusableAnswer, type Operation } from '../operation.js';
import type { Supplies } from '../supplies.js';
import { billFor, quoteFor } from './model-cost.js';
import { answerIn, configuredModel } from './model.js';

const CLOSING =
  'You have reached a limit, and can call no more tools. Conclude now from what you have, and say what you could not check.';

/** A turn ends in a summary, or in requests for tools. */
export type TurnResult = { summary: Json } | Asking;

export type Asking = {
  /** As the model wrote it, placeholders and all. Later turns send it back untouched. */
  said: { text: string; requests: ToolRequest[] };
  /** With the real values back in their arguments. */
  requests: ToolRequest[];
};

/** One model call of an agent, which carries the whole conversation so far. */
export function turnOperation(supplies: Supplies, call: TurnCall): Operation {
  const { step, system, prompt, rounds, last } = call;
  const { outputSchema: schema, temperature } = step;
  const maxTokens = step.maxTokens ?? supplies.limits.model_tokens;

  // A conversation only grows at its end, so masking it in order gives every turn the same table.
  const placeholders = new Placeholders();
  // A tool may echo a real value from its arguments, in a shape that the model chose.
  const mask = <T extends Json>(value: T, echoed: ToolRequest[] = []): T =>
    supplies.masker.mask(value, placeholders, placeholders.restoredIn(JSON.stringify(echoed)));
  const opening = {
    tools: toolDefinitions(supplies, step.agent),
    ...(system && { system }),
    ...(schema && { output_schema: schema }),
    prompt,
  };
  const closing = last === 'at_limit' ? CLOSING : last?.repair;
  const original = { ...opening, rounds, ...(closing && { closing }) };
  const masked = {
    ...mask(opening),
    rounds: rounds.map((round) => ({
      ...round,
      replies: round.replies.map((reply) => ({ ...reply, text: mask(reply.text, round.requests) })),
    })),
    ...(closing && { closing: mask(closing) }),
  };

  const { output_schema: maskedSchema, ...conversation } = masked;
  const request: ModelRequest = { ...conversation, schema: maskedSchema, maxTokens, temperature };
  const closed = { closing: CLOSING, ...request };
  const settings = {
    agent: step.agent.name,
    model: step.model,
    max_tokens: maxTokens,
    temperature: temperature ?? null,
  };

  return {
    name: step.action,
    effect: 'read',
    arguments: { ...settings, ...masked, masked: placeholders.counts() },
    unmasked: { ...settings, ...original },
    counted: true,
    timeLimit: 'model_timeout',
    screen: () => supplies.screen.objection(original, masked),
    // Always priced as the last turn, so that keeping as much again back is enough to conclude.
    quote: async () => quoteFor(configuredModel(supplies, step.model), step.model, closed),

    async execute(signal, answer) {
      const model = configuredModel(supplies, step.model);
      const completion = await answer(() => model.complete(request, signal));
      const bill = await billFor(model, completion.usage);
      const fact = bill.usage && describeUsage([bill.usage]);
      const { text, requests = [], ending } = completion;

      if (requests.length === 0 || ending !== 'finished') {
        const summary = answerIn(completion, call, placeholders, bill, maxTokens);
        return { ...bill, fact, value: { summary } };
      }
      if (last) {
        throw new UnusableAnswer(
          'The agent was told to conclude, and asked for tools instead.',
          'Use a stronger model, or give the step a "fallback".',
          bill,
        );
      }
      const asking: Asking = {
        said: { text, requests },
        requests: requests.map((asked) => ({
          ...asked,
          arguments: placeholders.restore(asked.arguments),
        })),
      };
      return { ...bill, fact, value: asking };
    },
  };
}
