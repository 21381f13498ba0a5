import type { ModelStep } from '../../catalog/skill.js';
import { SkillrailError, type RunError } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import { count } from '../../core/wording.js';
import type { Outcome } from '../../gateway/call.js';
import { renderText, renderValue, type Scope, type Template } from '../../language/index.js';
import { buildPrompt } from '../prompt.js';
import { send, type StepContext } from '../step-context.js';

/** `addendum` is put after the prompt, uncut. To ask anew, pass a context with another `key`. */
export async function runModel(
  step: ModelStep,
  context: StepContext,
  addendum?: string,
): Promise<Outcome> {
  const { run, scope } = context;
  const { prompt: given, cut } = buildPrompt(step, scope, run.skill.source.files);
  const prompt = addendum === undefined ? given : `${given}\n\n${addendum}`;
  const { fallback: template } = step;
  let excuse: string | undefined;
  const fallback =
    template &&
    ((reason: RunError): Json => {
      excuse = excuseFor(reason);
      return step.outputSchema
        ? structuredFallback(template, scope)
        : labelledFallback(template, scope, excuse);
    });

  const outcome = await send(context, { kind: 'model', step, prompt, fallback });
  if (outcome.kind !== 'done') return outcome;
  const cutNote = cut && `input cut to fit ${count(step.contextMaxTokens ?? 0, 'token')}`;
  return {
    ...outcome,
    fact: excuse ?? ([outcome.fact, cutNote].filter(Boolean).join(', ') || undefined),
  };
}

function excuseFor({ code }: RunError): string {
  if (code === 'not_configured') return 'no model is configured';
  if (code === 'limit_exceeded') return 'the budget could not cover the call';
  if (code === 'denied') return 'masking blocked the call';
  return code === 'failed' ? 'the model call failed' : 'the model did not answer';
}

/** The label is part of the text, so that it goes wherever the text goes. */
function labelledFallback(template: Template, scope: Scope, excuse: string): string {
  return `${renderText(template, scope).trimEnd()}\n\n_This was written without a model: ${excuse}._`;
}

function structuredFallback(template: Template, scope: Scope): Json {
  const value = renderValue(template, scope);
  try {
    return typeof value === 'string' ? (JSON.parse(value) as Json) : value;
  } catch (cause) {
    throw new SkillrailError(
      'failed',
      'The step has an "output_schema", but its "fallback" did not render as JSON.',
      {
        fix: 'Write the fallback as JSON, and put values in with "| json".',
        cause,
      },
    );
  }
}
