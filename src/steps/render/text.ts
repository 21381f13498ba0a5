import type { Step } from '../../catalog/compile/index.js';
import type { Json } from '../../core/json.js';
import { carryMarks } from '../../core/marks/carry.js';
import { rendererFor, rerun, type StepContext } from '../../engine/step/index.js';
import type { Done } from '../../gateway/call.js';
import type { Template } from '../../language/index.js';

/** A step's result that is one template as text, with no secret in it. */
export async function textResult(
  step: Step,
  template: Template,
  context: StepContext,
): Promise<Done> {
  const text = await rendererFor(context, step).text(template, context.scope);
  return { kind: 'done', value: context.engine.secrets.redactText(text), origin: 'live' };
}

export async function markedText(
  step: Step,
  template: Template,
  context: StepContext,
  text: Json,
): Promise<Json> {
  const render = rendererFor(context, step);
  return carryMarks(text, await rerun(context, ({ scope }) => render.text(template, scope)));
}
