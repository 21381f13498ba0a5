import type { ModelStep } from '../../catalog/compile/index.js';
import type { Json } from '../../core/json.js';
import { carryMarks } from '../../core/marks/carry.js';
import { markAnswer } from '../../core/marks/copy.js';
import type { Trace } from '../../core/trace.js';
import {
  callKey,
  heldForApproval,
  rendererFor,
  rerun,
  type StepContext,
  type StepRunner,
} from '../../engine/step/index.js';
import type { Outcome } from '../../gateway/call.js';
import { wasApproved } from '../../gateway/requests.js';
import { toText } from '../../language/index.js';
import { buildPrompt, type Prompt } from './prompt/index.js';
import { tracedFacts } from './verify/facts.js';

type Ask<S> = (step: S, context: StepContext, prompt: Prompt) => Promise<Outcome>;

/** What model and agent steps do alike, around the way in which each gets its answer. */
export function answering<S extends ModelStep>(ask: Ask<S>): StepRunner<S> {
  return {
    async run(step, context) {
      const outcome = await ask(step, context, await buildPrompt(step, context));
      if (outcome.kind !== 'done' || outcome.origin !== 'fallback') return outcome;
      // A fallback can answer before anyone was asked, and must not be a way round the approval.
      if (wasApproved(context.run, callKey(context.key))) return outcome;
      return (await heldForApproval(step, context, outcome)) ?? outcome;
    },
    async revise(step, context, draft, feedback) {
      const task = await buildPrompt(step, context);
      task.prompt += `\n\n${revisionRequest(draft, feedback)}`;
      // The feedback may be the source of a figure. The draft may not.
      task.texts.push({ name: "the reviewer's feedback", value: feedback.join('\n') });
      // A `fallback` ignores the feedback, so it cannot stand in for a revision.
      return ask({ ...step, fallback: undefined }, context, task);
    },
    async mark(step, context, { value, origin }) {
      const { fallback } = step;
      if (!fallback || origin !== 'fallback')
        return carryMarks(value, await markedAnswer(step, context));
      const render = rendererFor(context, step);
      return carryMarks(value, await rerun(context, ({ scope }) => render.value(fallback, scope)));
    },
    loopFacts: ({ id }, { traces }) =>
      tracedFacts(traces.current().filter(({ step }) => step === id)),
  };
}

function revisionRequest(draft: Json, feedback: string[]): string {
  return [
    `Your latest draft:\n<draft>\n${toText(draft)}\n</draft>`,
    "The reviewer's feedback so far, oldest first:",
    ...feedback.map((words) => `<feedback>\n${words}\n</feedback>`),
    'Write the whole answer again so that it meets all of the feedback. Change nothing else, and give only the answer.',
  ].join('\n\n');
}

/** The marked copy of the iteration's latest answer, or under review its latest revision. */
async function markedAnswer(step: ModelStep, { run, key }: StepContext): Promise<Json> {
  const traced = run.journal.state.traces
    .all()
    .findLast((one) => one.step === step.id && `${one.key}/`.startsWith(`${key}/`));
  if (!traced?.untraced) return null;
  const { answer, figures } = await run.journal.read<Trace>(traced.trace);
  return markAnswer(answer, figures);
}
