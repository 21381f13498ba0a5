import type { ModelStep } from '../../../catalog/compile/index.js';
import type { Source } from '../../../core/figure.js';
import type { TracedAnswer } from '../../../core/trace.js';
import { rendererFor, type StepContext } from '../../../engine/step/index.js';
import type { Given } from '../../../sandbox/trace/task.js';
import type { Prompt } from '../prompt/index.js';
import { shownBy, stepsBehind, stepsReadBy } from './lineage.js';

/** A source of figures, with the steps that it reads or the key of the agent's call. */
export interface Input extends Given {
  steps?: string[];
  call?: string;
}

/** All that a step's prompt and context showed: its values as rows and columns, then its texts. */
export async function givenTo(
  step: ModelStep,
  context: StepContext,
  { texts, cuts }: Prompt,
): Promise<Input[]> {
  const { run, scope } = context;
  const values = await rendererFor(context, step).shown(shownBy(step), cuts, scope);
  const given: Input[] = [];
  for (const { name, read, value } of values) {
    const steps = stepsReadBy(run.skill, step, read);
    given.push({
      name,
      step: steps[0],
      value,
      steps,
      answers: await answersBehind(context, steps),
    });
  }
  // The prefix makes the tracer read the schema as text, and not its keywords as columns.
  const schema: Source[] = step.outputSchema
    ? [{ name: 'output_schema', value: `Schema: ${JSON.stringify(step.outputSchema)}` }]
    : [];
  return [...given, ...texts, ...schema];
}

/** The earlier answers with untraced figures that these steps' outputs were made from. */
function answersBehind({ run }: StepContext, ids: string[]): Promise<TracedAnswer[]> {
  const behind = new Set(stepsBehind(run.skill, ids).map(({ id }) => id));
  return Promise.all(
    run.journal.state.traces
      .current()
      .filter(({ step, untraced }) => behind.has(step) && untraced > 0)
      .map(({ trace }) => run.journal.read<TracedAnswer>(trace)),
  );
}
