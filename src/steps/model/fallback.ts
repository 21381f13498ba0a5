import type { ModelStep } from '../../catalog/compile/index.js';
import { SkillrailError, type RunError } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import { parseJson } from '../../core/json-text.js';
import { rendererFor, type StepContext } from '../../engine/step/index.js';
import type { Done, ModelCall, Outcome, Stopped } from '../../gateway/call.js';

/** The model gave no usable answer, for a reason that allows the step's `fallback`. */
export interface Unanswered {
  kind: 'unanswered';
  error: RunError;
  /** The cause and its fix, for a label. It never quotes the model. */
  reason: string;
}

/** Makes a call, and returns `Unanswered` where the gateway allows a fallback. */
export async function orUnanswered(
  call: (fallback: ModelCall['fallback']) => Promise<Outcome>,
): Promise<Outcome | Unanswered> {
  let unanswered: Unanswered | undefined;
  const outcome = await call((error) => {
    unanswered = { kind: 'unanswered', error, reason: reasonFor(error) };
    return null;
  });
  return unanswered ?? outcome;
}

function reasonFor({ code, summary, fix }: RunError): string {
  if (summary) return fix ? `${summary}. ${fix.replace(/\.$/, '')}` : summary;
  if (code === 'not_configured') return 'no model is configured';
  if (code === 'limit_exceeded') return 'the budget could not cover the call';
  if (code === 'denied') return 'masking blocked the call';
  return code === 'failed' ? 'the model call failed' : 'the model did not answer';
}

export async function fallBack(
  step: ModelStep,
  context: StepContext,
  { error, reason }: Unanswered,
): Promise<Done | Stopped> {
  const { fallback, outputSchema } = step;
  if (!fallback) return { kind: 'stopped', error };
  const render = rendererFor(context, step);
  // The label is inside the text, so that it shows wherever the text does.
  const label = `\n\n_This was written without a model: ${reason}._`;
  const value = outputSchema
    ? structuredFallback(await render.value(fallback, context.scope))
    : (await render.text(fallback, context.scope)).trimEnd() + label;
  return { kind: 'done', value, origin: 'fallback', fact: reason };
}

function structuredFallback(value: Json): Json {
  try {
    return typeof value === 'string' ? parseJson(value) : value;
  } catch (cause) {
    throw new SkillrailError(
      'failed',
      'The step has an "output_schema", but its "fallback" did not render as JSON.',
      { fix: 'Write the fallback as JSON, and put values in with "| json".', cause },
    );
  }
}
