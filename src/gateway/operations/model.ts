import { schemaProblems, type ModelConfig } from '../../catalog/index.js';
import { SkillrailError } from '../../core/errors.js';
import type { Json, JsonObject } from '../../core/json.js';
import { parseJson } from '../../core/json-text.js';
import type { Limits } from '../../core/limits.js';
import { describeUsage, type Completion, type Model, type ModelRequest } from '../../core/model.js';
import { count, listOf } from '../../core/wording.js';
import type { ModelCall } from '../call.js';
import type { Masker } from '../masking/masker.js';
import { Placeholders } from '../masking/placeholders.js';
import type { Screen } from '../masking/screen.js';
import { RejectedAnswer, UnusableAnswer, type Bill, type Operation } from '../operation.js';
import { billFor, quoteFor } from './model-cost.js';

export interface ModelDependencies {
  models: ReadonlyMap<string, Model>;
  modelConfigs: Record<string, ModelConfig>;
  masker: Masker;
  screen: Screen;
  limits: Limits;
}

/** What differs between a single answer and an agent's turn. */
interface Exchange {
  placeholders: Placeholders;
  original: JsonObject;
  masked: Omit<ModelRequest, 'schema' | 'maxTokens' | 'temperature'> &
    JsonObject & { output_schema?: JsonObject };
  /** Priced as the closing message when the request has none. */
  pricedClosing?: string;
  read(completion: Completion, bill: Bill, answer: () => Json): Json;
  /** Extracts the step's answer, if there is one, from the result of `read`. */
  answerOf(value: Json): Json | undefined;
}

export function modelOperation(dependencies: ModelDependencies, call: ModelCall): Operation {
  const { step, system, prompt, repair } = call;
  const { outputSchema: schema } = step;
  const placeholders = new Placeholders();
  const original = { ...(system && { system }), prompt, ...(schema && { output_schema: schema }) };
  const masked = dependencies.masker.mask(original, placeholders);
  if (repair) {
    original.prompt += `\n\n${repair}`;
    masked.prompt += `\n\n${dependencies.masker.mask(repair, placeholders, placeholders.maskedIn(repair))}`;
  }
  return exchangeOperation(dependencies, call, {
    placeholders,
    original,
    masked,
    read: (_completion, _bill, answer) => answer(),
    answerOf: (value) => value,
  });
}

export function exchangeOperation(
  dependencies: ModelDependencies,
  call: Pick<ModelCall, 'step' | 'check'>,
  exchange: Exchange,
): Operation {
  const { placeholders, original, masked, pricedClosing } = exchange;
  const { step } = call;
  const { agent, temperature } = step;
  const maxTokens = step.maxTokens ?? dependencies.limits.model_tokens;
  const { output_schema: schema, ...conversation } = masked;
  const request: ModelRequest = { ...conversation, schema, maxTokens, temperature };
  const settings = {
    ...(agent && { agent: agent.name }),
    model: step.model,
    max_tokens: maxTokens,
    temperature: temperature ?? null,
  };

  return {
    name: step.action,
    effect: 'read',
    arguments: { ...settings, ...masked, masked: placeholders.counts() },
    policyArguments: { ...settings, ...original },
    counted: true,
    timeLimit: 'model_timeout',

    screen: () => dependencies.screen.objection(original, masked),

    quote: async () =>
      quoteFor(configuredModel(dependencies, step.model), step.model, {
        closing: pricedClosing,
        ...request,
      }),

    async execute(signal, answer) {
      const model = configuredModel(dependencies, step.model);
      const completion = await answer(() => model.complete(request, signal));
      const bill = await billFor(model, completion.usage);
      const fact = bill.usage && describeUsage([bill.usage]);
      const whole = (): Json => {
        const text = usableText(completion, maxTokens, bill);
        return step.outputSchema
          ? structured(text, step.outputSchema, placeholders, bill)
          : placeholders.restore(text);
      };
      return { ...bill, fact, value: exchange.read(completion, bill, whole) };
    },

    async check({ value, cost, usage }) {
      const answer = exchange.answerOf(value);
      if (answer !== undefined && call.check)
        assertPasses(answer, await call.check(answer), { cost, usage });
    },
  };
}

function configuredModel({ models, modelConfigs }: ModelDependencies, name: string): Model {
  const model = models.get(name);
  if (model) return model;
  const missing = modelConfigs[name]?.missing;
  throw new SkillrailError('not_configured', 'No model is configured.', {
    fix: `${missing ? `Set ${listOf(missing)}` : `Add models.${name} to the config`}.`,
  });
}

function usableText({ text, ending }: Completion, maxTokens: number, bill: Bill): string {
  if (ending === 'cut_off') {
    throw new UnusableAnswer(
      `The model's answer was cut off at ${count(maxTokens, 'token')}.`,
      'Raise the step\'s "max_tokens".',
      bill,
      "the model's answer was cut off",
    );
  }
  if (ending === 'refused' || text.trim() === '') {
    const summary = `the model ${ending === 'refused' ? 'declined to answer' : 'gave an empty answer'}`;
    throw new UnusableAnswer(
      'The model gave no answer.',
      "Check the step's prompt.",
      bill,
      summary,
    );
  }
  return text;
}

function assertPasses(answer: Json, problems: string[], bill: Bill): void {
  if (problems.length === 0) return;
  throw new RejectedAnswer(
    `The model's answer failed a check. ${problems.join(' ')}`,
    'Say in the prompt what "verify" demands, and work out in an earlier step any figure that the answer needs.',
    bill,
    answer,
  );
}

/** Restores placeholders after parsing, so that a quote in a value cannot change the JSON. */
function structured(
  text: string,
  schema: JsonObject,
  placeholders: Placeholders,
  bill: Bill,
): Json {
  const unusable = (problem: string): RejectedAnswer =>
    new RejectedAnswer(
      `The model's answer does not fit "output_schema": ${problem}`,
      'Simplify the schema, or use a stronger model.',
      bill,
      placeholders.restore(text),
    );
  let value: Json;
  try {
    value = placeholders.restore(parseJson(text));
  } catch {
    throw unusable('it is not JSON.');
  }
  const problems = schemaProblems(schema, value);
  if (problems.length > 0) throw unusable(problems.join(' '));
  return value;
}
