import type { ModelStep } from '../../catalog/skill.js';
import { explain, type ErrorCode } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import type { Outcome, Stopped, Waiting } from '../../gateway/call.js';
import { toText } from '../../language/index.js';
import type { StepContext } from '../step-context.js';
import { runModel } from '../steps/model.js';

/** A person's word, or their silence, ends the run. Any other failure leaves the draft as it was. */
const FINAL: ErrorCode[] = ['cancelled', 'rejected', 'expired'];

/** A `fallback` knows nothing of the feedback, so it is no revision. */
export function reviseAnswer(
  step: ModelStep,
  context: StepContext,
  draft: Json,
  feedback: string[],
): Promise<Outcome> {
  const addendum = [
    `Your latest draft:\n<draft>\n${toText(draft)}\n</draft>`,
    "The reviewer's feedback so far, oldest first:",
    ...feedback.map((words) => `<feedback>\n${words}\n</feedback>`),
    'Write the whole answer again so that it meets all of the feedback. Change nothing else, and give only the answer.',
  ].join('\n\n');
  return runModel({ ...step, fallback: undefined }, context, addendum);
}

/** What to tell the reviewer of a revision that failed. Undefined when the run must halt instead. */
export function setbackFrom(halt: Waiting | Stopped): string | undefined {
  if (halt.kind === 'waiting' || FINAL.includes(halt.error.code)) return undefined;
  return explain(halt.error);
}
