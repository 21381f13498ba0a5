import type { Json } from '../../core/json.js';
import type { ToolRequest } from '../../core/model.js';
import { toolDefinitions } from '../agent-scope.js';
import type { TurnCall } from '../call.js';
import type { Dependencies } from '../dependencies.js';
import { Placeholders } from '../masking/placeholders.js';
import { UnusableAnswer, type Operation } from '../operation.js';
import { exchangeOperation } from './model.js';

const CLOSING =
  'You have reached a limit, and can call no more tools. Conclude now from what you have, and say what you could not check.';

/** A turn ends in a summary, or in requests for tools. */
export type TurnResult = { summary: Json } | Asking;

type Asking = {
  /** As the model wrote it, with placeholders. Later turns send it back unchanged. */
  said: { text: string; requests: ToolRequest[] };
  /** The same requests, with placeholders restored. */
  requests: ToolRequest[];
};

/** One model call of an agent, which carries the whole conversation so far. */
export function turnOperation(dependencies: Dependencies, call: TurnCall): Operation {
  const { step, system, prompt, rounds, last } = call;
  const { outputSchema: schema } = step;

  // A conversation is append-only, so masking it in order gives every turn the same table.
  const placeholders = new Placeholders();
  // A tool may echo a restored argument in a form that no detector matches.
  const mask = <T extends Json>(value: T, echoed: ToolRequest[] = []): T =>
    dependencies.masker.mask(value, placeholders, placeholders.restoredIn(JSON.stringify(echoed)));
  const opening = {
    tools: toolDefinitions(dependencies, step.agent),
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
    ...(closing && {
      closing: dependencies.masker.mask(closing, placeholders, placeholders.maskedIn(closing)),
    }),
  };

  return exchangeOperation(dependencies, call, {
    placeholders,
    original,
    masked,
    // Every turn is priced as the last, so reserving twice its cost leaves enough to conclude.
    pricedClosing: CLOSING,
    answerOf: (result) => (result as { summary?: Json }).summary,
    read({ text, requests = [], ending }, bill, answer): TurnResult {
      if (requests.length === 0 || ending !== 'finished') return { summary: answer() };
      if (last) {
        throw new UnusableAnswer(
          'The agent was told to conclude, and asked for tools instead.',
          'Use a stronger model, or give the step a "fallback".',
          bill,
          'the agent would not conclude',
        );
      }
      return {
        said: { text, requests },
        requests: requests.map((asked) => ({
          ...asked,
          arguments: placeholders.restore(asked.arguments),
        })),
      };
    },
  });
}
