import type { ModelStep, Step } from '../../catalog/skill.js';
import type { Json } from '../../core/json.js';
import { carryMarks } from '../../core/marks/carry.js';
import { hasMarks, markAnswer } from '../../core/marks/copy.js';
import type { Trace } from '../../core/trace.js';
import type { Done } from '../../gateway/call.js';
import { toResult, type StepResult } from './outputs.js';
import { callKey, rendererFor, rerun, type StepContext } from './context.js';
import { codeCall } from '../../steps/code/index.js';
import { scriptCall } from '../../steps/script/index.js';

/** What a pass made, with its marked copy if it holds an untraced figure. */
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
  { value, origin }: Pick<Done, 'value' | 'origin'>,
): Promise<Json> {
  const render = rendererFor(context, step);
  switch (step.kind) {
    case 'model': {
      const { fallback } = step;
      return fallback && origin === 'fallback'
        ? carryMarks(value, await rerun(context, ({ scope }) => render.value(fallback, scope)))
        : carryMarks(value, await markedAnswer(step, context));
    }
    case 'render':
    case 'stop': {
      const template = step.kind === 'render' ? step.template : step.message;
      return carryMarks(value, await rerun(context, ({ scope }) => render.text(template, scope)));
    }
    case 'code':
      return carryMarks(
        value,
        await rerun(context, async (marked) => {
          const call = await codeCall(step, marked);
          const { engine, run, key } = context;
          if (!hasMarks(call.variables)) return null;
          const again = await engine.gateway.rerunCode(run, callKey(key), call);
          return carryMarks(value, again, [call.variables, call.code]);
        }),
      );
    // A script may change things, so it runs once, and its result is searched for what it was given.
    case 'script':
      return context.marked
        ? carryMarks(value, undefined, (await scriptCall(step, context)).marked)
        : value;
    // A tool's result is new data.
    case 'tool':
    case 'wait':
      return value;
  }
}

/** Of the pass's latest answer, which under review is its latest revision. */
async function markedAnswer(step: ModelStep, { run, key }: StepContext): Promise<Json> {
  const traced = run.journal.state.traces
    .all()
    .findLast((one) => one.step === step.id && `${one.key}/`.startsWith(`${key}/`));
  if (!traced?.untraced) return null;
  const { answer, figures } = await run.journal.read<Trace>(traced.trace);
  return markAnswer(answer, figures);
}
