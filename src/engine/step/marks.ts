import type { Step } from '../../catalog/skill.js';
import type { Json } from '../../core/json.js';
import { carryMarks } from '../../core/marks/carry.js';
import { hasMarks } from '../../core/marks/copy.js';
import type { Done } from '../../gateway/call.js';
import { rendererFor, rerun, type StepContext } from './context.js';
import { kindOf } from './kind.js';
import { toResult, type StepResult } from './outputs.js';

/** An iteration's result, with its marked copy if it holds an untraced figure. */
export async function markedResult(
  step: Step,
  context: StepContext,
  done: Done,
): Promise<StepResult> {
  const result = toResult(context.engine, step, done);
  const copy = await markedValue(step, context, done);
  if (!hasMarks(copy)) return result;
  const { outputs, value } = toResult(context.engine, step, { ...done, value: copy });
  return { ...result, marked: { outputs, value } };
}

export async function markedValue(
  step: Step,
  context: StepContext,
  result: Pick<Done, 'value' | 'origin'>,
): Promise<Json> {
  const kind = kindOf(context.engine, step);
  if (kind.mark) return kind.mark(step, context, result);
  const given = await rerun(context, ({ scope }) =>
    rendererFor(context, step).fields(step.traits.arguments, scope),
  );
  return carryMarks(result.value, undefined, given);
}
