import { schemaProblems, type ModelConfig } from '../../catalog/index.js';
import { SkillrailError } from '../../core/errors.js';
import type { Json, JsonObject } from '../../core/json.js';
import type { Limits } from '../../core/limits.js';
import type { Completion, Model, ModelRequest } from '../../core/model.js';
import { count, listOf } from '../../core/wording.js';
import type { ModelCall } from '../call.js';
import type { Masker } from '../masking/masker.js';
import { Placeholders } from '../masking/placeholders.js';
import type { Screen } from '../masking/screen.js';
import { UnusableAnswer, type Bill, type Operation } from '../operation.js';

export interface ModelSupplies {
  models: ReadonlyMap<string, Model>;
  modelConfigs: Record<string, ModelConfig>;
  masker: Masker;
  screen: Screen;
  limits: Limits;
}

/** Providers add a few tokens of their own around a message. */
const FRAMING_TOKENS = 32;

export function modelOperation(supplies: ModelSupplies, { step, prompt }: ModelCall): Operation {
  const { outputSchema: schema, temperature } = step;
  const maxTokens = step.maxTokens ?? supplies.limits.model_tokens;
  const placeholders = new Placeholders();
  const original = { prompt, ...(schema && { output_schema: schema }) };
  const masked = supplies.masker.mask(original, placeholders);
  const request: ModelRequest = {
    prompt: masked.prompt,
    schema: masked.output_schema,
    maxTokens,
    temperature,
  };
  const settings = { model: step.model, max_tokens: maxTokens, temperature: temperature ?? null };

  return {
    name: step.action,
    effect: 'read',
    arguments: { ...settings, ...masked, masked: placeholders.counts() },
    unmasked: { ...settings, ...original },
    counted: true,
    timeLimit: 'model_timeout',

    screen: () => supplies.screen.objection(original, masked),

    async quote() {
      const model = configuredModel(supplies, step.model);
      // No token is shorter than a byte.
      const inputBytes = Buffer.byteLength(
        request.prompt + (request.schema ? JSON.stringify(request.schema) : ''),
      );
      const cost = await model.price({
        inputTokens: inputBytes + FRAMING_TOKENS,
        outputTokens: request.maxTokens,
      });
      if (cost !== undefined) return { cost, model: model.id };
      throw new SkillrailError(
        'denied',
        `No price is known for the model ${model.id}, so no budget can bound it.`,
        {
          fix: `Set models.${step.model}.price in the config; for a local model, { input: 0, output: 0 }.`,
        },
      );
    },

    async execute(signal, answer) {
      const model = configuredModel(supplies, step.model);
      const completion = await answer(() => model.complete(request, signal));
      const { usage } = completion;
      const bill = { usage, cost: usage && (await model.price(usage)) };
      const fact = usage && count(usage.inputTokens + usage.outputTokens, 'token');
      const text = usableText(completion, maxTokens, bill);
      const value = schema
        ? structured(text, schema, placeholders, bill)
        : placeholders.restore(text);
      return { ...bill, fact, value };
    },
  };
}

function configuredModel({ models, modelConfigs }: ModelSupplies, name: string): Model {
  const model = models.get(name);
  if (model) return model;
  const missing = modelConfigs[name]?.missing;
  throw new SkillrailError('not_configured', 'No model is configured.', {
    fix: `${missing ? `Set ${listOf(missing)}` : `Add models.${name} to the config`}, or give the step a "fallback".`,
  });
}

function usableText({ text, ending }: Completion, maxTokens: number, bill: Bill): string {
  if (ending === 'cut_off') {
    throw new UnusableAnswer(
      `The model's answer was cut off at ${count(maxTokens, 'token')}.`,
      'Raise the step\'s "max_tokens".',
      bill,
    );
  }
  if (ending === 'refused' || text.trim() === '') {
    throw new UnusableAnswer('The model gave no answer.', "Check the step's prompt.", bill);
  }
  return text;
}

/** Restored after parsing, so that a value with a quote in it cannot change the answer's shape. */
function structured(
  text: string,
  schema: JsonObject,
  placeholders: Placeholders,
  bill: Bill,
): Json {
  const unusable = (problem: string): UnusableAnswer =>
    new UnusableAnswer(
      `The model's answer does not fit "output_schema": ${problem}`,
      'Simplify the schema, or use a stronger model.',
      bill,
    );
  let value: Json;
  try {
    value = placeholders.restore(JSON.parse(text) as Json);
  } catch {
    throw unusable('it is not JSON.');
  }
  const problems = schemaProblems(schema, value);
  if (problems.length > 0) throw unusable(problems.join(' '));
  return value;
}
