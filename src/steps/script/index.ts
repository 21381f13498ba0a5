import type { ScriptStep } from '../../catalog/skill.js';
import type { Json } from '../../core/json.js';
import type { ScriptCall } from '../../gateway/call.js';
import { rendererFor, rerun, type StepContext } from '../../engine/step/context.js';

export async function scriptCall(step: ScriptStep, context: StepContext): Promise<ScriptCall> {
  const render = rendererFor(context, step);
  const args = (await render.tree({ kind: 'list', items: step.args }, context.scope)) as Json[];
  const env = await render.texts(step.env, context.scope);
  const marked = await rerun(context, async (copies) => {
    const call = await scriptCall(step, copies);
    return { args: call.args, env: call.env };
  });
  return { kind: 'script', step, args, env, marked };
}
