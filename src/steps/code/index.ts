import type { CodeStep } from '../../catalog/skill.js';
import { isObject, type JsonObject } from '../../core/json.js';
import type { CodeCall } from '../../gateway/call.js';
import { rendererFor, rerun, type StepContext } from '../../engine/step/context.js';

export async function codeCall(step: CodeStep, pass: StepContext): Promise<CodeCall> {
  const { scope } = pass;
  const { code, variables } = await rendererFor(pass, step).code(step.code, scope, step.language);
  // Only what the code names is copied to the sandbox and the log: earlier results can be large.
  const words = new Set(code.match(/[\p{L}\p{N}_]+/gu));
  const named = (values: JsonObject): JsonObject =>
    Object.fromEntries(Object.entries(values).filter(([name]) => words.has(name)));
  const { inputs = null, context = null, steps, item } = scope;
  const visible = {
    inputs,
    context,
    steps: isObject(steps) ? named(steps) : {},
    ...(item !== undefined && { item }),
  };
  return {
    kind: 'code',
    step,
    language: step.language,
    code,
    variables: { ...named(visible), ...variables },
    marked: await rerun(pass, async (copies) => ({
      variables: (await codeCall(step, copies)).variables,
    })),
  };
}
